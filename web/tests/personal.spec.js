import { readFileSync } from "node:fs";
import { click, expect, finishedMatch, see, test } from "./fixtures.js";

test("a player downloads their data, and erases it after a question", async ({ visitor }) => {
  const { ada, bo } = await finishedMatch(visitor);
  await bo.goto("/me");
  const [file] = await Promise.all([bo.waitForEvent("download"), click(bo, "Download my data")]);
  expect(JSON.parse(readFileSync(await file.path()))).toMatchObject({ past_names: ["bo"], matches: [{ winner: 1 }] });

  await click(bo, "Erase me");
  await bo.keyboard.press("Enter");
  await bo.reload();
  await see(bo, "Won v ada");
  await click(bo, "Erase me");
  await click(bo, "Yes, erase me");
  await see(bo, "You are erased");
  await see(ada, "Former player wins");
  expect(await bo.context().cookies()).toEqual([]);
  await bo.goto("/me");
  await see(bo, "No finished match yet");
  await expect(bo.getByLabel("Your name")).not.toHaveValue("bo");
});

test("a stored name that is now refused does not keep its player out", async ({ visitor }) => {
  const page = await visitor("/", { before: () => (localStorage["race2048.name"] ??= "ada (you)") });
  await expect(page.getByLabel("Your name")).toHaveValue("ada (you)");
  await click(page, "Race a bot");
  await see(page, "looks like a label");
  await see(page, "Resign");
});
