// Keys on other layouts, help, and taps that come in pairs.

import {
  PHONE,
  chooseRules,
  click,
  expect,
  finishedMatch,
  press,
  recorded,
  see,
  seeBoard,
  test,
  tiles,
} from "./fixtures.js";

const type = (page, key, code, shiftKey = false) =>
  page.evaluate((init) => dispatchEvent(new KeyboardEvent("keydown", init)), { key, code, shiftKey, cancelable: true });
const named = (page, name) => page.getByRole("button", { name, exact: true });

test("Dvorak's O redoes, and takes Shift once its neighbours are used to move", async ({ visitor }) => {
  const page = await visitor(`/solo?seed=${recorded.seed}`);
  await see(page, "move 0");
  await press(page, recorded.inputs.slice(0, 20));
  const latest = await tiles(page);
  await type(page, "u", "KeyF");
  await type(page, "o", "KeyS");
  await seeBoard(page, 0, latest);
  await expect(named(page, "Redo")).toHaveAttribute("title", "Key: O");

  await type(page, "a", "KeyA");
  await type(page, "o", "KeyS");
  await see(page, /(Moved|Nothing moves) down/);
  await expect(named(page, "Redo")).toHaveAttribute("title", "Key: Shift+O");
  const moved = await tiles(page);
  await type(page, "u", "KeyF");
  await type(page, "O", "KeyS", true);
  await seeBoard(page, 0, moved);
});

test("Colemak's R moves down in a duel, and is the rematch at its result", async ({ visitor }) => {
  const page = await visitor("/duel");
  await click(page, "Rules");
  await chooseRules(page, "Start", { goal: 8, seed: recorded.seed });
  await see(page, "Race to 8");
  await type(page, "a", "KeyA");
  await type(page, "r", "KeyS");
  await see(page, /(Moved|Nothing moves) down/);
  await see(page, "WARD");
  await press(page, "LDRU".repeat(6));
  await expect(named(page, "Rematch")).toHaveAttribute("title", "Key: R");
  await type(page, "r", "KeyS");
  await expect(named(page, "Restart")).toHaveAttribute("title", "Key: Shift+R");
});

test("AZERTY's Q only moves, and Escape leaves", async ({ visitor }) => {
  const page = await visitor("/?queue=blitz");
  await click(page, "Practise meanwhile");
  await expect(named(page, "Leave").or(named(page, "Back"))).toHaveAttribute("title", "Key: Escape");
  await type(page, "q", "KeyA");
  await see(page, /(Moved|Nothing moves) left/);
  await page.keyboard.press("Escape");
  await see(page, "Looking for a blitz opponent");
});

test("? opens help on the home page and in practice", async ({ visitor }) => {
  for (const [address, text] of [
    ["/", "The first to make the 2048 tile wins."],
    ["/solo", "There is no clock"],
  ]) {
    const page = await visitor(address);
    await expect(named(page, "How to play")).toBeVisible();
    await page.keyboard.press("?");
    await expect(page.getByRole("dialog")).toContainText(text);
  }
});

test("a replay keeps its keys after a click, and opens its analysis on the viewer's move", async ({ visitor }) => {
  const { ada, bo } = await finishedMatch(visitor);
  await click(bo, "Replay");
  await see(bo, "bo wins.");
  for (const control of [bo.getByLabel("Position"), named(bo, "Slower")]) {
    await bo.getByLabel("Position").fill("0");
    await control.click({ position: { x: 5, y: 15 } });
    const before = [await tiles(bo, 0), await tiles(bo, 1)];
    await bo.keyboard.press("ArrowRight");
    expect([await tiles(bo, 0), await tiles(bo, 1)]).not.toEqual(before);
    await bo.keyboard.press("Space");
    await expect(bo.getByText("bo wins.").first()).toBeVisible();
  }
  await see(bo, "½×");
  await ada.goto(bo.url());
  for (const [name, page] of Object.entries({ ada, bo })) {
    await page.getByLabel("Position").click();
    await page.keyboard.press("e");
    await expect(page.locator(".alert")).toContainText(`${name} went`);
  }
});

for (const [shape, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  test(`the second of two taps hits nothing new: ${shape}`, async ({ visitor }) => {
    const { bo } = await finishedMatch(visitor, options);
    async function tapTwice(name) {
      await named(bo, name).click({ trial: true });
      const { x, y, width, height } = await named(bo, name).boundingBox();
      const point = [x + width / 2, y + height / 2];
      await bo.mouse.dblclick(...point);
      expect(await bo.evaluate((at) => document.elementFromPoint(...at).tagName, point)).toBe("BUTTON");
    }
    await click(bo, "Replay");
    await see(bo, "bo wins.");
    const place = await named(bo, "Race bo").boundingBox();
    await tapTwice("Analyse");
    await see(bo, "The bot prefers");
    expect(await named(bo, "Race bo").boundingBox()).toEqual(place);

    await bo.goto("/solo");
    await see(bo, "move 0");
    await press(bo, "LDRU");
    const board = await tiles(bo);
    await click(bo, "Restart");
    await tapTwice("Keep playing");
    expect([await tiles(bo), await bo.locator(".alert").textContent()]).toEqual([board, ""]);
  });
}
