// Every screen, on every shape of window. `SCREENSHOTS=folder` keeps a picture of each.

import { audit, auditLayout, drawn } from "./audit.js";
import * as crowded from "./crowded.js";
import {
  PHONE,
  PHONE_ON_ITS_SIDE,
  WASD,
  chooseRules,
  expect,
  finishedMatch,
  ratedMatch,
  click,
  press,
  recorded,
  see,
  started,
  test,
} from "./fixtures.js";
import { layoutFaults } from "./layout.js";

const WINDOWS = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { ...PHONE, viewport: { width: 320, height: 568 }, colorScheme: "dark" },
  sideways: { ...PHONE, viewport: { width: 568, height: 320 } },
};
const MORE_WINDOWS = { "usual-phone": PHONE, "usual-sideways": PHONE_ON_ITS_SIDE };

async function boardPlaces(page) {
  await page.evaluate(drawn);
  return Promise.all((await page.getByRole("grid").all()).map((board) => board.boundingBox()));
}

for (const [shape, options] of Object.entries(WINDOWS)) {
  test(`online screens are accessible and fit: ${shape}`, async ({ visitor }) => {
    const check = (page, name) => audit(page, `${shape}-${name}`);
    const ada = await visitor("/", options);
    await see(ada, "No public match");
    await check(ada, "home");
    await ada.getByLabel("Your name").fill(crowded.WIDE_NAME);
    await click(ada, "Race a friend");
    await check(ada, "rules");
    await chooseRules(ada, "Create room", { seed: recorded.seed, goal: 256 });
    const link = await ada.getByLabel("Invitation link").inputValue();
    await check(ada, "lobby");
    const bo = await visitor(link, options);
    await bo.getByLabel("Your name").fill("Wilhelmina Wollstonecraf");
    await check(bo, "invitation");
    await click(bo, "Join");
    await started(ada);
    await press(ada, recorded.inputs.slice(0, 100));
    await press(bo, "LDLDRD".repeat(10));
    await check(ada, "race");
    await click(ada, "How to play");
    await check(ada, "help");
    await click(ada, "Close");
    const tv = await visitor(`/tv?room=${link.slice(-6)}`, options);
    await started(tv);
    await check(tv, "tv");
    await click(ada, "Resign");
    await check(ada, "question");
    await click(ada, "Yes, resign");
    await click(bo, "Rematch");
    await see(ada, "Accept rematch");
    await check(ada, "result");
    await check(tv, "tv-result");
    await click(ada, "Replay");
    await click(ada, "Analyse");
    await see(ada, "The bot prefers");
    await check(ada, "replay-long-name");
  });

  test(`replays, records and practice are accessible and fit: ${shape}`, async ({ visitor }) => {
    const { ada, bo } = await finishedMatch(visitor, options);
    const check = (name) => audit(bo, `${shape}-${name}`);
    await click(bo, "Replay");
    await click(bo, "Analyse");
    await see(bo, "The bot prefers");
    await check("replay");
    await ratedMatch(bo, ada);
    await see(bo, "earns nothing");
    await see(bo, "Rematch");
    await check("rated");
    for (const [address, text] of [
      ["me", "Won"],
      ["top", "Rank"],
      ["solo", "Hint"],
      ["?queue=blitz", "1 waiting"],
    ]) {
      await bo.goto(`/${address}`);
      await see(bo, text);
      await check(address.replace(/\W/g, ""));
    }
    await click(bo, "Practise meanwhile");
    await check("queue-practice");
    await bo.goto("/");
    await click(bo, "Race a bot");
    await click(bo, "Resign");
    await click(bo, "Yes, resign");
    await see(bo, "Harder");
    await check("bot-result");
  });

  test(`the duel is accessible and fits: ${shape}`, async ({ visitor }) => {
    const page = await visitor(`/duel?seed=${recorded.seed}`, options);
    await started(page);
    await press(page, recorded.inputs, WASD);
    await press(page, recorded.inputs.slice(0, 60));
    await audit(page, `${shape}-duel`);
    const places = await boardPlaces(page);
    await click(page, "Restart");
    await auditLayout(page, `${shape}-duel-question`);
    expect(await boardPlaces(page)).toEqual(places);
    await page.keyboard.press("Escape");
    await click(page, "Tabletop");
    await audit(page, `${shape}-tabletop`);
    await press(page, recorded.inputs.slice(60));
    await see(page, "Rematch");
    await audit(page, `${shape}-tabletop-result`);
  });
}

