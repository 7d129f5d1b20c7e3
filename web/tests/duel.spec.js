import {
  ARROWS,
  PHONE,
  WASD,
  chooseRules,
  click,
  expect,
  press,
  recorded,
  see,
  seeBoard,
  swipe,
  test,
  tiles,
} from "./fixtures.js";

const DUEL = `/duel?${new URLSearchParams({ seed: recorded.seed })}`;
const [opening, after20, after40] = recorded.checkpoints.map((checkpoint) => checkpoint.tiles);
const first20 = recorded.inputs.slice(0, 20);

async function open(visitor, options) {
  const page = await visitor(DUEL, options);
  await seeBoard(page, 1, opening);
  return page;
}

test("WASD and the arrows play both boards at once, with no traffic, and a reload restores them", async ({
  visitor,
  server,
}) => {
  const page = await open(visitor);
  await server.kill();
  for (const letter of first20) {
    for (const keys of [WASD, ARROWS]) await page.keyboard.down(keys[letter]);
    for (const keys of [WASD, ARROWS]) await page.keyboard.up(keys[letter]);
  }
  await press(page, recorded.inputs.slice(20, 40));
  await server.start();
  for (let visit = 0; visit < 2; visit++) {
    await seeBoard(page, 0, after20);
    await seeBoard(page, 1, after40);
    await expect(page.locator(".score")).toHaveText([1, 2].map((index) => String(recorded.checkpoints[index].score)));
    await page.goto("/duel?seed=another");
    await see(page, "Scores tied");
    await page.goto(DUEL);
  }
});

test("keys go by position, and shortcuts are left alone", async ({ visitor }) => {
  const page = await open(visitor);
  const send = (event) =>
    page.evaluate((init) => dispatchEvent(new KeyboardEvent("keydown", { ...init, cancelable: true })), event);
  for (const modifier of ["ctrlKey", "altKey", "metaKey"])
    expect(await send({ code: "KeyS", key: "s", [modifier]: true })).toBe(true);
  expect(await tiles(page)).toEqual(opening);
  // Cyrillic, AZERTY and Caps Lock.
  const typed = { L: ["KeyA", "q"], R: ["KeyD", "в"], U: ["KeyW", "z"], D: ["KeyS", "S"] };
  for (const letter of first20) await send({ code: typed[letter][0], key: typed[letter][1] });
  expect([await tiles(page, 0), await tiles(page, 1)]).toEqual([after20, opening]);
});

test("each board has its own game over, and the other plays on", async ({ visitor }) => {
  const page = await open(visitor);
  await press(page, recorded.inputs, WASD);
  await expect(page.locator(".banner")).toHaveText(["Game over", ""]);
  await see(page, "Player 2 must pass");
  await press(page, recorded.inputs);
  await see(page, "Draw");
  await click(page, "Rematch");
  await seeBoard(page, 0, opening);
});

test("two fingers at once both count, and tabletop turns the top board and its swipes", async ({ visitor }) => {
  const page = await open(visitor, PHONE);
  for (const letter of first20) await swipe(page, [0, letter], [1, letter]);
  expect([await tiles(page, 0), await tiles(page, 1)]).toEqual([after20, after20]);

  await click(page, "Tabletop");
  const opposite = { L: "R", R: "L", U: "D", D: "U" };
  for (const letter of recorded.inputs.slice(20, 40)) await swipe(page, [0, opposite[letter]], [1, letter]);
  expect([await tiles(page, 0), await tiles(page, 1)]).toEqual([after40, after40]);
  const cells = page.getByRole("grid").first().getByRole("gridcell");
  const [first, last] = [await cells.first().boundingBox(), await cells.last().boundingBox()];
  expect(first.x > last.x && first.y > last.y).toBe(true);
});

test("rules can be chosen, but not impossible ones", async ({ visitor }) => {
  const page = await visitor("/duel");
  await click(page, "Rules");
  await page.locator("select[name=size]").selectOption("3");
  await see(page, "The first to make the 256 tile wins.");
  await expect(page.getByRole("option", { name: "Race to 2048" })).toHaveCount(0);
  await chooseRules(page, "Start", { goal: 8 });
  await expect(page.getByRole("gridcell")).toHaveCount(18);
  await press(page, "LDRU".repeat(6));
  await see(page, "Player 2 wins");
  await page.reload();
  await see(page, "Series 0–1");
});

