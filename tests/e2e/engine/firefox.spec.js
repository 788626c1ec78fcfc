/** Playwright drives only its own build of Firefox, so the installed one goes through Puppeteer. */

import { writeFile } from "node:fs/promises";
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { findOnPath } from "../../../buildtools/browsers.js";
import { program, python, query, swinb } from "../page/page.js";

const executablePath = process.env.FIREFOX || findOnPath("firefox-esr", "firefox");

const NOTEBOOK = swinb(
  program("heads : 0.25."),
  query("prob(heads, P), mc_sample(heads, 1000, _)."),
  query("numlist(1, 300000, _L), length(_L, N)."),
  query('X = dot("digraph { first -> second }").'),
  python("import asyncio, js\nawait asyncio.sleep(0)\nkept = 'origin ' + js.origin"),
  python("print('started', flush=True)\nwhile True: pass"),
  python("print(kept)"),
);

test("in Firefox, a notebook runs, draws and stops", async ({ baseURL }, testInfo) => {
  test.skip(!executablePath, "Firefox is not on PATH or in $FIREFOX");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  try {
    const page = await browser.newPage();
    const press = (name, within = "") => page.locator(`${within} ::-p-aria(${name})`).click();
    const output = (name) => {
      const selector = `[data-name=${name}] .output`;
      return expect.poll(() => page.$$eval(selector, (found) => found[0]?.textContent ?? ""));
    };
    await page.goto(`${baseURL}#new`);
    await page.waitForSelector(".cm-content");
    const file = testInfo.outputPath("smoke.swinb");
    await writeFile(file, NOTEBOOK);
    await (await page.$("input[type=file]")).uploadFile(file);
    await page.waitForSelector("[data-name=py3]");
    await page.waitForSelector("html[data-kernel=ready]", { timeout: 60_000 });
    await press("Run all");
    await output("q1").toContain("P = 0.25");
    await output("q2").toContain("N = 300000");
    await page.waitForSelector("[data-name=q3] .output svg text");
    await output("py2").toContain("started");
    await press("Stop");
    await output("py2").toContain("Stopped");
    await press("Run cell", "[data-name=py3]");
    await output("py3").toContain("origin null");
  } finally {
    await browser.close();
  }
});
