/** Outputs that outlast a visit, and what the first release stored. */

import { readFileSync } from "node:fs";
import { App, expect, holdEngine, program, python, query, test } from "./page.js";

const first = (name) =>
  readFileSync(new URL(`../../fixtures/first-release/${name}`, import.meta.url));

test("a gallery notebook shows its outputs with no engine", async ({ app }) => {
  await expect(app.output("q1")).toContainText("P = 0.546");
  await expect(app.output("q3").locator("svg rect").first()).toBeVisible();
  await expect(app.cell("q1").getByText("Earlier run")).toBeVisible();
  await expect(app.cell("q1")).toHaveAttribute("data-state", "idle");
  await expect(app.page.locator("[data-stale]")).toHaveCount(0);
  await app.type("p1", " ");
  await expect(app.cell("q1").getByText("Stale")).toBeVisible();
});

test("after a reload the outputs are back at once, sanitised, and stale where they were", async ({
  live,
}) => {
  const markup = `type("S", (), {"_repr_html_": lambda s: '<b onclick="a()">bold</b>'})()`;
  await live.openAndRun(
    program("a:0.25.", ""),
    query("prob(a, P)."),
    program("b.", ""),
    query("b, numlist(1, 3000, L)."),
    python(markup),
  );
  await live.type("p1", " ");
  await live.saved();

  const again = new App(await live.page.context().newPage());
  await holdEngine(again.page);
  await again.visit(live.page.url());
  await expect(again.output("q1")).toContainText("P = 0.25");
  await expect(again.page.locator(".cell-status .badge")).toHaveText([
    "Stale",
    "Earlier run",
    "Earlier run",
  ]);
  expect(await again.output("py1").locator(".prose").innerHTML()).toBe("<b>bold</b>");
  await again.button("Show all").click();
  await expect(again.output("q2")).toContainText("Run the cell again");
  await again.page.close();
});

test("kept outputs give way when the text needs their room", async ({ app }) => {
  await app.open(program("a."));
  await app.page.evaluate(() => {
    const { put, clear } = IDBObjectStore.prototype;
    let full = true;
    IDBObjectStore.prototype.clear = function () {
      full &&= this.name !== "outputs";
      return clear.call(this);
    };
    IDBObjectStore.prototype.put = function (...given) {
      if (full) throw new DOMException("No room", "QuotaExceededError");
      return put.apply(this, given);
    };
  });
  await app.type("p1", " b.");
  await app.saved();
  await expect(app.alert()).toHaveCount(0);
  await expect((await app.newTab(app.page.url())).editor("p1")).toHaveText("a. b.");
});

test("the first release's store, draft, file, zip and link open whole", async ({ freshApp }) => {
  const app = await freshApp();
  await app.page.route("**/blank", (route) => route.fulfill({ contentType: "text/html" }));
  await app.page.goto("./blank");
  await app.page.evaluate(
    async ({ version, entries, contents, localStorage: drafts }) => {
      Object.assign(localStorage, drafts);
      const opening = indexedDB.open("hornbook", version);
      opening.onupgradeneeded = () => {
        const lists = opening.result.createObjectStore("entries", { keyPath: "id" });
        const texts = opening.result.createObjectStore("contents");
        for (const entry of entries) lists.put(entry);
        for (const [id, content] of Object.entries(contents)) texts.put(content, id);
      };
      await new Promise((resolve) => (opening.onsuccess = resolve));
      opening.result.close();
    },
    JSON.parse(first("store.json")),
  );
  await app.visit();
  await app.titles().getByText("Second").click();
  await expect(app.output("md1")).toContainText("And a draft.");

  const expectWhole = async () => {
    await expect(app.cell("data1")).toBeVisible();
    expect(await app.download(() => app.press("Control+s"))).toEqual(first("notebook.swinb"));
  };
  await app.titles().getByText("Café < 5").click();
  await expectWhole();
  await app.openFile("notebook.pl", first("notebook.pl"));
  await expect(app.editor("q1")).toHaveText("prob(rain, P).");
  await app.visit(`./${String(first("link.txt")).trim()}`);
  await expectWhole();
  await app.openFile("notebook.swinb", first("notebook.swinb"));
  await expectWhole();
  await app.choose("all.zip", first("all.zip"));
  await expect(app.page.getByText("Added 1 notebook to yours. You had 1 already.")).toBeVisible();
});