for (const [shape, options] of Object.entries({ ...WINDOWS, ...MORE_WINDOWS })) {
  for (const [viewer, address, seat] of [
    ["player", "/?queue=sprint", 0],
    ["spectator", "/r/CODE?watch", null],
  ]) {
    test(`a ${viewer}'s most crowded match fits, and its boards stay put: ${shape}`, async ({ visitor }) => {
      const page = await visitor("about:blank", options);
      const name = (step) => `${shape}-crowded-${viewer}-${step}`;
      const send = await crowded.scriptedRoom(page, address, crowded.suddenDeath(seat));
      await see(page, "sudden death");
      await auditLayout(page, name("countdown"));

      send(crowded.match(seat), crowded.state([0, 0]));
      await started(page);
      const places = await boardPlaces(page);
      const [here, away] = [{ status: "here" }, { status: "away", grace_ms: 60_000 }];
      for (const [step, text, ...messages] of [
        ["lead", "by 888,888", crowded.state([111_111, 999_999])],
        ["away", "to come back", crowded.presence(here, away)],
        ["stuck", "must pass", crowded.presence(here, here), crowded.state([888_888, 999_999], 1)],
      ]) {
        send(...messages);
        await see(page, text);
        await see(page, "Series 10–12");
        await auditLayout(page, name(step));
        expect.soft(await boardPlaces(page), name(step)).toEqual(places);
      }

      send(crowded.over, crowded.presence(here, { status: "wants_rematch" }));
      await see(page, "Replay");
      await auditLayout(page, name("result"), { mayScroll: shape !== "desktop" });
    });
  }

  test(`the most crowded lists and cards fit: ${shape}`, async ({ visitor }) => {
    const page = await visitor("/solo?size=6&seed=x", options);
    await click(page, "Hint");
    await see(page, "The bot would move");
    await auditLayout(page, `${shape}-crowded-solo`);
    await crowded.scriptedLists(page);
    for (const list of ["", "top", "me"]) {
      await page.goto(`/${list}`);
      await see(page, crowded.WIDE_NAME);
      await auditLayout(page, `${shape}-crowded-${list || "home"}`);
    }
    await crowded.scriptedRoom(page, "/r/CODE?watch", crowded.lobby);
    await see(page, "is waiting");
    await auditLayout(page, `${shape}-crowded-lobby`);
  });
}

test("the layout check finds each kind of fault", async ({ page }) => {
  const narrow = "width: 40px; white-space: nowrap";
  for (const [html, fault] of [
    [`<p style="${narrow}; overflow: hidden; text-overflow: ellipsis">Wollstonecraft</p>`, "is clipped by p"],
    [`<p style="${narrow}; overflow: auto">Wollstonecraft</p>`, "is clipped by p"],
    ['<p style="height: 20px; overflow: hidden">one<br>two</p>', '"two" is clipped by p'],
    ['<p style="margin-left: 100vw">Leave</p>', "is clipped by html"],
    ['<html class="game"><p style="height: 20px; overflow: auto">one<br>two</p>', '"two" is clipped by p'],
    ['<select style="width: 40px"><option>Sudden death</select>', "is clipped by select"],
    [`<p style="${narrow}; background: gold">Wollstonecraft</p>`, "spills out of p"],
    ['<div>Winner</div><div style="height: 9px; margin-top: -9px; background: gold"></div>', '"Winner" overlaps div'],
    ['<div>one</div><div style="margin-top: -1em">two</div>', '"one" overlaps "two"'],
    ['<p style="font-size: 9px">print</p>', '"print" is too small'],
    ['<div role="grid" aria-label="Board" style="width: 60px">2</div>', "Board is too small"],
  ]) {
    await page.setContent(`<!doctype html>${html}`);
    expect.soft(await page.evaluate(layoutFaults, false), html).toEqual([expect.stringContaining(fault)]);
  }
});

test("in forced colours, cells, tiles, buttons, progress and hints can be seen", async ({ visitor }) => {
  const page = await visitor(`/solo?seed=${recorded.seed}`, { forcedColors: "active", colorScheme: "dark" });
  await see(page, "Hint");
  await press(page, recorded.inputs.slice(0, 100));
  await click(page, "Hint");
  await see(page, "The bot would move");
  // Axe would judge the contrast of colours that are not shown.
  await auditLayout(page, "forced-solo");

  /** Whether the page looks different once the element has this style. */
  async function isChangedBy(element, style) {
    const before = await page.screenshot();
    await element.evaluate((found, added) => void (found.style.cssText += added), style);
    return !before.equals(await page.screenshot());
  }
  const cells = page.getByRole("gridcell");
  for (const [name, element, style] of [
    ["an empty cell", cells.filter({ hasNotText: /\d/ }).first(), "opacity: 0"],
    ["a tile's edge", cells.locator(".tile", { hasText: /\d/ }).first(), "outline: none"],
    ["a button's edge", page.getByRole("button", { name: "Undo" }), "border-style: hidden"],
    ["the progress", page.getByRole("progressbar").locator("span"), "opacity: 0"],
    ["the hint", page.locator(".board"), "box-shadow: none"],
  ])
    expect.soft(await isChangedBy(element, style), name).toBe(true);

  const { bo } = await finishedMatch(visitor, { forcedColors: "active" });
  await see(bo, "Rematch");
  await auditLayout(bo, "forced-result");
  await click(bo, "Replay");
  await see(bo, "Analyse");
  await auditLayout(bo, "forced-replay");
});
