import { unzipSync } from "fflate";
import { expect, fillStorage, html, markdown, program, query, test } from "./page.js";

test("the last keystroke survives a reload and a closed tab", async ({ app }) => {
  await app.open(program("a."));
  await app.type("p1", " b.");
  await app.page.reload();
  await app.type("p1", " c.");
  await app.page.close();
  await expect((await app.newTab()).editor("p1")).toHaveText("a. b. c.");
});

test("two tabs on one notebook follow each other", async ({ app }) => {
  await app.open(program("a."), query("a."));
  const other = await app.newTab(app.page.url());
  await other.type("p1", " b.");
  await expect(app.editor("p1")).toHaveText("a. b.");
  await app.type("q1", " % c");
  await expect(other.editor("q1")).toHaveText("a. % c");
  await expect(app.library().locator('a[href^="#notebook="]')).toHaveCount(1);
});

test("a full store shows at once, and edits made meanwhile in two tabs are both kept", async ({
  app,
}) => {
  await app.open(program("a."));
  const other = await app.newTab(app.page.url());
  await app.page.evaluate(fillStorage);
  await app.type("p1", " first.");
  await expect(app.alert()).toContainText("storage is full");
  expect(await app.downloadText(() => app.button("Download the file").click())).toContain(
    "a. first.",
  );

  await other.type("p1", " second.");
  await other.saved();
  await app.page.evaluate(() => void window.restoreStorage());
  await app.type("p1", " ");
  await expect(app.alert()).toContainText("Both versions are kept");
  await Promise.all([app.page.reload(), other.page.reload()]);
  await expect(app.editor("p1")).toHaveText("a. first.");
  await expect(other.editor("p1")).toHaveText("a. second.");
});

test("unsaved edits are not left behind without a question, and come back after a reload", async ({
  app,
}) => {
  await app.open(program("a."));
  await app.page.evaluate(fillStorage);
  await app.type("p1", " b.");
  await app.button("New notebook").click();
  await app.button("Stay").click();
  app.page.on("dialog", (dialog) => dialog.accept());
  await app.page.reload();
  await expect(app.editor("p1")).toHaveText("a. b.");
});

test("a blocked store shows at once, and the page still works", async ({ freshApp }) => {
  const app = await freshApp();
  await app.page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Denied", "SecurityError");
    };
  });
  await app.visit();
  await expect(app.alert()).toContainText("storage is blocked");
  await app.open(program("a."));
  await expect(app.editor("p1")).toHaveText("a.");
  await expect(app.alert()).toContainText("storage is blocked");
});

test("notebooks are renamed, deleted with undo, exported together and brought back", async ({
  app,
  freshApp,
}) => {
  await app.open(markdown("# One"));
  await app.open(markdown("# Two"));
  await app.inLibrary("One", "Rename");
  await app.page.keyboard.type("First\n");
  await expect(app.library().getByText("First", { exact: true })).toBeVisible();
  await app.inLibrary("Two", "Delete");
  await expect(app.output("md1")).toHaveText("One");
  await app.button("Undo").click();
  await expect(app.output("md1")).toHaveText("Two");

  const archive = await app.download(() => app.button("Export all").click());
  expect(Object.keys(unzipSync(archive)).sort()).toEqual(["first.swinb", "two.swinb"]);
  const other = await (await freshApp()).visit();
  await other.choose("all.zip", archive);
  await expect(other.library().locator('a[href^="#notebook="]')).toHaveCount(2);
});

test("a file that is opened again makes a new entry only if it differs from the stored one", async ({
  app,
}) => {
  const entries = app.library().locator('a[href^="#notebook="]');
  await app.openFile("model.pl", "a.");
  const first = app.page.url();
  await app.openFile("model.pl", "b.");
  await app.openFile("model.pl", "a.");
  expect(app.page.url()).toBe(first);
  await app.openFile("model.swinb", await app.download(() => app.press("Control+s")));
  await app.choose("all.zip", await app.download(() => app.button("Export all").click()));
  await expect(app.page.getByText("You had 2 already")).toBeVisible();
  await expect(entries).toHaveCount(2);

  await app.type("p1", " c.");
  await app.openFile("model.pl", "a.");
  await expect(app.editor("p1")).toHaveText("a.");
  await expect(entries).toHaveCount(3);
});

