import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./buildtools/browsers.js";

const python = process.env.PYTHON ?? "python3";

export default defineConfig({
  testDir: "tests/e2e",
  // A folder for each run, so that runs side by side keep their own results.
  outputDir: `test-results/${(process.env.HORNBOOK_TEST_RUN ??= String(process.pid))}`,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only at its second try is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  use: { baseURL: process.env.HORNBOOK_URL, launchOptions: chromiumOptions },
  webServer: {
    // The site must work at any sub-path, so the tests never see it at the root.
    command: `"${python}" build.py serve --port 0 --path /any/where/`,
    wait: { stdout: /Hornbook is at (?<hornbook_url>\S+)/ },
    timeout: 600_000,
  },
});
