// Opening, seeking in and analysing a replay of about 20,000 moves on 6 x 6, with the page's CPU slowed four times,
// or SLOWDOWN times. `PROGRAMS=../target/release node benches/replay.js`

import { chromium } from "@playwright/test";
import { Server, launchOptions } from "../tests/rig.js";

process.env.RACE2048_UNLIMITED = "true";
const server = await new Server().start();
const browser = await chromium.launch(launchOptions());
const page = await browser.newPage({ viewport: { width: 390, height: 760 } });

await page.goto(server.origin);
const { id, moves } = await page.evaluate(async () => {
  async function player(name) {
    const socket = new WebSocket(`ws://${location.host}/ws`);
    await new Promise((opened) => (socket.onopen = opened));
    const send = (message) => socket.send(JSON.stringify(message));
    const until = (wanted) =>
      new Promise((found) => (socket.onmessage = ({ data }) => wanted(JSON.parse(data)) && found(JSON.parse(data))));
    const ask = (message, answer) => (send(message), until(({ type }) => type === answer));
    await ask({ type: "hello", protocol: 1, name }, "welcome");
    return { send, until, ask };
  }
  const seats = [await player("ada"), await player("bo")];
  const { code } = await seats[0].ask({ type: "create", rules: { mode: "score", size: 6, countdown_s: 0 } }, "room");
  const { id } = await seats[1].ask({ type: "join", code }, "match");
  for (const [seat, { send, until }] of seats.entries()) {
    const dirs = seat ? ["left", "down", "right", "up"] : ["right", "down", "left", "up"];
    for (let seq = 1; seq <= 10_000; seq++) send({ type: "move", seq, dir: dirs[seq % 4] });
    await until(({ boards }) => boards?.[seat].seq === 10_000);
  }
  const { boards } = await seats[0].ask({ type: "resign" }, "over");
  return { id, moves: boards[0].moves + boards[1].moves };
});

const devtools = await page.context().newCDPSession(page);
await devtools.send("Emulation.setCPUThrottlingRate", { rate: Number(process.env.SLOWDOWN ?? 4) });
async function timed(what, work) {
  const start = performance.now();
  await work();
  console.log(`${what}: ${Math.round(performance.now() - start)} ms`);
}

await timed(`opening ${moves} moves`, async () => {
  await page.goto(`${server.origin}/m/${id}`);
  await page.waitForSelector("input[type=range]");
});
const seeks = await page.evaluate(async () => {
  const [slider, times] = [document.querySelector("input[type=range]"), []];
  for (let seek = 1; seek <= 200; seek++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    slider.value = ((seek * 0.382) % 1) * slider.max;
    slider.dispatchEvent(new Event("input"));
    await new Promise((painted) => setTimeout(painted));
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b);
});
console.log(`a seek and its paint: p50 ${seeks[99].toFixed(1)} ms, p99 ${seeks[197].toFixed(1)} ms`);
await timed("analysing", async () => {
  await page.getByRole("button", { name: "Analyse" }).click();
  await page.locator(".alert", { hasText: /prefers|no costly/ }).waitFor({ timeout: 120_000 });
});
await browser.close();
await server.remove();
