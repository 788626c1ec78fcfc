/** What the page says about an answer's error and its reasons. */

import { expect, program, query, test } from "./page.js";

const LAWN = program(
  "rain:0.3.\nhose:0.5.\nwet :- rain.\nwet :- hose.\nx(X):gaussian(X, 0, 1).\ny(Y):gaussian(Y, X, 0.01) :- x(X).",
);

test("an estimate shows its interval and count, and says when not to trust it", async ({
  live,
}) => {
  await live.openAndRun(
    LAWN,
    query("mc_sample(wet, 2000, P)."),
    query("mc_sample((x(X), X > 4), 100, P)."),
  );
  await expect(live.output("q1")).toContainText(/95% interval 0\.6\d* to 0\.\d+, 2,000 samples/);
  await expect(live.output("q1").locator(".warning")).toHaveCount(0);
  await expect(live.output("q2").locator(".warning").first()).toBeVisible();
});

test("a long run shows progress and a live estimate, and Stop keeps it as partial", async ({
  live,
}) => {
  await live.open(LAWN, query("mc_sample(wet, 1000000000, P)."));
  await live.run("q1");
  await expect(live.cell("q1").getByRole("progressbar")).toBeVisible();
  await expect(live.cell("q1")).toContainText(/of 1,000,000,000 samples; 0\.6/);
  await live.button("Stop").click();
  await expect(live.output("q1")).toContainText(/Partial 0\.6.*95% interval/);
  await expect(live.cell("q1").getByRole("progressbar")).toBeHidden();
});

test("Check exactly puts both numbers side by side", async ({ live }) => {
  await live.openAndRun(LAWN, query("mc_sample(wet, 2000, P)."));
  await live.button("Check exactly").click();
  await expect(live.output("q1").locator(".comparison")).toHaveText(/Sampled 0\.6.*Exact 0\.65 /s);
});

test("Why? ranks explanations and clauses, and links to their lines", async ({ live }) => {
  await live.openAndRun(LAWN, query("prob(wet, P)."));
  await live.button("Why?").click();
  const [explanations, clauses] = [0, 1].map((index) =>
    live.output("q1").getByRole("list").nth(index),
  );
  await expect(explanations.getByRole("listitem").first()).toContainText(/0\.5.*hose/);
  await expect(clauses.getByRole("listitem")).toHaveText([/\+0\.7.*hose/, /\+0\.5.*rain/]);
  await clauses.getByRole("button", { name: "p1, line 2" }).click();
  await live.page.keyboard.type("garden_");
  await expect(live.editor("p1")).toContainText("rain:0.3.garden_hose:0.5.wet");
});

test("a ProbLog file shows a table of its queries", async ({ live }) => {
  await live.openFile(
    "coins.pl",
    "0.5::a.\n0.5::b.\nc :- a.\nc :- b.\nevidence(c).\nquery(a).\nquery(c).\n",
  );
  await live.runAll();
  await expect(live.output("p1").locator("td")).toHaveText(["a", /^0\.666/, "c", /^1/]);
});

test("answers in a table keep their intervals and buttons, row by row", async ({ live }) => {
  await live.openAndRun(
    LAWN,
    query("member(G, [rain, hose]), prob(G, P).", 'data-tabled="true"'),
    query("member(G, [rain, hose]), mc_sample(G, 1000, P).", 'data-tabled="true"'),
  );
  const row = live.output("q1").locator("tbody tr").nth(1);
  await row.getByRole("button", { name: "Why?" }).click();
  await expect(row.getByRole("listitem").first()).toContainText(/0\.5.*hose/);
  await expect(live.output("q2").locator("tbody tr")).toHaveText([
    /rain.*interval 0\.[23]/,
    /hose.*interval 0\.[45]/,
  ]);
  const csv = await live.downloadText(() => live.output("q1").getByText("Download CSV").click());
  expect(csv).toBe("\uFEFFG,P\r\nrain,0.3\r\nhose,0.5\r\n");
});

test("several results name their questions, and many fold away but for their doubts", async ({
  live,
}) => {
  await live.openAndRun(
    LAWN,
    query("prob(wet, P), prob(rain, wet, Q)."),
    query("forall(between(1, 6, _), mc_expectation(x(_X), 10, _X, _))."),
  );
  await expect(live.output("q1").locator(".question")).toHaveText(["wet", "rain given wet"]);
  await expect(live.output("q2").locator(".warning:visible")).toHaveCount(1);
  await live.output("q2").getByText("Show 6 results").click();
  await expect(live.output("q2").locator(".question:visible")).toHaveCount(6);
});
