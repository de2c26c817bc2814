// Serves the exported game on loopback, and opens it in tabs of Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import puppeteer from "puppeteer-core";
import sirv from "sirv";

const { CHROMIUM, EXPORT_FOLDER, SCREENSHOT_FOLDER } = process.env;
const PATIENCE_MILLISECONDS = 120_000;
const NO_ERRORS = [
  // Godot gives the place of an error in further messages.
  /^\s+(at: |GDScript backtrace|\[\d+\] )/,
  // A debug template says this when loading takes over 10 seconds.
  /^(still waiting on run dependencies:|dependency: \S+|\(end of list\))$/,
];

// A debug template aborts at the end of any game that quits, even an empty one, as it frees its
// `OS_Web` with the wrong allocator. Any other abort has another stack, and still fails the test.
const ABORT_AT_EXIT = /^Aborted\([^\n]*$|at \$free .*\n(.*\n){3}.*at callUserCallback/;

export function launchBrowser() {
  return puppeteer.launch({
    executablePath: CHROMIUM,
    pipe: true,
    defaultViewport: { width: 640, height: 320 },
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-component-update",
      "--disable-quic",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  });
}

/** An origin of its own, and so an empty storage. Any error in its consoles fails the test. */
export class Site {
  errors = [];
  hasQuit = false;
  #pages = [];

  static async start(browser) {
    const site = new Site();
    site.browser = browser;
    site.server = createServer(sirv(EXPORT_FOLDER, { etag: true, setHeaders: allowThreads }));
    await once(site.server.listen(0, "127.0.0.1"), "listening");
    site.address = `http://127.0.0.1:${site.server.address().port}/`;
    return site;
  }

  /** `prepare` runs in the page before the game. */
  async openGame(query = "", prepare = () => {}) {
    const page = await this.#newPage();
    await page.evaluateOnNewDocument(prepare);
    await page.goto(this.address + query);
    return new Tab(page, this).started();
  }

  /** A tab of the same site that has no game. It hides the others. */
  async openPlainTab() {
    const page = await this.#newPage();
    await page.goto(`${this.address}index.png`);
    return page;
  }

  /** Takes the errors that match, of which there must be one. */
  expectError(pattern) {
    const others = this.errors.filter((error) => !pattern.test(error));
    assert.notEqual(others.length, this.errors.length, `nothing logged ${pattern}`);
    this.errors = others;
  }

  async stop() {
    for (const page of this.#pages.filter((it) => !it.isClosed())) await page.close();
    this.server.close();
    this.server.closeAllConnections();
    assert.deepEqual(this.errors, []);
  }

  #note(error) {
    if (!(this.hasQuit && ABORT_AT_EXIT.test(error))) this.errors.push(error);
  }

  async #newPage() {
    const page = await this.browser.newPage();
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    page.on("pageerror", (error) => this.#note(error.stack ?? String(error)));
    page.on("console", (message) => {
      const isHarmless = NO_ERRORS.some((pattern) => pattern.test(message.text()));
      const isFavicon = message.location().url?.endsWith("/favicon.ico");
      if (message.type() === "error" && !isHarmless && !isFavicon) this.#note(message.text());
    });
    this.#pages.push(page);
    return page;
  }
}

/** A page that runs the game. */
class Tab {
  constructor(page, site) {
    this.page = page;
    this.site = site;
  }

  async started() {
    await this.#until(() => this.page.evaluate(() => "callGame" in window), true);
    await this.frames(2);
    return this;
  }

  async reload() {
    await this.page.reload();
    await this.started();
  }

  /** Ends its process, so that it hears of nothing. */
  async crash() {
    const session = await this.page.createCDPSession();
    const crashed = new Promise((resolve) => this.page.once("error", resolve));
    session.send("Page.crash").catch(() => {});
    await crashed;
  }

  /** Calls a method of `game/main.gd`. */
  async call(method, ...values) {
    const ask = (name, json) => (window.callGame(name, json), window.gameAnswer);
    return JSON.parse(await this.page.evaluate(ask, method, JSON.stringify(values)));
  }

  until(method, expected) {
    return this.#until(() => this.call(method), expected);
  }

  untilEvent(event) {
    const find = (events) => events.find((it) => it === event) ?? events;
    return this.#until(async () => find(await this.call("get_events")), event);
  }

  untilPage(read, expected) {
    return this.#until(() => this.page.evaluate(read), expected);
  }

  async frames(count) {
    const last = (await this.call("get_frames")) + count;
    await this.#until(async () => (await this.call("get_frames")) >= last, true);
  }

  /** Each cell is `[backpack, x, y]`. A picture is taken just before the drop. */
  async drag(from, to, picture) {
    const start = await this.call("get_cell_center", ...from);
    const end = await this.call("get_cell_center", ...to);
    const { mouse } = this.page;
    for (const step of [
      () => mouse.move(start.x, start.y),
      () => mouse.down(),
      () => mouse.move((start.x + end.x) / 2, (start.y + end.y) / 2, { steps: 2 }),
      () => mouse.move(end.x, end.y, { steps: 2 }),
      () => this.page.screenshot({ path: join(SCREENSHOT_FOLDER, `${picture}.png`) }),
      () => mouse.up(),
    ]) {
      await step();
      await this.frames(2);
    }
  }

  async #until(read, expected) {
    const deadline = Date.now() + PATIENCE_MILLISECONDS;
    let actual = await read();
    while (!isDeepStrictEqual(actual, expected) && Date.now() < deadline) {
      assert.deepEqual(this.site.errors, []);
      await sleep(50);
      actual = await read();
    }
    assert.deepEqual(actual, expected);
  }
}

function allowThreads(response) {
  response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
  response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
}
