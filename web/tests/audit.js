import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

/** No serious accessibility fault, and nothing beyond the window: sideways, or in a game downwards too. */
export async function audit(page, name) {
  await page.evaluate(() => Promise.allSettled(document.getAnimations().map((animation) => animation.finished)));
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  expect
    .soft(serious.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0].html} ${nodes[0].failureSummary}`))
    .toEqual([]);
  const beyond = await page.evaluate(() => {
    const isGame = document.documentElement.classList.contains("game");
    const isOutside = ({ left, right, top, bottom }) =>
      left < 0 || right > innerWidth || (isGame && (top < 0 || bottom > innerHeight));
    const parts = [...document.querySelectorAll("main :is([role=grid], button, a, input, p, h1, h2), header > *")];
    return parts.filter((part) => isOutside(part.getBoundingClientRect())).map((part) => part.outerHTML.slice(0, 80));
  });
  expect.soft(beyond, name).toEqual([]);
}
