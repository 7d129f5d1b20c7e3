// Loads that fail, hang or crawl, and lists that come in pages.

import { once } from "node:events";
import { createServer } from "node:http";
import { click, expect, finishedMatch, see, test } from "./fixtures.js";

/** Until what it returns is called. */
async function cut(page, address, handler = (route) => route.abort()) {
  await page.context().route(address, handler);
  return () => page.context().unroute(address);
}

for (const file of ["on-demand-*", "local_bg-*", "core_bg-*"]) {
  test(`a failure to load ${file} can be tried again`, async ({ visitor }) => {
    const page = await visitor("/");
    const mend = await cut(page, `**/${file}`);
    await page.goto("/solo");
    await see(page, "The game could not be loaded. The server cannot be reached.");
    await mend();
    await click(page, "Try again");
    await see(page, "move 0");
  });
}

test("a browser without WebAssembly is told so", async ({ visitor }) => {
  const page = await visitor("/", { before: () => delete window.WebAssembly });
  await see(page, "needs WebAssembly, which is turned off");
});

for (const file of ["worker-*", "search_bg-*"]) {
  test(`a hint comes at the second try after ${file} has failed`, async ({ visitor }) => {
    const page = await visitor("/solo");
    const mend = await cut(page, `**/${file}`);
    await click(page, "Hint");
    await see(page, "The bot could not be loaded. The server cannot be reached.");
    await click(page, "Close");
    for (const key of ["ArrowLeft", "ArrowDown", "i"]) await page.keyboard.press(key);
    await expect(page.getByRole("dialog")).toBeVisible();
    await mend();
    await click(page, "Try again");
    await see(page, "The bot would move");
  });
}

test("an analysis that hangs can be tried again, and Save needs no server", async ({ visitor, server }) => {
  const { bo } = await finishedMatch(visitor);
  await click(bo, "Replay");
  const mend = await cut(bo, "**/search_bg-*", () => {});
  await click(bo, "Analyse");
  await see(bo, "The bot could not be loaded. The server did not answer in time.");
  await mend();
  await click(bo, "Try again");
  await see(bo, "The bot prefers");
  await server.kill();
  const [download] = await Promise.all([bo.waitForEvent("download"), click(bo, "Save")]);
  expect(await download.failure()).toBeNull();
});

test("a download is given up when it stands still, and not while it moves", async ({ visitor, server }) => {
  const front = createServer(async (request, response) => {
    if (request.url.startsWith("/api/")) return front.emit("asked", response);
    const answer = await fetch(server.origin + request.url);
    response.setHeader("content-type", answer.headers.get("content-type") ?? "");
    response.end(Buffer.from(await answer.arrayBuffer()));
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  const page = await visitor("/");
  await page.clock.install();
  await Promise.all([once(front, "asked"), page.goto(`http://127.0.0.1:${front.address().port}/top`)]);
  await page.clock.runFor(1000);
  await see(page, "Loading…");
  await page.clock.runFor(10_000);
  await see(page, "The server did not answer in time.");

  await page.evaluate(() => {
    const { read } = ReadableStreamDefaultReader.prototype;
    window.reads = 0;
    ReadableStreamDefaultReader.prototype.read = function () {
      window.reads++;
      return read.call(this);
    };
  });
  const [[response]] = await Promise.all([once(front, "asked"), click(page, "Try again")]);
  response.setHeader("content-type", "application/json");
  for (let part = 1; part <= 6; part++) {
    response.write(" ".repeat(2000));
    await expect.poll(() => page.evaluate(() => window.reads)).toBeGreaterThan(part);
    await page.clock.runFor(3000);
  }
  response.end('{"preset":"sprint","players":[]}');
  await see(page, "Nobody has played");
  front.close().closeAllConnections();
});

test("a match that does not exist is not offered a second try", async ({ visitor }) => {
  const page = await visitor(`/m/${"0".repeat(32)}`);
  await see(page, "No finished match");
  await expect(page.getByRole("button", { name: "Try again" })).toHaveCount(0);
});

const player = (number) => ({ id: number.toString(16).padStart(32, "0"), name: `p${number}` });

test("the leaderboard shows one's own row on every page, and has a way back from past the end", async ({ visitor }) => {
  const page = await visitor("/top?offset=500");
  await see(page, "The leaderboard ends before this page.");
  const row = (rank) => ({ rank, ...player(rank), rating: 2000 - rank, provisional: false, games: 20 });
  const players = Array.from({ length: 100 }, (_, place) => row(place + 1));
  const json = { preset: "sprint", players, next: 100, own: row(312) };
  await page.route("**/api/leaderboard*", (route) => route.fulfill({ json }));
  await click(page, "Previous");
  await see(page, "You are number 312, rated 1688");
  await expect(page.locator("tr[aria-current]")).toHaveText(/^312p312/);
  await expect(page.getByRole("link", { name: "More" }).first()).toBeInViewport();
});

test("a history comes in pages, survives a failed one, and Back keeps the place", async ({ visitor }) => {
  const page = await visitor("/", { before: () => localStorage.setItem("race2048.token", "any") });
  await page.route("**/api/me*", (route) => {
    const before = Number(new URL(route.request().url()).searchParams.get("before") ?? 151);
    const matches = Array.from({ length: 50 }, (_, place) => player(before - place - 1)).map((opponent) => {
      return { id: opponent.id, rules: {}, seat: 0, opponent, winner: 0, reason: "target", elapsed_ms: 1, age_s: 1 };
    });
    route.fulfill({ json: { ratings: [], bests: [], matches, next: before > 51 ? before - 50 : null } });
  });
  await page.goto("/me");
  await expect(page.getByRole("button", { name: "Open a replay file" })).toBeInViewport();
  await page.route("**/api/me*", (route) => route.abort(), { times: 1 });
  await page.getByRole("link", { name: "More" }).last().click();
  await see(page, "The server cannot be reached.");
  await click(page, "Try again");
  const match = page.getByRole("link", { name: /v p60\b/ });
  await match.click();
  await see(page, "No finished match");
  await page.goBack();
  await expect(match).toBeInViewport();
  await page.getByRole("link", { name: "Previous" }).first().click();
  await see(page, "Won v p150");
});
