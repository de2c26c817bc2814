//! Runs a crate's unit, integration and doc tests.

use std::process::Command;

use crate::error::Result;
use crate::postgres::SharedCluster;
use crate::process::{self, LONG_TIMEOUT, ProcessOutput};
use crate::scoreboard::TestResults;
use crate::workspace::{self, POSTGRES};

/// The binding is not among them: it is tested inside the engine.
pub const PACKAGES: [&str; 3] = [workspace::CORE, workspace::TABLES, "xtask"];

pub fn run(package: &str, filter: &str) -> Result<TestResults> {
    run_command(package, command(package, filter))
}

/// Like [`run`], with a `cargo test` that is set up for another target.
pub fn run_with(cargo_test: Command, package: &str, filter: &str) -> Result<TestResults> {
    run_command(package, select(cargo_test, package, filter))
}

/// Runs the tests of the PostgreSQL store. The cluster is started only if the filter matches one.
pub fn run_with_database(filter: &str, cluster: &SharedCluster) -> Result<TestResults> {
    if !filter.is_empty() {
        let mut list = command(POSTGRES, filter);
        list.arg("--list");
        if !(process::run_quietly(list)?.iter()).any(|line| line.ends_with(": test")) {
            return Ok(TestResults::default());
        }
    }
    let mut cargo = command(POSTGRES, filter);
    cluster.access()?.grant(&mut cargo);
    run_command(POSTGRES, cargo)
}

fn command(package: &str, filter: &str) -> Command {
    let mut cargo = workspace::cargo();
    cargo.arg("test");
    select(cargo, package, filter)
}

fn select(mut cargo: Command, package: &str, filter: &str) -> Command {
    cargo.args(["--no-fail-fast", "--package", package, "--", filter]);
    cargo.env("RUST_BACKTRACE", "0");
    cargo
}

fn run_command(package: &str, cargo: Command) -> Result<TestResults> {
    let ProcessOutput { exit, lines } = process::output(cargo, LONG_TIMEOUT)?;
    let mut results = read(&lines);
    if !exit.is_success() && results.failures.is_empty() {
        results.add(
            package,
            vec![lines.join("\n"), format!("cargo test {exit}")],
        );
    }
    Ok(results)
}

fn read(lines: &[String]) -> TestResults {
    let mut results = TestResults::default();
    for (index, line) in lines.iter().enumerate() {
        if let Some(summary) = line.strip_prefix("test result: ") {
            results.passed += summary
                .split(' ')
                .nth(1)
                .and_then(|count| count.parse().ok())
                .unwrap_or(0);
        } else if let Some(name) = failed_test(line) {
            let rest = lines[index + 1..].iter().map(String::as_str);
            let own = rest.take_while(|line| failed_test(line).is_none() && *line != "failures:");
            results.add(name, vec![own.collect::<Vec<_>>().join("\n").trim().into()]);
        }
    }
    results
}

fn failed_test(line: &str) -> Option<&str> {
    line.strip_prefix("---- ")?.strip_suffix(" stdout ----")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_summed_and_failures_keep_their_output() {
        let output = "failures:\n\n---- grid::fits stdout ----\nno room\n\nfailures:\n    grid::fits\n\
            test result: FAILED. 2 passed; 1 failed\ntest result: ok. 10 passed; 0 failed";
        let results = read(&output.lines().map(String::from).collect::<Vec<_>>());
        assert_eq!((results.passed, results.failures.len()), (12, 1));
        assert_eq!(results.failures[0].name, "grid::fits");
        assert_eq!(results.failures[0].problems, ["no room"]);
    }
}
