import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/rig.js";

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { launchOptions: launchOptions(), actionTimeout: 20_000 },
});
