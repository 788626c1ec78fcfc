/** Fitting in the real browser, where integers have 32 bits and C's stack is small. */

import { data, expect, program, query, test } from "./page.js";

const ROWS = Array.from(
  { length: 320 },
  (_, i) => `${i + 1},${(i % 40 < 20 ? 0 : 4) + Math.sin(i)}`,
);
const MODEL = program(`
level(low, M):normal(M, 0, 1).
level(high, M):normal(M, 4, 1).
stay(P):beta(P, 1, 1).
other(low, high). other(high, low).
state(0, low).
state(T, S):discrete(S, [Old:P, New:Q]) :- T > 0, U is T - 1, state(U, Old), other(Old, New), stay(P), Q is 1 - P.
y(T, Y):normal(Y, M, 0.7) :- state(T, S), level(S, M).
seen :- forall(row(T, Y), y(T, Y)).`);

test("a hidden Markov model is fitted, drawn, and compared with its data", async ({ live }) => {
  await live.openAndRun(
    data("row", ["t,y", ...ROWS].join("\n")),
    MODEL,
    query("posterior((level(S, M), stay(P)), seen)."),
    query("posterior_prob(state(310, high), seen, P)."),
  );
  const output = live.output("q1");
  await expect(output.getByRole("row", { name: "stay(P)" })).toContainText(/0\.9[45]/);
  await expect(output).toContainText(/R-hat at most 1\.0[01].*Hamiltonian Monte Carlo/);
  await expect(output.locator(".warning")).toHaveCount(0);
  await expect(output.getByLabel("Posterior density of level(high, M)")).toBeVisible();
  await expect(output.getByLabel("Medians, with 50% and 95% intervals")).toBeVisible();
  await live.button("Pairs").click();
  await expect(output.getByLabel("stay(P) against level(low, M)")).toBeVisible();
  await live.button("Traces").click();
  await expect(output.getByLabel("Draws of stay(P) along each chain")).toBeVisible();
  await live.button("Compare with the data").click();
  await expect(output.getByLabel("Counts of y(T, Y), seen and simulated")).toBeVisible();
  expect(await live.number("q2", "P")).toBeGreaterThan(0.99);
  await expect(live.output("q2")).toContainText("The fit is shared with an earlier query.");
  await live.expectAccessible();
});
