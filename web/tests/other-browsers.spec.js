// The main paths in Firefox and in WebKit. The opponent is in Chromium.

import { writeFileSync } from "node:fs";
import { drawn } from "./audit.js";
import {
  ARROWS,
  WASD,
  test as base,
  click,
  expect,
  host,
  press,
  recorded,
  see,
  seeBoard,
  started,
} from "./fixtures.js";
import { layoutFaults } from "./layout.js";
import { OTHER_BROWSERS } from "./other-browsers.js";

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the fixtures that are needed from the pattern.
  atEnd: async ({}, use) => {
    const closers = [];
    await use((close) => closers.unshift(close));
    for (const close of closers) await close();
  },
});

/** What a player does and sees, from a browser's few verbs. */
function playerIn(browser, name) {
  const waitFor = (script, argument) => expect.poll(() => browser.evaluate(script, argument));
  return {
    async open(address) {
      await browser.open(address);
      await browser.evaluate(() => {
        const faults = (window.faults = []);
        addEventListener("error", ({ message }) => faults.push(message));
        addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
        addEventListener("securitypolicyviolation", ({ violatedDirective }) => faults.push(violatedDirective));
      });
    },
    click: (label) => browser.click(`//*[self::button or self::a][.="${label}"][not(@disabled)]`),
    press: (letters, keys) => browser.press([...letters].map((letter) => keys[letter])),
    see: (text) => waitFor(() => document.body.innerText).toContain(text),
    reach: (stage) => waitFor(() => document.querySelector("[data-stage]")?.dataset.stage).toBe(stage),
    field: (label) => browser.evaluate((name) => document.querySelector(`[aria-label="${name}"]`).value, label),
    tiles: (board) =>
      browser.evaluate((index) => {
        const cells = document.querySelectorAll("[role=grid]")[index].querySelectorAll("[role=gridcell]");
        return [...cells].map((cell) => Number(cell.textContent));
      }, board),
    async audit(screen) {
      await browser.evaluate(drawn);
      if (process.env.SCREENSHOTS)
        writeFileSync(`${process.env.SCREENSHOTS}/${name}-${screen}.png`, await browser.screenshot());
      expect.soft(await browser.evaluate(layoutFaults, false), screen).toEqual([]);
      expect.soft(await browser.evaluate(() => window.faults), screen).toEqual([]);
    },
  };
}

for (const [name, start] of Object.entries(OTHER_BROWSERS)) {
  test(`a race, its analysis, an invitation and a duel in ${name}`, async ({ server, visitor, atEnd }) => {
    test.slow();
    const player = playerIn(await start(atEnd), name);

    await test.step("race", async () => {
      const ada = await visitor("/");
      await player.open(await host(ada, { seed: recorded.seed, goal: 64 }));
      await player.click("Join");
      await Promise.all([started(ada), player.reach("playing")]);
      await press(ada, "LRLRUDUDLRUD".repeat(3));
      await player.press(recorded.inputs.slice(0, 10), ARROWS);
      await seeBoard(ada, 1, await player.tiles(0));
      await player.audit("race");
      await player.press(recorded.inputs.slice(10, 100), ARROWS);
      await player.see("You win!");
      await see(ada, "reached 64 first");
      await player.see("Rematch");
      await player.audit("result");
    });

    await test.step("analysis", async () => {
      await player.click("Replay");
      await player.click("Analyse");
      await player.see("The bot prefers");
      await player.audit("analysis");
    });

    await test.step("invitation", async () => {
      await player.open(server.origin);
      await player.see("No public match");
      await player.audit("home");
      await player.click("Race a friend");
      await player.audit("rules");
      await player.click("Create room");
      await player.see("Copy link");
      await player.audit("lobby");
      await click(await visitor(await player.field("Invitation link")), "Join");
      await player.reach("playing");
    });

    await test.step("duel", async () => {
      await player.open(`${server.origin}/duel?seed=${recorded.seed}`);
      await player.reach("playing");
      await player.press(recorded.inputs, WASD);
      await player.see("must pass");
      await player.audit("duel");
      await player.press(recorded.inputs, ARROWS);
      await player.reach("over");
      expect(await player.tiles(1)).toEqual(await player.tiles(0));
      await player.see("Rematch");
      await player.audit("duel-result");
    });
  });
}
