import AxeBuilder from "@axe-core/playwright";
import { expect, program, query, test } from "./page.js";

test("the tracer steps, skips, retries and stops at breakpoints, past its first stretch too", async ({
  live,
}) => {
  await live.openAndRun(
    program("down(0) :- done.\ndown(N) :- N > 0, M is N - 1, down(M).\ndone."),
    query("trace, down(400)."),
  );
  const step = live.output("q1").locator("[aria-current=step]");
  await expect(step).toHaveText("Call: (1) down(400)");
  await live.button("Step").click();
  await expect(step).toHaveText("Call: (2) 400>0");
  await expect(live.cell("p1").locator(".lit")).toHaveText(">");
  await live.press("s");
  await expect(step).toHaveText("Exit: (2) 400>0");
  await live.button("Retry").click();
  await expect(step).toHaveText("Call: (2) 400>0");
  await live.press("ArrowLeft");

  await live.cell("p1").locator(".cm-lineNumbers").getByText("3").click();
  await live.button("Continue").click();
  await expect(step).toHaveText("Exit: (402) done");
  await expect(live.cell("p1").locator(".lit")).toHaveText("done.");
  await live.button("Retry").click();
  await expect(step).toHaveText("Call: (402) done");
  await live.button("Back").click();
  await live.button("Skip").click();
  await expect(step).toHaveText("Exit: (1) down(400)");
  await expect(live.output("q1").getByRole("status")).toContainText("has an answer");
  const { violations } = await new AxeBuilder({ page: live.page }).include(".tracer").analyze();
  expect(violations).toEqual([]);
});

test("constraints, fractions and a deep trace run in the browser", async ({ live }) => {
  await live.openAndRun(
    program(":- use_module(library(clpfd)).\n:- use_module(library(clpb))."),
    query("length(_L, 5000), _L ins 0..1, sum(_L, #=, 5000), last(_L, X), Y is X rdiv 3."),
    query("length(_L, 2000), sat(+(_L)), sat_count(+[1|_L], _N), B is msb(_N + 1)."),
    query("assertz((d(N) :- N > 0, M is N - 1, d(M))), call_with_depth_limit(d(30000), 20000, R)."),
  );
  await expect(live.output("q1")).toContainText("Y = 1r3");
  await expect(live.output("q2")).toContainText("B = 2000");
  await expect(live.output("q3")).toContainText("R = depth_limit_exceeded");
});
