// What people do to a race without meaning to.

import {
  click,
  expect,
  finishedMatch,
  host,
  pair,
  press,
  pressInStep,
  recorded,
  see,
  seeBoard,
  started,
  test,
} from "./fixtures.js";

const inputs = (from, to) => recorded.inputs.slice(from, to);
const nameOf = (page) => page.getByLabel("Your name");

/** A headless browser shows every tab, so the page is told what a phone would tell it. */
const setHidden = (page, hidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);

async function newTab(page, address) {
  const tab = await page.context().newPage();
  await tab.goto(address);
  return tab;
}

test("nothing starts while the host is in another app, and the title calls them back", async ({ visitor }) => {
  const ada = await visitor("/");
  const link = await host(ada);
  await setHidden(ada, true);
  const bo = await visitor(link);
  await click(bo, "Join");
  await expect(ada).toHaveTitle("Your opponent is ready!");
  await see(bo, "Waiting for ada");
  await setHidden(ada, false);
  await Promise.all([started(ada), started(bo)]);
  await expect(ada).toHaveTitle(/^Race to 2048/);
});

test("a host is called back from the home page, and from a replay", async ({ visitor }) => {
  const cy = await visitor("/");
  const link = await host(cy);
  await click(cy, "race2048 home");
  await click(await visitor(link), "Join");
  await expect(cy).toHaveTitle(/ is waiting$/);

  const { ada, bo } = await finishedMatch(visitor);
  await setHidden(ada, true);
  await click(ada, "Rematch");
  await click(ada, "Replay");
  await expect(ada).toHaveTitle(/^Replay/);
  await click(bo, "Accept rematch");
  await expect(ada).toHaveTitle(/^Your (opponent is ready|race is on)!$/);
});

test("a name that a rematch interrupts is not taken", async ({ visitor }) => {
  const { ada, bo } = await finishedMatch(visitor);
  await click(ada, "Rematch");
  await nameOf(ada).clear();
  await nameOf(ada).pressSequentially("Ad");
  await click(bo, "Accept rematch");
  await started(ada);
  expect(await ada.evaluate(() => Object.values(localStorage))).not.toContain("Ad");
});

test("a newcomer whose identity is refused is told why, and can still watch", async ({ visitor }) => {
  const ada = await visitor("/");
  const link = await host(ada);
  const bo = await visitor("/top");
  await bo.route("**/api/identity", (route) =>
    route.fulfill({ status: 429, json: { code: "rate_limited", message: "Too many requests." } }),
  );
  await bo.evaluate(() => localStorage.clear());
  await bo.goto(link);
  await click(bo, "Join");
  await see(bo, "Too many requests.");
  await bo.goto(`${link}?watch`);
  await see(bo, "ada is waiting");
});

test("nothing starts while the host's process is frozen", async ({ visitor }) => {
  const ada = await visitor("/");
  const link = await host(ada);
  const devtools = await ada.context().newCDPSession(ada);
  await devtools.send("Debugger.enable");
  await devtools.send("Debugger.pause");
  const bo = await visitor(link);
  await click(bo, "Join");
  await see(bo, "Waiting for ada");
  await devtools.send("Debugger.disable");
  await Promise.all([started(ada), started(bo)]);
});

test("a tab that is restored takes nothing from a live one, and Play here keeps the queue", async ({ visitor }) => {
  const first = await visitor("/?queue=sprint");
  await see(first, "1 waiting");
  const second = await newTab(first, "/?queue=sprint");
  await click(second, "Play here");
  await see(second, "1 waiting");
  await see(first, "another window");
  await first.reload();
  await see(first, "Play here");
  await visitor("/?queue=sprint");
  await started(second);
});

test("a result's link leads back to one's seat and series", async ({ visitor }) => {
  const { ada, bo } = await finishedMatch(visitor);
  const link = ada.url();
  await ada.goto("about:blank");
  await see(bo, "ada is away");
  const again = await newTab(ada, link);
  await see(again, "Series 0–1");
  await click(again, "Rematch");
  await click(bo, "Accept rematch");
  await started(again);
});

test("a waiting room is closed only after a question", async ({ visitor }) => {
  const ada = await visitor("/");
  const link = await host(ada);
  await ada.keyboard.press("Escape");
  await click(ada, "Keep waiting");
  await click(ada, "race2048 home");
  await click(ada, "Race a bot");
  await see(ada, "Its link will stop working");
  const bo = await visitor(link);
  await see(bo, "ada invites you");
  await click(ada, "Yes, close it");
  await started(ada);
  await bo.reload();
  await see(bo, "There is no room");
});

