import { data, expect, markdown, program, query, test } from "./page.js";

test("cells are added, moved, retyped and deleted by keyboard, and each step can be undone", async ({
  app,
}) => {
  await app.open(program("a."), query("a."));
  await app.editor("q1").click();
  await app.press("Escape", "b", "m", "Enter");
  await app.page.keyboard.type("# Added");
  await app.press("Control+Enter");
  await expect(app.output("md1").getByRole("heading")).toHaveText("Added");
  await app.press("Control+Shift+ArrowUp");
  expect(await app.names()).toEqual(["p1", "md1", "q1"]);
  await app.press("k", "d", "d");
  expect(await app.names()).toEqual(["md1", "q1"]);
  await app.press("z");
  await expect(app.editor("p1")).toHaveText("a.");
  await app.press("z", "z");
  expect(await app.names()).toEqual(["p1", "q1", "q2"]);
  await app.press("z", "Shift+Z");
  await expect(app.editor("q2")).toHaveText("# Added");
  await app.press("c", "v");
  await expect(app.editor("q3")).toHaveText("# Added");
});

test("a new notebook is written by typing a program, Shift+Enter and a query", async ({ app }) => {
  await app.button("New notebook").click();
  await expect(app.editor("p1")).toBeFocused();
  await app.page.keyboard.type("a:0.5.");
  await app.press("Shift+Enter");
  await app.page.keyboard.type("prob(a, P).");
  expect(await app.names()).toEqual(["p1", "q1"]);
  await expect(app.editor("q1")).toHaveText("prob(a, P).");
});

test("Tab passes through editors, and indents in one that is being edited", async ({ app }) => {
  await app.open(program("a."), query("a."));
  await app.button("Draw").focus();
  await app.press("Tab");
  await expect(app.editor("p1")).toBeFocused();
  await app.press("Shift+Tab", "Tab", "Tab");
  await expect(app.cell("q1").getByRole("button", { name: "Run cell" })).toBeFocused();
  await app.press("Escape", "k", "Enter", "Tab");
  expect(await app.editor("p1").textContent()).toBe("    a.");
});

test("cells are added, moved, retyped and deleted with the mouse too", async ({ app }) => {
  await app.open(program("a."), query("a."));
  await app.button("Add a Python cell").click();
  await expect(app.editor("py1")).toBeFocused();
  await app.button("Move up").click();
  await app.button("More for this cell").click();
  await app.page.getByRole("menuitem", { name: "Change to Program" }).click();
  expect(await app.names()).toEqual(["p1", "p2", "q1"]);
  await app.button("Delete cell").click();
  await app.button("Add a Text cell").click();
  await app.button("Undo").click();
  await expect.poll(app.names).toEqual(["p1", "p2", "q1", "md1"]);
});

test("highlighting knows each probabilistic notation", async ({ app }) => {
  await app.open(
    program(
      "0.3::a.\nb:0.4 ; c:0.6 :- a.\nd(X):gaussian(X, 0, 1).\ne ~ poisson(2) := true.\nf :- lists:g. % 0.5::h",
    ),
  );
  const marked = await app.cell("p1").locator(".tok-chance").allTextContents();
  expect(marked.join("")).toBe("0.3:::0.4:0.6:gaussian~poisson");
  await expect(app.cell("p1").locator(".tok-head")).toHaveText(["a", "b", "c", "d", "e", "f"]);
});

test("a program shows its scope, and a query the cells that it sees", async ({ app }) => {
  await app.open(program("a.", ""), program("b.", ""), query("b."), program("c."));
  await expect(app.cell("p1").getByLabel("Scope")).toHaveValue("local");
  await app.cell("q1").getByRole("button", { name: "Sees" }).click();
  await expect(app.page.getByRole("menuitem")).toHaveText([/p2/, /p3/]);
  await app.press("Escape");
  await app.cell("p1").getByLabel("Scope").selectOption("Seen by every query");
  await app.cell("q1").getByRole("button", { name: "Sees" }).click();
  await expect(app.page.getByRole("menuitem")).toHaveText([/p1/, /p2/, /p3/]);
});

test("a notebook of 300 cells can be edited at its far end", async ({ app }) => {
  await app.open(...Array.from({ length: 300 }, (_, index) => query(`X = ${index}.`)));
  await app.cell("q300").scrollIntoViewIfNeeded();
  await app.type("q300", " % last");
  await expect(app.editor("q300")).toHaveText("X = 299. % last");
});

