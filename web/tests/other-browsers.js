// Firefox and WebKit as the system has them, behind the same few verbs.
// Puppeteer drives Firefox over WebDriver BiDi. WebKitGTK speaks only classic WebDriver, which Selenium does.

import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import puppeteer from "puppeteer-core";
import { Builder, By, Key, until } from "selenium-webdriver";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { findProgram } from "./rig.js";

const PATIENCE_MS = 20_000;

/** A proxy that leads nowhere. Browsers go round it for loopback, so they reach nothing else. Returns its port. */
async function deadEnd(atEnd) {
  const proxy = net.createServer((socket) => socket.destroy());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  atEnd(() => proxy.close());
  return proxy.address().port;
}

/** @param {(close: () => unknown) => void} atEnd Takes what must be done once the test is over. */
async function startFirefox(atEnd) {
  const port = await deadEnd(atEnd);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? findProgram("firefox-esr", "firefox"),
    defaultViewport: { width: 1280, height: 800 },
    extraPrefsFirefox: {
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": port,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": port,
      "network.proxy.allow_bypass": false,
      "network.proxy.failover_direct": false,
      "network.dns.disabled": true,
    },
  });
  atEnd(() => browser.close());
  const page = await browser.newPage();
  return {
    open: (address) => page.goto(address),
    evaluate: (script, argument) => page.evaluate(script, argument),
    click: (xpath) => page.locator(`xpath/${xpath}`).setTimeout(PATIENCE_MS).click(),
    async press(keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    screenshot: () => page.screenshot(),
  };
}

async function startWebKit(atEnd) {
  const proxy = `127.0.0.1:${await deadEnd(atEnd)}`;
  const screen = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]);
  atEnd(() => screen.kill());
  const [display] = await once(screen.stdout, "data");
  const port = await findFreePort("127.0.0.1");
  const service = new DriverService(findProgram("WebKitWebDriver"), {
    loopback: true,
    port,
    args: [`--port=${port}`],
    env: { ...process.env, DISPLAY: `:${Number(display)}`, WEBKIT_DISABLE_COMPOSITING_MODE: "1" },
  });
  atEnd(() => service.kill());
  const driver = await new Builder()
    .disableEnvironmentOverrides()
    .usingServer(await service.start())
    .withCapabilities({
      browserName: "MiniBrowser",
      proxy: { proxyType: "manual", httpProxy: proxy, sslProxy: proxy, noProxy: ["127.0.0.1"] },
    })
    .build();
  atEnd(() => driver.quit());
  const keyFor = (name) => (name.startsWith("Arrow") ? Key[name.slice("Arrow".length).toUpperCase()] : name);
  return {
    open: (address) => driver.get(address),
    evaluate: (script, argument) => driver.executeScript(script, argument),
    click: (xpath) => driver.wait(until.elementLocated(By.xpath(xpath)), PATIENCE_MS).click(),
    press: (keys) =>
      driver
        .actions()
        .sendKeys(...keys.map(keyFor))
        .perform(),
    async screenshot() {
      // The driver waits for the next paint, which on a still page never comes.
      await driver.executeScript(() => void document.body.animate({ opacity: [1, 0.99] }, 3000));
      return Buffer.from(await driver.takeScreenshot(), "base64");
    },
  };
}

export const OTHER_BROWSERS = { Firefox: startFirefox, WebKit: startWebKit };