const SAVED = `<div class="notebook wide" data-theirs="x" data-hornbook="1" data-seed="7" data-title="A &quot;title&quot;">

<div class="nb-cell program" data-background="true" data-singleline="true" name="rules">

a(X) :- X &lt; 1, X \\== "&amp;lt;&lt;/div&gt;".  

</div>

<div class="nb-cell query" data-chunk="5" data-tabled="true" name="q9">
a(0).
</div>

<div class="nb-cell html" name="htm1">
<div><div>nested</div></div><script>kept()</script>
</div>

<div class="nb-cell markdown" data-kind="python" name="py1">
\`\`\`\`python
print("\`\`\`")

\`\`\`\`
</div>

<div class="nb-cell markdown" data-predicate="row" data-kind="data" name="data1">
\`\`\`csv
a;b
1,5;2
\`\`\`
</div>

</div>
`;

test("a .swinb file comes back byte for byte, also from CRLF and a byte-order mark", async ({
  app,
}) => {
  for (const text of [SAVED, `\uFEFF${SAVED.replaceAll("\n", "\r\n")}`]) {
    await app.openFile("saved.swinb", text);
    expect(await app.downloadText(() => app.menu("Download as .swinb"))).toBe(SAVED);
  }
});

test("markup that would break out of its cell survives a round trip", async ({ app }) => {
  await app.open(html("<p>a</p>"), query("after."));
  await app.output("htm1").dblclick();
  await app.editor("htm1").fill("</div><!-- open");
  await app.openFile("again.swinb", await app.download(() => app.press("Control+s")));
  expect(await app.names()).toEqual(["htm1", "q1"]);
  await app.output("htm1").dblclick();
  await expect(app.editor("htm1")).toHaveText("</div><!-- open");
});

test("a notebook copied from the web, with its entities decoded, keeps its comparisons", async ({
  app,
}) => {
  const cells =
    '<div class="nb-cell markdown"> Title ===== Text </div> <div class="nb-cell program"> a(X,Y) :- X<Y, Y>0. </div>';
  await app.openFile("copied.swinb", `<div class="notebook"> ${cells} </div>`);
  await expect(app.editor("p1")).toHaveText("a(X,Y) :- X<Y, Y>0.");
  await expect(app.output("md1").getByRole("heading")).toHaveText("Title");
});

test("a .pl file opens with its examples as queries, and its download opens as the same notebook", async ({
  app,
}) => {
  await app.openFile(
    "model.pl",
    "a('x. y').\n/** <examples>\n?- a('x. y'),\n   X =.. [f]. % why\n?- a(_)\n*/\n",
  );
  expect(await app.names()).toEqual(["p1", "q1", "md1", "q2"]);
  const saved = await app.downloadText(() => app.menu("Download as .pl"));
  expect(saved).toContain("/** <examples>\n?- a('x. y'),\n   X =.. [f].\n*/");
  const before = await app.downloadText(() => app.press("Control+s"));
  await app.openFile("renamed.pl", saved);
  expect(await app.downloadText(() => app.press("Control+s"))).toBe(before);
});

test("a file that cannot be opened says why, and the open notebook stays", async ({ app }) => {
  await app.open(program("a."));
  for (const [name, content, cause] of [
    ["empty.swinb", "<p>hello</p>", "not a .swinb notebook"],
    ["binary.pl", Buffer.from([1, 0, 0, 2, 255, 0, 0, 0, 3]), "not text"],
    ["later.swinb", '<div class="notebook" data-hornbook="99"></div>', "newer Hornbook"],
    ["half.zip", "PK", "cut off"],
    ["sheet.xlsx", Buffer.from([0x50, 0x4b, 0xff]), ".csv or .tsv"],
  ]) {
    await app.choose(name, content);
    await expect(app.alert()).toContainText(cause);
  }
  await expect(app.editor("p1")).toHaveText("a.");
});

test("the HTML report holds the prose, the code and the outputs", async ({ live, page }) => {
  await live.openAndRun(
    markdown("# Report\n\n$x^2$"),
    program("a:0.25."),
    query("prob(a, P), bar(P, Chart)."),
  );
  await page.setContent(await live.downloadText(() => live.menu("HTML report")));
  await expect(page.getByRole("heading")).toHaveText("Report");
  await expect(page.locator("math")).toBeVisible();
  await expect(page.locator("main")).toContainText(/a:0\.25\..*P = 0\.25/s);
  await expect(page.locator("svg rect").first()).toBeVisible();
  await expect(page.locator("script, button")).toHaveCount(0);
});
