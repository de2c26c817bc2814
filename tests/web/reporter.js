// Prints a line of JSON for each test that has run, which xtask reads.

export default async function* report(events) {
  for await (const { type, data } of events) {
    if (type === "test:fail" || (type === "test:pass" && !data.skip)) {
      const error = data.details.error?.cause ?? data.details.error;
      const problems = error ? [error.stack ?? String(error)] : [];
      yield `${JSON.stringify({ name: data.name, problems })}\n`;
    }
  }
}