const storages = {
  blocked: () =>
    Object.defineProperty(window, "localStorage", {
      get: () => {
        throw new DOMException("no", "SecurityError");
      },
    }),
  full: () =>
    (Storage.prototype.setItem = () => {
      throw new DOMException("no", "QuotaExceededError");
    }),
  damaged: () => (Storage.prototype.getItem = () => '{"format":1,"rules":{"size":'),
};
for (const [kind, before] of Object.entries(storages)) {
  test(`${kind} storage still gives a working game`, async ({ visitor }) => {
    const page = await open(visitor, { before });
    await press(page, first20);
    await seeBoard(page, 1, after20);
  });
}

for (const kind of ["blocked", "full"]) {
  test(`${kind} storage is mentioned once`, async ({ visitor }) => {
    const page = await visitor("/", { before: storages[kind] });
    await click(page, "Practice");
    await see(page, "move 0");
    await see(page, "will not be remembered");
    await click(page, "OK");
    await press(page, "LDRU");
    await see(page, /move [1-4]/);
    expect(await page.getByText("will not be remembered").count()).toBe(0);
  });
}

test("moves are animated and spoken, unless motion is to be reduced", async ({ visitor }) => {
  for (const reducedMotion of ["no-preference", "reduce"]) {
    const page = await open(visitor, { reducedMotion });
    const running = await page.evaluate(async () => {
      dispatchEvent(new KeyboardEvent("keydown", { code: "KeyA" }));
      await new Promise(requestAnimationFrame);
      return document.getAnimations().length;
    });
    expect(running > 0).toBe(reducedMotion !== "reduce");
    await expect(page.locator("[aria-live]").first()).toHaveText(
      /^Moved left\..* New \d in row \d, column \d\. Score \d+\.$/,
    );
  }
});

test("a double click does not throw the duel away, and another tab follows it", async ({ visitor }) => {
  const page = await open(visitor);
  const tab = await page.context().newPage();
  await tab.goto(DUEL);
  await seeBoard(tab, 1, opening);
  await press(page, first20);
  await seeBoard(tab, 1, after20);
  await page.getByRole("button", { name: "Restart" }).dblclick({ position: { x: 60, y: 20 } });
  expect(await tiles(page, 1)).toEqual(after20);
});

test("the clock is saved as it runs, and stands behind help or in a hidden tab", async ({ visitor }) => {
  const page = await visitor("/");
  await page.clock.install({ time: 0 });
  await page.goto("/duel");
  await click(page, "Rules");
  await page.getByLabel("Goal").selectOption("");
  await page.getByLabel("Time limit").selectOption("30");
  await click(page, "Start");
  await see(page, "0:30 left");
  await page.clock.pauseAt(3_600_000);
  await press(page, "LDRU");
  await page.clock.runFor(20_100);
  await page.reload();
  await see(page, "0:10 left");

  const hide = () => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  for (const lookAway of [() => page.keyboard.press("?"), () => page.evaluate(hide)]) {
    await press(page, "L");
    await expect(page.locator(".alert")).toBeEmpty();
    await lookAway();
    await page.clock.runFor(60_000);
    await page.keyboard.press("Escape");
    await see(page, "Paused until the next move.");
    await see(page, "0:10 left");
  }
});

test("starting a seed from Rules resumes its duel, or says what it would replace", async ({ visitor }) => {
  const page = await open(visitor);
  await press(page, first20);
  await page.goto("/duel");
  await click(page, "Rules");
  await expect(page.locator(".warning")).toBeEmpty();
  await page.getByLabel("Goal").selectOption("64");
  await page.getByLabel("Seed").fill(recorded.seed);
  await page.keyboard.press("Enter");
  await see(page, "Starting replaces the duel that is under way on this seed: Race to 2048");
  await page.getByLabel("Goal").selectOption("2048");
  await see(page, "Starting resumes");
  await click(page, "Start");
  await seeBoard(page, 1, after20);
});

test("a visit to best score leaves the stuck rule alone", async ({ visitor }) => {
  const page = await visitor("/duel");
  await click(page, "Rules");
  for (const rule of ["chase", "lose"]) {
    await page.getByLabel("A stuck board").selectOption(rule);
    for (const goal of ["", "512"]) await page.getByLabel("Goal").selectOption(goal);
    await expect(page.getByLabel("A stuck board")).toHaveValue(rule);
  }
});
