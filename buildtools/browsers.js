/** Finds the browsers that tests and benchmarks drive. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** @param {string[]} names */
export function findOnPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The shell is the same browser without its windows, which cost more than most tests do. */
const CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser"];

/** Playwright's launch options. With no path, it uses its own Chromium. */
export const chromiumOptions = {
  executablePath: process.env.CHROMIUM || findOnPath(...CHROMIUMS),
  args: ["--disable-quic", "--disable-gpu"],
};
