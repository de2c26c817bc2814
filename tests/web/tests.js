// `cargo xtask test --only web` exports `game`, starts its native server, and runs this.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { launchBrowser, Site } from "./site.js";

const AN_HOUR = 3600;
const browser = await launchBrowser();
after(() => browser.close());

function testOnSite(name, body) {
  test(name, { skip: !name.includes(process.env.TEST_FILTER) }, async () => {
    const site = await Site.start(browser);
    try {
      await body(site);
    } finally {
      await site.stop();
    }
  });
}

/** Leaves the site's storage no room for one more character. */
function fillStorage() {
  let filler = "";
  for (let size = 1 << 24; size >= 1; size /= 2) {
    try {
      localStorage.filler = filler + "x".repeat(size);
      filler = localStorage.filler;
    } catch {}
  }
}

function blockStorage() {
  const get = () => {
    throw new DOMException("Access is denied.", "SecurityError");
  };
  Object.defineProperty(window, "localStorage", { get });
}

testOnSite("a_drag_a_slot_and_the_games_data_survive_a_reload", async (site) => {
  const tab = await site.openGame();
  await tab.call("add_gems", "Bag", 7);
  await tab.call("write_diary", 200);
  await tab.call("set_data", { level: "mine" });
  assert.equal(await tab.call("save_slot"), true);
  await tab.untilEvent("Chest saved");
  await tab.call("forget_events");
  await tab.drag(["Bag", 0, 0], ["Chest", 2, 1], "drag");
  await tab.untilEvent("Chest saved");

  await tab.reload();

  assert.deepEqual(await tab.call("get_stacks"), ["Chest 2,1 x7"]);
  assert.equal(await tab.call("read_diary"), "Grüße 💎 ".repeat(200));
  assert.deepEqual(await tab.call("get_data_at_start"), { level: "mine" });
  assert.deepEqual(await tab.call("get_keys"), ["Bag", "Chest"]);
  assert.equal(await tab.call("load_slot"), true);
  assert.deepEqual(await tab.call("get_stacks"), ["Bag 0,0 x7"]);
});

testOnSite("a_second_tab_waits_and_then_has_the_last_change_of_the_closed_one", async (site) => {
  const first = await site.openGame("?no_game");
  await first.call("set_delay", AN_HOUR);
  const second = await site.openGame("?no_game");
  await second.untilEvent('Bag failed: another running program holds the save key "Bag"');
  assert.equal(await second.call("add_gems", "Bag", 1), 1, "the gem is left over");

  await first.page.bringToFront();
  await first.call("add_gems", "Bag", 5);
  await first.page.close();

  await second.page.bringToFront();
  await second.untilEvent("Bag loaded");
  assert.deepEqual(await second.call("get_stacks"), ["Bag 0,0 x5"]);
});

testOnSite("a_hidden_tab_has_saved_before_it_is_killed", async (site) => {
  const doomed = await site.openGame();
  await doomed.call("set_delay", AN_HOUR);
  await doomed.call("add_gems", "Bag", 5);
  await doomed.call("set_data", { level: "mine" });
  const plain = await site.openPlainTab();
  await plain.waitForFunction(() => Object.keys(localStorage).some((it) => it.includes("/bag-")));
  await doomed.crash();

  const next = await site.openGame();
  await next.until("get_events", ["Bag loaded", "Chest loaded"]);
  assert.deepEqual(await next.call("get_stacks"), ["Bag 0,0 x5"]);
  assert.deepEqual(await next.call("get_data_at_start"), { level: "mine" });
  assert.equal(await next.call("set_data", { level: "farm" }), true);
  await next.call("flush");
  await next.untilEvent("flushed: true");
});

testOnSite("a_full_storage_is_told_and_quitting_saves_once_there_is_room", async (site) => {
  const tab = await site.openGame();
  await tab.call("forget_events");
  await tab.page.evaluate(fillStorage);
  await tab.call("add_gems", "Bag", 5);
  assert.equal(await tab.call("save_now", "Bag"), false);
  assert.equal(await tab.call("save_slot"), false);
  site.expectError(/storage for this site is full/);
  await tab.call("flush");
  await tab.untilEvent("flushed: false");
  const events = await tab.call("get_events");
  assert.match(events[0], /^Bag failed: .*storage for this site is full/);
  assert.ok(!events.includes("Bag saved"));

  await tab.page.evaluate(() => localStorage.removeItem("filler"));
  await tab.untilEvent("Bag saved");
  await tab.call("set_delay", AN_HOUR);
  await tab.call("add_gems", "Bag", 1);
  site.hasQuit = true;
  await tab.call("quit");
  await tab.untilPage(() => Object.keys(localStorage).some((it) => it.includes(".lock:")), false);

  await tab.reload();
  assert.deepEqual(await tab.call("get_stacks"), ["Bag 0,0 x6"]);
});

testOnSite("a_page_that_may_store_nothing_plays_and_never_says_saved", async (site) => {
  const tab = await site.openGame("?no_game", blockStorage);
  await tab.call("forget_events");
  await tab.call("add_gems", "Bag", 5);
  assert.equal(await tab.call("save_now", "Bag"), false);

  assert.deepEqual(await tab.call("get_stacks"), ["Bag 0,0 x5"]);
  const events = await tab.call("get_events");
  assert.equal(events.length, 1);
  assert.match(events[0], /^Bag failed: .*does not let this page store anything/);
  // Closing would try once more, and log that.
  await tab.crash();
});

testOnSite("a_browser_plays_a_match_with_a_native_server", async (site) => {
  const tab = await site.openGame(`?port=${process.env.SERVER_PORT}`);
  await tab.until("is_synced", true);
  await tab.call("open_chest");
  await tab.until("get_events", ["answer 0"]);
  await tab.until("get_stacks", ["Chest 0,0 x7"]);

  await tab.drag(["Chest", 0, 0], ["Bag", 1, 2], "match");
  const loot = await tab.call("roll_loot");
  assert.ok(loot.length >= 10);
  await tab.until("ask_server", { stacks: ["Bag 1,2 x7"], loot });

  await tab.call("order_gems", 10);
  await site.openPlainTab();
  await tab.untilPage(() => document.hidden, true);
  await sleep(2000);
  await tab.page.bringToFront();
  await tab.until("get_stacks", ["Bag 1,2 x17"]);
});
