// What a first visit to a race downloads, and how soon a key changes the board, at 300 ms of round trip with the
// CPU slowed four times, or SLOWDOWN times. `PROGRAMS=../target/release node benches/race.js`

import { chromium } from "@playwright/test";
import { setTimeout as sleep } from "node:timers/promises";
import { Server, launchOptions } from "../tests/rig.js";

const KEYS = 400;
const server = await new Server().start();
const browser = await chromium.launch(launchOptions());
const origin = await server.proxy({ roundTrip: 300 });

async function visitor() {
  const page = await browser.newPage({ viewport: { width: 390, height: 760 } });
  const devtools = await page.context().newCDPSession(page);
  const traffic = { bytes: 0 };
  await devtools.send("Network.enable");
  devtools.on("Network.loadingFinished", ({ encodedDataLength }) => (traffic.bytes += encodedDataLength));
  return { page, devtools, traffic };
}

const { page, devtools, traffic } = await visitor();
const terminal = server.terminal(`host --server ${server.origin} --size ${process.env.SIZE ?? 4} --countdown 0`);
while (!/\/r\/\w{6}/.test(terminal.output())) await sleep(50);
const start = performance.now();
await page.goto(origin + /\/r\/\w{6}/.exec(terminal.output())[0]);
await page.getByRole("button", { name: "Join" }).waitFor();
const loaded = performance.now() - start;
await page.getByRole("button", { name: "Join" }).click();
await page.locator("[data-stage=playing]").waitFor();
console.log(
  `first visit: ${traffic.bytes} bytes (gzip, headers included), invitation shown in ${Math.round(loaded)} ms`,
);
traffic.bytes = 0;
await page.reload();
await page.locator("[data-stage=playing]").waitFor();
console.log(`second visit: ${traffic.bytes} bytes`);

await devtools.send("Emulation.setCPUThrottlingRate", { rate: Number(process.env.SLOWDOWN ?? 4) });
await page.evaluate(() => {
  window.samples = [];
  window.longFrames = [];
  new PerformanceObserver((list) => window.longFrames.push(...list.getEntries())).observe({
    type: "long-animation-frame",
  });
  let before, frameBegan;
  const cells = [...document.querySelector("[role=grid]").querySelectorAll("[role=gridcell]")];
  const board = () => cells.map((cell) => cell.textContent).join();
  const beforeThePage = () => {
    before = board();
    requestAnimationFrame(() => (frameBegan = performance.now()));
  };
  addEventListener("keydown", beforeThePage, { capture: true });
  addEventListener("keydown", (event) => {
    const changed = performance.now() - event.timeStamp;
    if (board() === before) return;
    const channel = new MessageChannel();
    channel.port1.onmessage = () =>
      window.samples.push([changed, performance.now() - event.timeStamp, performance.now() - frameBegan]);
    requestAnimationFrame(() => channel.port2.postMessage(0));
  });
});
for (let key = 0; key < KEYS; key++) {
  await Promise.all([
    page.keyboard.press("asds"[key % 4]),
    sleep(50).then(() => terminal.type("sdwa"[key % 4])),
    sleep(100),
  ]);
  if (key % 20 === 0 && (await page.locator("[data-stage=over]").count())) {
    await sleep(1500);
    terminal.type("r");
    await page.getByRole("button", { name: "rematch" }).click();
    await page.locator("[data-stage=playing]").waitFor();
  }
}
const samples = await page.evaluate(() => window.samples);
for (const [index, name] of ["key to changed board", "key to next frame painted", "that frame's own time"].entries()) {
  const times = samples.map((sample) => sample[index]).sort((a, b) => a - b);
  const at = (share) => times[Math.ceil(times.length * share) - 1].toFixed(1);
  console.log(`${name}: p50 ${at(0.5)} ms, p99 ${at(0.99)} ms, of ${times.length} moves`);
}
console.log(`frames over 50 ms: ${await page.evaluate(() => window.longFrames.length)}`);
await browser.close();
await server.remove();
