import {
  PHONE,
  WASD,
  click,
  expect,
  host,
  pair,
  press,
  pressInStep,
  recorded,
  see,
  seeBoard,
  started,
  swipe,
  test,
  tiles,
} from "./fixtures.js";

const [opening, after20, after40] = recorded.checkpoints.map((checkpoint) => checkpoint.tiles);
const inputs = (from, to) => recorded.inputs.slice(from, to);

test("two browsers race, a third watches, and they play again", async ({ visitor }) => {
  const { ada, bo, link } = await pair(visitor, { seed: recorded.seed, goal: 64 });
  const cy = await visitor(link);
  await see(cy, "this room is full");
  await expect(cy.getByRole("button", { name: "Join" })).toHaveCount(0);
  await click(cy, "Watch");
  await see(ada, "1 watching");
  await seeBoard(bo, 0, opening);

  await pressInStep(bo, ada, inputs(0, 20), WASD);
  for (const [page, board] of [
    [bo, 0],
    [ada, 1],
    [cy, 1],
  ])
    await seeBoard(page, board, after20);
  const [first, second] = await Promise.all([0, 1].map((board) => cy.getByRole("grid").nth(board).boundingBox()));
  expect(first.width).toBeCloseTo(second.width);

  // The keys go on past the win, with an R and a Q among them.
  await press(bo, inputs(20, 100));
  await bo.keyboard.type("rq");
  await see(bo, "You win!");
  await see(bo, "the seed matches its commitment");
  for (const page of [ada, cy]) {
    await see(page, "bo reached 64 first.");
    await seeBoard(page, 1, await tiles(bo));
  }

  await bo.getByLabel("Your name").fill("<i>Bo</i>");
  await click(bo, "Rematch");
  await see(ada, "bo wants a rematch");
  await click(ada, "Accept rematch");
  await see(cy, "<i>Bo</i>");
  await see(ada, "Series 0–1");
  await started(ada);
  await ada.keyboard.type("r");
  await see(ada, "Resign this match?");
  await ada.keyboard.type("y");
  await see(cy, "Series 0–2");
});

test("opening an invitation takes no seat, and joining needs no name", async ({ visitor }) => {
  const ada = await visitor("/");
  const link = await host(ada);
  const preview = await visitor(link.toLowerCase());
  await see(preview, "ada invites you to a race");
  await see(preview, "The first to make the 2048 tile wins.");
  const bo = await visitor("/");
  const name = await bo.getByLabel("Your name").inputValue();
  expect(name).toMatch(/^[A-Z][a-z]+ [A-Z][a-z]+$/);
  await bo.getByLabel("Link or code").fill(" 000-000 ");
  await click(bo, "Join a race");
  await see(bo, "There is no room 000000");
  await bo.goto(link);
  await bo.getByRole("button", { name: "Join" }).dblclick();
  await see(ada, name);
  await click(preview, "Join");
  await click(preview, "Watch");
  await see(preview, name);
});

test("a browser races the terminal", async ({ visitor, server }) => {
  const ada = await visitor("/");
  const terminal = server.terminal(`join ${await host(ada, { seed: recorded.seed })} --name Terminal`);
  await started(ada);
  await expect.poll(terminal.output).toContain("tied");
  terminal.type([...inputs(0, 20)].map((letter) => WASD[letter]).join(""));
  await seeBoard(ada, 1, after20);
  await click(ada, "Resign");
  await click(ada, "Yes, resign");
  await see(ada, "Terminal wins");
  await expect.poll(terminal.output).toContain("win!");
});

test("a reload resumes the match, and a second tab takes over the one seat", async ({ visitor }) => {
  const { ada, bo, link } = await pair(visitor);
  await pressInStep(ada, bo, inputs(0, 20));
  await seeBoard(bo, 1, after20);
  await ada.reload();
  await seeBoard(ada, 0, after20);

  const tab = await ada.context().newPage();
  await tab.goto(link);
  await click(tab, "Play here");
  await see(ada, "another window");
  await started(tab);
  await pressInStep(tab, bo, inputs(20, 40));
  await seeBoard(bo, 1, after40);
});

