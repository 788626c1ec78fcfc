/** The manual, and help in the editors. Only the last test has an engine. */

import { expect, program, python, query, test } from "./page.js";

/** Hovers over the first place where a cell has this word. */
async function hover(app, name, word) {
  await app.page.mouse.move(0, 0);
  await expect(app.page.locator(".help")).toHaveCount(0);
  const { x, y } = await app.middleOf(name, word);
  await app.page.mouse.move(x, y, { steps: 2 });
  return app.page.locator(".help").first();
}

test("the manual opens over the notebook, follows its links, and is searched", async ({ app }) => {
  await app.button("Manual").click();
  const manual = app.page.getByRole("dialog");
  await expect(manual.getByRole("heading", { level: 1 })).toHaveText("The notebook");
  await app.page.keyboard.type("mcmc");
  await expect(manual.locator(".signature").first()).toContainText(/^(mc_|posterior)/);
  await manual.getByRole("searchbox").fill("stored formats");
  await manual.locator(".passage a").first().click();
  await expect(manual.getByRole("heading", { name: "Stored formats" })).toBeInViewport();
  await app.expectAccessible();
  await app.press("Escape");
  await app.page.evaluate(() => (location.hash = "manual=hosting#the-sandbox"));
  await expect(manual.getByRole("heading", { name: "The sandbox" })).toBeInViewport();
  await expect(app.page).toHaveURL(/#example=welcome/);
});

test("hover and completion know distributions, options and Python's names", async ({ app }) => {
  await app.open(
    program("x(X):beta(X, 2, 5)."),
    query("mc_mh_sample(a, b, 10, P, [mix(5)])."),
    query("parameters([N: between(1, 5)])."),
    python("prolog.facts('a', [1])\nChart().line([], [])"),
  );
  await expect(await hover(app, "p1", "beta")).toContainText(/beta\(.*distribution/is);
  await expect(await hover(app, "q1", "mix")).toContainText(/mix\(.*option/is);
  await expect(await hover(app, "py1", "facts")).toContainText("prolog.facts(");
  await expect(await hover(app, "q2", "between")).toContainText("A slider");
  await expect(await hover(app, "py1", "line")).toContainText("Add a line");
  await app.type("p1", "\ny(Y):gaus");
  await expect(app.page.getByRole("option", { name: /^gaussian/ }).first()).toBeVisible();
  await app.type("py1", "\nprolog.qu");
  await expect(app.page.getByRole("option", { name: /^query/ })).toBeVisible();
  await app.page.keyboard.type("ery('a').to_");
  await expect(app.page.getByRole("option", { name: "to_pandas" })).toBeVisible();
});

test("Enter takes a completion only if it was asked for or chosen", async ({ app }) => {
  await app.open(program("rainy."), query(""));
  const offered = async () => {
    await expect(app.page.getByRole("option", { name: /^rainy/ })).toBeVisible();
    // The editor ignores keys for a moment after the list appears.
    await app.page.waitForTimeout(100);
  };
  await app.editor("q1").click();
  for (const keys of [["Enter"], ["Tab", "Enter"], ["ArrowDown", "Enter", "Enter"]]) {
    await app.page.keyboard.type("rain");
    await offered();
    await app.press(...keys);
  }
  await app.page.keyboard.type("rain");
  await app.press("Control+Space");
  await expect(app.page.getByRole("option", { selected: true, name: /^rainy/ })).toBeVisible();
  await offered();
  await app.press("Enter");
  await expect(app.cell("q1").locator(".cm-line")).toHaveText(["rain", "rainy", "rainy", "rainy"]);
});

test("help works while a query runs", async ({ live }) => {
  await live.open(program("own(A, B) :- A = B."), query("own(X, X), repeat, fail."));
  await live.run("q1");
  await expect(await hover(live, "q1", "own")).toContainText("own(A, B)");
  await live.type("q1", " atom_len");
  await expect(live.page.getByRole("option", { name: "atom_length/2" })).toBeVisible();
  await expect(live.cell("q1")).toHaveAttribute("data-state", "running");
  await live.button("Stop").click();
});
