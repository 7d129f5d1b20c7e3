// Bots, ghosts, ratings, replays and practice.

import { readFileSync } from "node:fs";
import {
  click,
  expect,
  finishedMatch,
  press,
  ratedMatch,
  recorded,
  see,
  seeBoard,
  started,
  test,
  tiles,
} from "./fixtures.js";

const [opening, after20] = recorded.checkpoints.map((checkpoint) => checkpoint.tiles);

test("a bot is the first thing offered, plays at once, and remembers its level", async ({ visitor }) => {
  const page = await visitor("/");
  await expect(page.getByRole("heading", { level: 2 }).first()).toHaveText("Race a bot");
  await page.getByLabel("Level").selectOption("7");
  await click(page, "Race a bot");
  await see(page, "Race to 512");
  await see(page, "Level 7 [bot] leads");
  await expect(page.getByRole("button", { name: /Undo|Hint/ })).toHaveCount(0);
  await click(page, "Resign");
  await click(page, "Yes, resign");
  await click(page, "Harder");
  await see(page, "Level 8 [bot] leads");
  await page.reload();
  await see(page, "Level 8 [bot] leads");
  await page.goto("/");
  await expect(page.getByLabel("Level")).toHaveValue("8");
  // The match that was left behind does not stand in the way of another.
  await page.getByLabel("Level").selectOption("1");
  await click(page, "Race a bot");
  await see(page, "Level 1 [bot]");
});

test("a slow queue offers a bot", async ({ visitor }) => {
  const page = await visitor("/?queue=blitz");
  await click(page, "Race a bot instead");
  await see(page, "[bot]");
  await see(page, "Best score in 3 minutes");
});

test("a rating shows on the result, in the leaderboard, and on another device", async ({ visitor }) => {
  const [ada, bo] = [await visitor("/"), await visitor("/")];
  for (const page of [ada, bo]) {
    await page.getByLabel("Your name").fill("sam");
    await page.keyboard.press("Enter");
  }
  await ratedMatch(ada, bo, "LDRU".repeat(14));
  await see(ada, "Rating 1500 → 1662 (+162)");
  await see(bo, "(-162)");
  await bo.goto("/top");
  await expect(bo.getByRole("row")).toHaveText([/Rank/, /^1sam#\w{4}1662\?1$/, /^2sam#\w{4}1338\?1$/]);
  await expect(bo.locator("tr[aria-current]")).toHaveText(/^2sam/);

  await ada.getByLabel("Your name").fill("ada");
  await ada.keyboard.press("Enter");
  await expect(async () => {
    await bo.reload();
    await expect(bo.getByRole("row").nth(1)).toHaveText(/^1ada#\w{4}1662/, { timeout: 1000 });
  }).toPass();

  await ada.goto("/me");
  await click(ada, "Use on another device");
  const phone = await visitor(await ada.getByLabel("Identity link").inputValue());
  await click(phone, "Yes, this is me");
  await see(phone, "Won (+162) v sam");
  await expect(phone.getByLabel("Your name")).toHaveValue("ada");
  expect(phone.url()).not.toContain("key");
});

test("a replay steps, seeks, is analysed in a worker, is saved, and is raced", async ({ visitor }) => {
  const { bo } = await finishedMatch(visitor);
  const final = await tiles(bo);
  await click(bo, "Replay");
  await see(bo, "Replay ·");
  const cy = await visitor(bo.url());
  await see(cy, "bo wins. bo reached 64 first.");
  await seeBoard(cy, 1, final);
  await expect(cy.getByRole("table").getByRole("row").last()).toHaveText(/^64.*0:0\d\.\d$/);

  await click(cy, "Step back");
  expect(await tiles(cy, 1)).not.toContain(64);
  await cy.getByLabel("Position").fill("0");
  await seeBoard(cy, 1, opening);
  await click(cy, "Faster");
  await see(cy, "2×");

  expect(cy.workers()).toHaveLength(0);
  await click(cy, "Analyse");
  await expect(cy.getByRole("list", { name: "Costly moves" }).getByRole("button").first()).toHaveText(
    /at move \d+\. The bot prefers/,
  );
  expect(cy.workers()).toHaveLength(1);
  await see(cy, /Accuracy: ada \d+% · bo \d+%/);

  const [download] = await Promise.all([cy.waitForEvent("download"), click(cy, "Save")]);
  expect(JSON.parse(readFileSync(await download.path(), "utf8")).reason).toBe("target");

  await click(cy, "Race bo");
  await started(cy);
  await see(cy, "bo [ghost] wins");
  await seeBoard(cy, 1, final);

  await cy.goto("/me");
  await cy.locator("input[type=file]").setInputFiles(await download.path());
  await see(cy, "bo wins. bo reached 64 first.");
});

test("practice has undo, redo, a hint and a best score, and resumes", async ({ visitor }) => {
  const page = await visitor(`/solo?seed=${recorded.seed}`);
  await seeBoard(page, 0, opening);
  await press(page, recorded.inputs.slice(0, 20));
  await page.keyboard.type("u".repeat(25));
  await seeBoard(page, 0, opening);
  await page.goto("/solo");
  await see(page, `best ${recorded.checkpoints[1].score}`);
  await page.keyboard.type("o".repeat(25));
  await seeBoard(page, 0, after20);
  await click(page, "Hint");
  await see(page, "The bot would move");
  await click(page, "Board");
  await page.getByLabel("Size").selectOption("6");
  await click(page, "Play");
  await expect(page.getByRole("gridcell")).toHaveCount(36);
});

test("the number pad's arrows move", async ({ visitor }) => {
  const page = await visitor("/solo?seed=pad");
  await see(page, "move 0");
  await page.evaluate(() => {
    for (const [key, code] of [
      ["ArrowLeft", "Numpad4"],
      ["ArrowDown", "Numpad2"],
      ["ArrowRight", "Numpad6"],
    ])
      dispatchEvent(new KeyboardEvent("keydown", { key, code }));
  });
  await see(page, /move [23]/);
});