test("a race survives the server being killed", async ({ visitor, server }) => {
  const { ada, bo } = await pair(visitor);
  await pressInStep(ada, bo, inputs(0, 16));
  await server.kill();
  await see(ada, "Reconnecting");
  await press(ada, inputs(16, 20));
  await seeBoard(ada, 0, after20);
  await server.start();
  await seeBoard(bo, 1, after20);
  await pressInStep(ada, bo, inputs(20, 40));
  await seeBoard(bo, 1, after40);
});

test("staying connected does not depend on the page's timers", async ({ visitor }) => {
  const { ada, bo } = await pair(visitor);
  await ada.evaluate(() => {
    for (let timer = setTimeout(() => {}); timer > 0; timer--) clearTimeout(timer);
    window.setTimeout = window.requestAnimationFrame = () => 0;
  });
  // Longer than the silence after which the server gives up on a player.
  await expect(bo.getByRole("timer")).toHaveText("0:14", { timeout: 40_000 });
  await expect(bo.getByText("away")).toHaveCount(0);
  await press(bo, inputs(0, 20));
  await seeBoard(ada, 1, after20);
});

for (const secure of [false, true]) {
  test(
    secure ? "it works behind an https proxy" : "it works over plain http on a local network",
    async ({ visitor, server }) => {
      const origin = await server.proxy({ secure });
      const ada = await visitor(origin);
      expect(await ada.evaluate(() => [isSecureContext, "clipboard" in navigator])).toEqual([secure, secure]);
      const link = await host(ada);
      expect(link).toContain(`${origin}/r/`);
      await click(ada, "Copy link");
      await see(ada, "Copied.");
      const bo = await visitor(link);
      await click(bo, "Join");
      await click(bo, "Resign");
      await click(bo, "Yes, resign");
      await see(ada, "the seed matches its commitment");
    },
  );
}

test("a key is on the board before the server hears of it", async ({ visitor, server }) => {
  const { ada } = await pair(visitor, undefined, {}, await server.proxy({ roundTrip: 300 }));
  const [before, after] = await ada.evaluate(() => {
    const sum = () =>
      [...document.querySelector("[role=grid]").querySelectorAll("[role=gridcell]")].reduce(
        (total, cell) => total + Number(cell.textContent),
        0,
      );
    const first = sum();
    for (const code of ["KeyA", "KeyS", "KeyD", "KeyW"]) dispatchEvent(new KeyboardEvent("keydown", { code }));
    return [first, sum()];
  });
  expect(after).toBeGreaterThanOrEqual(before + 6);
});

test("on a phone a swipe is one move and nothing else", async ({ visitor }) => {
  const { ada, bo } = await pair(visitor, undefined, PHONE);
  for (const letter of inputs(0, 20)) await swipe(ada, [0, letter]);
  await seeBoard(bo, 1, after20);
  expect(
    await ada.evaluate(() => [scrollX, scrollY, visualViewport.scale, document.documentElement.scrollHeight]),
  ).toEqual([0, 0, 1, 640]);
});

test("strangers meet in the queue, and the TV finds each match by itself", async ({ visitor }) => {
  const tv = await visitor("/");
  // As from a proxy's error page.
  await tv.route("/api/live", (route) => route.fulfill({ body: "<html>" }), { times: 1 });
  await tv.goto("/tv?transparent");
  await see(tv, "Waiting for the next match");
  expect(await tv.evaluate(() => getComputedStyle(document.documentElement).backgroundColor)).toBe("rgba(0, 0, 0, 0)");
  const [ada, bo] = [await visitor("/"), await visitor("/")];
  for (const preset of ["Classic", "Sprint"]) {
    for (const [page, name] of [
      [ada, "ada"],
      [bo, `bo ${preset}`],
    ]) {
      await page.getByLabel("Your name").fill(name);
      await page.getByRole("region", { name: "Find an opponent" }).getByRole("button", { name: preset }).click();
      await see(page, page === ada ? "Looking for" : "ada");
      if (page === ada) await page.reload().then(() => see(page, "Looking for"));
    }
    await see(tv, `bo ${preset}`);
    await see(await visitor("/"), `ada v bo ${preset}`);
    await click(ada, "Leave");
    await click(ada, "Yes, leave");
    await click(bo, "Leave");
  }
});