test("completion, hover help and underlines come from the engine as one types", async ({
  live,
}) => {
  await live.openAndRun(program("atom_lover(ann)."), query(""));
  await live.type("q1", "atom_l");
  await expect(live.page.getByRole("option", { name: /^atom_l/ })).toHaveText([
    "atom_lover/1",
    "atom_length/2",
  ]);
  await live.page.keyboard.type("ength(a, N)");
  await live.editor("q1").hover({ position: { x: 30, y: 10 } });
  await expect(live.page.locator(".help")).toContainText("atom_length(+");
  await live.type("p1", "\nbad :- , .");
  await expect(live.cell("p1").locator(".cm-lintRange-error")).toHaveCount(1);

  await live.menu("Predicates");
  await expect(live.page.getByRole("dialog").locator("input")).toBeFocused();
  await live.page.keyboard.type("mc_sample/3");
  await expect(live.page.getByRole("dialog").locator(".signature").first()).toContainText(
    "mc_sample(",
  );
  await live.button("Close").click();
});

test("an answer is stale while something that it depends on differs", async ({ live }) => {
  await live.openAndRun(program("a(1).", ""), query("a(X)."), program("b(1).", ""), query("b(X)."));
  await live.type("p1", " ");
  await expect(live.cell("q1").getByText("Stale")).toBeVisible();
  await expect(live.cell("q2").getByText("Stale")).toBeHidden();
  await live.press("Backspace");
  await expect(live.cell("q1").getByText("Stale")).toBeHidden();
  await live.button("New seed").click();
  await expect(live.cell("q2").getByText("Stale")).toBeVisible();
  await live.editor("q2").click();
  await live.press("Shift+Enter");
  await expect(live.cell("q2").getByText("Stale")).toBeHidden();
});

test("more answers come on demand, as a table too, which downloads as CSV", async ({ live }) => {
  await live.openAndRun(query("between(1, 4, N), M is N * N.", 'data-chunk="2"'));
  await expect(live.output("q1").locator(".answer")).toHaveCount(2);
  await live.button("Next answer").click();
  await expect(live.output("q1").locator(".answer")).toHaveCount(3);
  await live.button("Table").click();
  await live.button("Next 10 answers").click();
  await expect(live.output("q1").locator("tbody tr")).toHaveCount(4);
  await expect(live.button("Next answer")).toBeHidden();
  const csv = await live.downloadText(() => live.button("Download CSV").click());
  expect(csv).toBe("\uFEFFN,M\r\n1,1\r\n2,4\r\n3,9\r\n4,16\r\n");
});

test("long output is cut, and the rest can be shown or downloaded", async ({ live }) => {
  await live.openAndRun(
    query("forall(between(1, 30000, _N), writeln(_N))."),
    query("numlist(1, 30000, L)."),
  );
  await expect(live.output("q1")).not.toContainText("29999");
  const whole = await live.downloadText(() => live.output("q1").getByText("Download text").click());
  expect(whole).toBe(Array.from({ length: 30000 }, (_, index) => `${index + 1}\n`).join(""));
  await expect(live.output("q2")).not.toContainText("29999");
  await expect(live.output("q1")).toContainText("there are 168,894 characters");
  await expect(live.output("q2")).toContainText(/there are about [\d,]+ characters/);
  await live.output("q2").getByText("Show all").click();
  await expect(live.output("q2")).toContainText("29999");
});

test("axe finds no serious violation, light and wide or dark and narrow", async ({ live }) => {
  await live.openAndRun(
    markdown("# Title\n\nA [link](https://example.org) and $x^2$."),
    program(":- use_rendering(graphviz).\na:0.3.\nb(X) :- a. % singleton"),
    data("row", "x,y\n1,2"),
    query("prob(a, P), bar(P, Chart)."),
    query("mc_sample(a, 10, P)."),
    query("X = digraph([a->b]) ; true."),
    query("missing."),
  );
  await live.editor("q1").click();
  const size = live.page.viewportSize();
  for (const [colorScheme, viewport] of [
    ["dark", { width: 375, height: 700 }],
    ["light", size],
  ]) {
    await live.page.emulateMedia({ colorScheme });
    await live.page.setViewportSize(viewport);
    await live.expectAccessible();
    await live.cell("q1").getByRole("button", { name: "Run cell" }).click({ trial: true });
    expect(
      await live.page.evaluate(() => document.documentElement.scrollWidth),
    ).toBeLessThanOrEqual(viewport.width);
  }
});
