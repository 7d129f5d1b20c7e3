import { test as base, expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { Server } from "./rig.js";

export { expect };
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const PHONE_ON_ITS_SIDE = { ...PHONE, viewport: { width: 640, height: 360 } };
export const WASD = { L: "a", R: "d", U: "w", D: "s" };
export const ARROWS = { L: "ArrowLeft", R: "ArrowRight", U: "ArrowUp", D: "ArrowDown" };

const games = readFileSync(new URL("../../shared/tests/data/recorded-games.jsonl", import.meta.url), "utf8");
/** A game on a 4 x 4 board, as the original 2048 played it. */
export const recorded = games
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .find((game) => game.size === 4);

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the fixtures that are needed from the pattern.
  server: async ({}, use) => {
    const server = await new Server().start();
    await use(server);
    await server.remove();
  },
  /** Opens an address in a browser of its own. Any script error or policy violation fails the test. */
  visitor: async ({ browser, server }, use) => {
    const [contexts, faults] = [[], []];
    await use(async (address, { before, ...options } = {}) => {
      const context = await browser.newContext({ baseURL: server.origin, ignoreHTTPSErrors: true, ...options });
      contexts.push(context);
      if (before) await context.addInitScript(before);
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("console", (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
      await page.goto(address);
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(faults).toEqual([]);
  },
});

export const click = (page, name) =>
  page
    .getByRole("button", { name, exact: true })
    .or(page.getByRole("link", { name, exact: true }))
    .click();
export const see = (page, text) => expect(page.getByText(text).filter({ visible: true }).first()).toBeVisible();

export const tiles = async (page, board = 0) =>
  (await page.getByRole("grid").nth(board).getByRole("gridcell").allTextContents()).map(Number);
export const seeBoard = (page, board, values) => expect.poll(() => tiles(page, board)).toEqual(values);

export async function press(page, letters, keys = ARROWS) {
  for (const letter of letters) await page.keyboard.press(keys[letter]);
}

/** The same in a race, but never so far ahead of the server that a busy machine would have keys dropped. */
export async function pressInStep(page, rival, letters, keys) {
  for (const few of letters.match(/.{1,4}/g)) {
    await press(page, few, keys);
    await expect.poll(async () => String(await tiles(rival, 1)) === String(await tiles(page))).toBe(true);
  }
}

export async function chooseRules(page, verb, { goal, size, seed } = {}) {
  if (size)
    await page.getByLabel("Board", { exact: true }).or(page.locator("select[name=size]")).selectOption(String(size));
  if (goal) await page.getByLabel("Goal").selectOption(String(goal));
  if (seed) await page.getByLabel("Seed").fill(seed);
  await click(page, verb);
}

/** From the home page to a waiting room. Returns its link. */
export async function host(page, rules) {
  await page.getByLabel("Your name").fill("ada");
  await click(page, "Race a friend");
  await chooseRules(page, "Create room", rules);
  return page.getByLabel("Invitation link").inputValue();
}

export const started = (page) => expect(page.locator("[data-stage=playing]")).toBeVisible();

/** Ada and Bo, once their race has started. */
export async function pair(visitor, rules = { seed: recorded.seed }, options = {}, origin = "/") {
  const ada = await visitor(origin, options);
  const link = await host(ada, rules);
  const bo = await visitor(link, options);
  await bo.getByLabel("Your name").fill("bo");
  await click(bo, "Join");
  await Promise.all([started(ada), started(bo)]);
  return { ada, bo, link };
}

const STEPS = { L: [-1, 0], R: [1, 0], U: [0, -1], D: [0, 1] };

/** Real touches, all at once: each is a board's number and a direction on the screen. */
export async function swipe(page, ...fingers) {
  const devtools = await page.context().newCDPSession(page);
  const boxes = await Promise.all(fingers.map(([board]) => page.getByRole("grid").nth(board).boundingBox()));
  for (const [type, distance] of [
    ["touchStart", 0],
    ["touchMove", 30],
    ["touchMove", 60],
    ["touchMove", 90],
  ]) {
    const touchPoints = fingers.map(([, letter], id) => {
      const [{ x, y, width, height }, [across, down]] = [boxes[id], STEPS[letter]];
      return { id, x: x + width / 2 + across * distance, y: y + height / 2 + down * distance };
    });
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await devtools.detach();
}

/** A match to 64 that Bo wins with the recorded game's keys. Returns the two on its result. */
export async function finishedMatch(visitor, options) {
  const { ada, bo } = await pair(visitor, { seed: recorded.seed, goal: 64 }, options);
  await press(ada, "LRLRUDUDLRUD".repeat(3));
  await press(bo, recorded.inputs.slice(0, 100));
  await see(bo, "You win!");
  return { ada, bo };
}

/** A rated sprint, which the second player resigns after these keys. */
export async function ratedMatch(winner, loser, keys = "") {
  for (const page of [winner, loser]) await page.goto("/?queue=sprint");
  await started(loser);
  await press(loser, keys);
  await click(loser, "Resign");
  await click(loser, "Yes, resign");
  await see(winner, "You win!");
}