test("the TV follows one room", async ({ visitor }) => {
  const ada = await visitor("/");
  const link = await host(ada, { seed: recorded.seed });
  const tv = await visitor(`/tv?room=${link.slice(-6)}`);
  await see(tv, "ada is waiting");
  await click(await visitor(link), "Join");
  await started(ada);
  await press(ada, inputs(0, 20));
  await seeBoard(tv, 0, after20);
  await expect(tv.getByRole("button")).toHaveCount(0);
});

test("the page has a strict policy, and its assets are cached for good", async ({ server, request }) => {
  const page = await request.get(server.origin);
  expect(page.headers()["content-security-policy"]).toMatch(
    /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self';/,
  );
  const assets = [...(await page.text()).matchAll(/(?:href|src)="(.*?)"/g)].map(([, address]) => address);
  expect(assets.length).toBeGreaterThan(3);
  for (const address of assets) {
    const headers = (await request.get(server.origin + address, { headers: { "accept-encoding": "gzip" } })).headers();
    expect([headers["cache-control"], headers["content-encoding"]]).toEqual([
      expect.stringContaining("immutable"),
      "gzip",
    ]);
  }
  const style = await request.get(server.origin + assets.find((address) => address.endsWith(".css")));
  expect(await style.text(), "Safari has this only from 17.5").not.toContain("light-dark(");
});

test("one can practise in the queue, and one key finds the next opponent", async ({ visitor }) => {
  const ada = await visitor("/?queue=sprint");
  await see(ada, "1 online · 1 waiting");
  await ada.keyboard.type("p");
  await see(ada, "Sprint queue");
  await press(ada, "LDRULDRU");
  await click(ada, "Hint");
  await see(ada, "The bot would move");
  const practised = await tiles(ada);

  const bo = await visitor("/?queue=sprint");
  await see(ada, "Race to 1024 · rated");
  await click(bo, "Leave");
  await click(bo, "Yes, leave");
  await see(ada, "Next opponent");
  await ada.keyboard.type("n");
  await see(ada, "Looking for");
  await ada.reload();
  await click(ada, "Practise meanwhile");
  await seeBoard(ada, 0, practised);
  await click(ada, "Back");
  await see(ada, "Looking for");
});

test("keys pressed on a frozen board are not played when the link returns", async ({ visitor, server }) => {
  const { ada, bo } = await pair(visitor, undefined, {}, await server.proxy({}));
  await see(ada, "ping");
  const resume = server.goSilent();
  await press(ada, inputs(0, 4));
  for (const letter of "LDRU".repeat(3)) await ada.keyboard.press(WASD[letter], { delay: 200 });
  await see(ada, "No word from the server");
  const frozen = await tiles(ada);
  await press(ada, inputs(20, 40));
  resume();
  await seeBoard(bo, 1, frozen);
  await expect(ada.getByText("No word from the server").filter({ visible: true })).toHaveCount(0);
  expect(await tiles(ada)).toEqual(frozen);
});

test("trying again keeps the identity that another tab has stored since", async ({ visitor }) => {
  const first = await visitor("/");
  let isReachable = false;
  await first.routeWebSocket("/ws", (socket) => (isReachable ? socket.connectToServer() : socket.close()));
  await first.goto("/?queue=sprint");
  await see(first, "Try again");
  const second = await first.context().newPage();
  await second.goto("/?queue=sprint");
  await see(second, "1 waiting");
  const tokens = () => first.evaluate(() => Object.entries(localStorage).filter(([key]) => key.includes("token")));
  const stored = await tokens();
  expect(stored).toHaveLength(1);
  await second.close();
  isReachable = true;
  await click(first, "Try again");
  await see(first, "1 waiting");
  expect(await tokens()).toEqual(stored);
});
