/** Deleting, and getting work out of the browser and back in. */

import { writeFile } from "node:fs/promises";
import { unzipSync, zipSync } from "fflate";
import { data, expect, fillStorage, markdown, program, query, swinb, test } from "./page.js";

test("a notebook deleted in one tab and edited in another keeps that edit", async ({ app }) => {
  await app.open(markdown("# Both"), program("a."));
  const other = await app.newTab(app.page.url());
  await other.page.getByLabel("Notebook title").focus();
  await app.page.getByLabel("Notebook title").fill("Renamed");
  await expect(other.page.getByLabel("Notebook title")).toHaveValue("Renamed");

  await app.inLibrary("Renamed", "Delete");
  await expect(other.page.locator(".saved")).toHaveText("In the bin");
  await other.type("p1", " b.");
  await other.saved();
  await app.button("Undo").click();
  await expect(app.editor("p1")).toHaveText("a. b.");
  await expect(app.titles()).toHaveText(["Renamed"]);
});

test("deleted cells and notebooks wait in the bin, through other notebooks and reloads", async ({
  app,
}) => {
  await app.open(markdown("# Cells"), ...["a.", "b.", "c.", "d.", "e."].map((text) => query(text)));
  await app.editor("q1").click();
  await app.button("Delete cell").dblclick();
  expect(await app.names()).toEqual(["md1", "q2", "q3", "q4", "q5"]);
  await app.press("d", "d", "d", "d", "d", "d");
  await app.open(markdown("# Other"));
  await app.button("Undo").last().click();
  await expect(app.editor("q4")).toHaveText("d.");
  await app.inLibrary("Other", "Delete");
  await expect(app.titles()).toHaveText(["Cells"]);

  await app.page.reload();
  for (const name of ["q1", "q3"]) {
    await app.button("Bin").click();
    await app.button(`Restore Query cell ${name}`).click();
    await expect(app.cell(name)).toBeFocused();
  }
  expect(await app.names()).toEqual(["md1", "q1", "q3", "q4", "q5"]);
  await app.button("Bin").click();
  await app.button("Restore Other").click();
  await expect(app.output("md1")).toHaveText("Other");
  await app.button("Bin").click();
  await app.button("Empty the bin…").click();
  await app.button("Erase").click();
  await app.menu("Bin");
  await expect(app.page.getByRole("dialog")).toContainText("It is empty");
  await expect(app.titles()).toHaveCount(2);
});

test("a store that is too full for the bin still lets a notebook be erased", async ({ app }) => {
  await app.open(markdown("# Large"));
  await app.page.evaluate(fillStorage);
  await app.inLibrary("Large", "Delete");
  await app.button("Cancel").click();
  await app.inLibrary("Large", "Delete");
  await app.button("Erase").click();
  await expect(app.titles()).toHaveCount(0);
  await expect(app.output("md1")).toContainText("Welcome");
});

test("keys go on working after the only cell is cut, and after Move is pressed", async ({
  app,
}) => {
  await app.open(query("a."));
  await app.editor("q1").click();
  await app.press("Escape", "x", "v", "b");
  await app.button("Move up").click();
  await app.press("m");
  expect(await app.names()).toEqual(["md1", "q2"]);
});

test("Export all has unsaved edits and copies, and comes back with its names and order", async ({
  app,
  freshApp,
}) => {
  await app.open(markdown("# One"));
  await expect(app.page.getByText("may clear your notebooks")).toBeVisible();
  await app.inLibrary("One", "Duplicate");
  await expect(app.titles()).toHaveCount(2);
  await app.inLibrary("One", "Duplicate");
  await expect(app.titles()).toHaveCount(3);
  await app.button("New notebook").click();
  await app.type("p1", "a.");
  await app.saved();
  await app.page.evaluate(fillStorage);
  await app.type("p1", " unsaved.");
  const members = unzipSync(await app.download(() => app.button("Export all").click()));

  const other = await (await freshApp()).visit();
  const file = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await other.page
    .locator("input[type=file]")
    .setInputFiles([
      file("first.swinb", "no notebook"),
      file("all.zip", zipSync({ ...members, "bad.swinb": Buffer.from("no notebook") })),
    ]);
  await expect(other.alert()).toContainText(/first\.swinb cannot.*bad\.swinb in all\.zip cannot/s);
  const titles = ["Untitled notebook", "One (copy 2)", "One (copy)", "One"];
  await expect(other.titles()).toHaveText(titles);
  await other.titles().first().click();
  await expect(other.editor("p1")).toHaveText("a. unsaved.");
});

test("a saved notebook opens again, though it is larger than a stranger's may be", async ({
  app,
}) => {
  const table = `x\n${`${"7".repeat(999)}\n`.repeat(11_000)}`;
  const text = swinb(data("a", table), data("b", table)).replace(">", ' data-hornbook="1">');
  const path = test.info().outputPath("large.swinb");
  await writeFile(path, text);
  await app.page.locator("input[type=file]").setInputFiles(path);
  await expect(app.cell("data2")).toBeVisible();
});

test("a .pl download says where it would differ, and has the data's facts", async ({ live }) => {
  const asked = query("prob(a, P).");
  await live.open(program("a:0.5.", ""), asked, program("a:0.9.", ""), asked, data("row", "x\n1"));
  await live.menu("Download as .pl");
  await expect(live.page.getByRole("dialog")).toContainText("q1, q2");
  const text = await live.downloadText(() => live.button("Download").click());
  expect(text).toMatch(/^row\(1\)\.$/m);
  await live.openFile("again.pl", text);
  await live.runAll();
  expect([await live.number("q1", "P"), await live.number("q2", "P")]).toEqual([0.5, 0.9]);
});

test("a spreadsheet's own encodings give the same text", async ({ app }) => {
  const text = "café\t€\n1\t2\n";
  const utf16 = Buffer.from(`\uFEFF${text}`, "utf16le");
  const western = Buffer.from(text.replace("€", "\x80"), "latin1");
  await app.open(query("a."));
  for (const [index, bytes] of [utf16, Buffer.from(utf16).swap16(), western].entries()) {
    await app.choose("table.txt", bytes);
    await expect(app.cell(`data${index + 1}`)).toBeVisible();
  }
  expect((await app.downloadText(() => app.press("Control+s"))).split(text)).toHaveLength(4);
});
