import { readdirSync } from "node:fs";
import { App, expect, test } from "./page.js";

const EXAMPLES = readdirSync(new URL("../../../examples", import.meta.url))
  .filter((file) => file.endsWith(".swinb"))
  .map((file) => file.replace(".swinb", ""));

test("a first visit opens the welcome notebook beside the whole gallery", async ({ app }) => {
  await expect(app.page.getByRole("heading", { level: 1 })).toContainText("Welcome");
  await expect(app.library().locator('a[href^="#example="]')).toHaveCount(EXAMPLES.length);
});

test("a gallery notebook stays as published, and editing makes a copy", async ({ app }) => {
  const published = await app.editor("q1").textContent();
  await app.type("q1", " % mine");
  await app.saved();
  await app.library().locator('a[href="#example=welcome"]').click();
  await expect(app.editor("q1")).toHaveText(published);
  await app.library().locator('a[href^="#notebook="]').click();
  await expect(app.editor("q1")).toContainText("% mine");
});

test("every gallery notebook comes with outputs that need no engine, none of them stale", async ({
  app,
}) => {
  for (const name of EXAMPLES) {
    const link = app.library().locator(`a[href="#example=${name}"]`);
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "page");
    await expect(app.page.getByText("Earlier run").first(), name).toBeAttached();
    await expect(app.page.locator(".picture:empty")).toHaveCount(0);
    const faults = app.page.locator("[data-stale], .output .error");
    expect.soft(await faults.allTextContents(), name).toEqual([]);
  }
});

test("offline, the manual opens and every gallery notebook runs without an error", async ({
  browser,
  baseURL,
}) => {
  test.slow();
  const context = await browser.newContext({ baseURL });
  const app = await new App(await context.newPage()).visit();
  await app.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  await context.setOffline(true);
  await app.page.reload();
  await app.button("Manual").click();
  await app.page.getByRole("searchbox").fill("prob/2");
  await expect(app.page.locator(".signature").first()).toContainText("prob(");
  await app.button("Close").click();
  for (const name of EXAMPLES) {
    await test.step(name, async () => {
      const link = app.library().locator(`a[href="#example=${name}"]`);
      await link.click();
      await expect(link).toHaveAttribute("aria-current", "page");
      await app.runAll();
      expect
        .soft(await app.page.locator(".output :is(.error, .false)").allTextContents(), name)
        .toEqual([]);
      await expect(app.page.locator(".output .answer").first()).toBeVisible();
    });
  }
  await context.close();
});
