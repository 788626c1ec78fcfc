/** A cell that is running, and the ways in which its answers leave the page. */

import { expect, program, query, test } from "./page.js";

const ENDLESS = [program("a:0.3."), query("mc_sample(a, 100000000000, P)."), query("X = 1.")];

test("Run on a running cell hides nothing, and Stop still keeps the estimate", async ({ live }) => {
  await live.open(...ENDLESS);
  await live.run("q1");
  await expect(live.cell("q1").getByRole("progressbar")).toBeVisible();
  await live.run("q1");
  await live.type("q1", " ");
  await live.run("q1");
  await expect(live.cell("q1").locator(".cell-status")).toContainText("Running");
  await expect(live.cell("q1").getByRole("progressbar")).toBeVisible();
  await live.button("Stop").click();
  await expect(live.output("q1")).toContainText(/Partial 0\.[23]/);
  await expect(live.cell("q1")).toHaveAttribute("data-state", "done");
});

test("deleting a running cell stops it, and those that wait go on", async ({ live }) => {
  await live.open(...ENDLESS);
  await live.button("Run all").click();
  await expect(live.cell("q1").getByRole("progressbar")).toBeVisible();
  await live.editor("q1").click();
  await live.button("Delete cell").click();
  await expect(live.output("q2")).toHaveText("X = 1");
});

test("a table follows its new rows, keeps its buttons after Stop, and a report says there are more", async ({
  live,
}) => {
  const goal = "( between(1, 31, N) ; true ; writeln(stuck), repeat, fail ).";
  await live.openAndRun(query(goal, 'data-tabled="true" data-chunk="30"'));
  const rows = live.output("q1").locator("tbody tr");
  await rows.last().scrollIntoViewIfNeeded();
  await live.button("Next answer").click();
  await expect(rows.nth(30)).toBeInViewport();
  await live.button("Next 10 answers").click();
  await expect(live.output("q1")).toContainText("stuck");
  await live.button("Stop").click();
  await expect(rows).toHaveCount(32);
  await expect(live.button("Next answer")).toBeVisible();
  expect(await live.downloadText(() => live.menu("HTML report"))).toContain(
    "may have more answers",
  );
});
