// What every screen must pass. `SCREENSHOTS=folder` keeps a picture of each.

import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { layoutFaults } from "./layout.js";

/** In the browser: resolves once the page has been drawn at its present size, and nothing on it moves. */
export async function drawn() {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
}

/** Nothing is clipped, overlaps or is too small. A game shows everything at once, unless it `mayScroll`. */
export async function auditLayout(page, name, { mayScroll = false } = {}) {
  await page.evaluate(drawn);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  expect.soft(await page.evaluate(layoutFaults, mayScroll), name).toEqual([]);
}

/** The same, and no serious accessibility fault. */
export async function audit(page, name, options) {
  await auditLayout(page, name, options);
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  expect
    .soft(serious.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0].html} ${nodes[0].failureSummary}`))
    .toEqual([]);
}