test("a watch link takes no seat however it arrives, and a wrong guest's seat opens again", async ({ visitor }) => {
  const ada = await visitor("/");
  const link = await host(ada);
  const watchLink = await ada.getByLabel("Watch link").inputValue();
  const cy = await visitor("/");
  await cy.getByLabel("Link or code").fill(`${link}?watch`);
  await click(cy, "Join a race");
  await see(cy, "ada is waiting");
  await expect(cy).toHaveURL(watchLink);
  expect(await cy.content()).not.toContain(link.slice(-6));
  const di = await visitor(watchLink.replace("?watch", ""));
  await see(di, "invites you to watch");
  await expect(di.getByRole("button", { name: "Join" })).toHaveCount(0);

  await di.goto(`${link}),`);
  await click(di, "Join");
  await started(di);
  await click(di, "Leave");
  await click(di, "Yes, leave");
  await see(ada, "The link can seat someone else");
  const bo = await visitor(link);
  await nameOf(bo).fill("bo");
  await click(bo, "Join");
  await Promise.all([started(ada), started(bo), see(cy, /^bo$/)]);
  await expect(ada.getByText("Series")).toHaveCount(0);
});

test("moves made with no link are there after a reload", async ({ visitor, server }) => {
  const { ada, bo } = await pair(visitor);
  await pressInStep(ada, bo, inputs(0, 14));
  await server.kill();
  await see(ada, "Reconnecting");
  await press(ada, inputs(14, 20));
  const link = ada.url();
  await ada.goto("about:blank");
  await server.start();
  await ada.goto(link);
  await seeBoard(bo, 1, recorded.checkpoints[1].tiles);
});

test("a name is taken only when it is confirmed", async ({ visitor }) => {
  const ada = await visitor("/");
  const fay = await visitor(await host(ada));
  await nameOf(fay).fill("Fay");
  for (let left = 3; left > 0; left--) await fay.keyboard.press("Backspace");
  await click(fay, "Join");
  await see(fay, "needs at least one character");
  await nameOf(fay).pressSequentially("x".repeat(27));
  await click(fay, "Join");
  await see(fay, "at most 24 characters");
  await fay.reload();
  await expect(nameOf(fay)).toHaveValue(/^[A-Z][a-z]+ [A-Z][a-z]+$/);
});

test("a player outlasts the emptying of what scripts stored", async ({ visitor }) => {
  const ada = await visitor("/");
  const link = await host(ada);
  await expect.poll(() => ada.context().cookies()).toEqual([expect.objectContaining({ httpOnly: true })]);
  await ada.evaluate(() => localStorage.clear());
  await ada.goto("/");
  await expect(nameOf(ada)).toHaveValue("ada");
  await ada.evaluate(() => localStorage.clear());
  await ada.goto(link);
  await see(ada, "Waiting for your friend");
});

test("a replay keeps the room, the series and the offers, and gives way to the next match", async ({ visitor }) => {
  const { ada, bo } = await finishedMatch(visitor);
  await click(ada, "Replay");
  await see(ada, "Analyse");
  await click(bo, "Rematch");
  await click(ada, "Back to the result");
  await see(ada, "Series 0–1");
  await click(bo, "Replay");
  await see(bo, "Analyse");
  const link = bo.url();
  await click(ada, "Accept rematch");
  await see(bo, "Resign");
  await expect(bo).toHaveURL(ada.url());
  await see(await visitor(`${link}).`), "Analyse");
});

test("a rename reaches a second device, and neither puts an old name back", async ({ visitor }) => {
  const first = await visitor("/");
  await host(first);
  await first.goto("/me");
  await click(first, "Use on another device");
  const second = await visitor(await first.getByLabel("Identity link").inputValue());
  await click(second, "Yes, this is me");
  await expect(nameOf(second)).toHaveValue("ada");
  await second.goto("about:blank");

  await first.reload();
  await nameOf(first).fill("Ada L");
  await Promise.all([first.waitForResponse("/api/identity"), first.keyboard.press("Enter")]);
  await second.route("/api/identity", (route) => route.abort());
  await second.goto("/");
  await expect(nameOf(second)).toHaveValue("ada");
  await click(second, "Race a bot");
  await click(second, "Yes, close it");
  await see(second, "Ada L");
  await first.reload();
  await see(first, "Ada L#");
});

test("a token that the server does not know is no dead end", async ({ visitor }) => {
  const page = await visitor("/");
  await page.evaluate(() => (localStorage["race2048.token"] = "unknown"));
  await page.goto("/me");
  await click(page, "Start afresh");
  await see(page, "No finished match yet");
});

test("every link that is passed on has the public address", async ({ visitor }) => {
  const { bo } = await finishedMatch(visitor);
  await click(bo, "Replay");
  await see(bo, "on this machine only");
  await bo.route("/api/site", (route) => route.fulfill({ json: { public_url: "https://example.org" } }));
  await bo.reload();
  await expect(bo.getByLabel("Replay link")).toHaveValue(/^https:..example.org.m./);
  await bo.goto("/me");
  await click(bo, "Use on another device");
  await expect(bo.getByLabel("Identity link")).toHaveValue(/^https:..example.org.me#key=/);
});
