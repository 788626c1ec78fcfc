/** Bayesian networks in the page: a BIF file, evidence by click, a diagnosis, and large models. */

import { readFileSync } from "node:fs";
import { expect, program, query, test } from "./page.js";

const BIF = `network lawn {}
variable rain { type discrete [ 2 ] { yes, no }; }
variable hose { type discrete [ 2 ] { on, off }; }
variable <b>grass</b> { type discrete [ 2 ] { wet, dry }; }
probability ( rain ) { table 0.2, 0.8; }
probability ( hose | rain ) { (yes) 0, 1; (no) 0.5, 0.5; }
probability ( <b>grass</b> | rain, hose ) { default 0.9, 0.1; (no, off) 0, 1; }
`;

const ALARM = `burglary:0.001.
alarm:0.94 :- burglary.
alarm:0.002 :- \\+ burglary.
calls(john):0.9 :- alarm.
calls(john):0.05 :- \\+ alarm.
calls(mary):0.7 :- alarm.
calls(mary):0.01 :- \\+ alarm.`;

test("a BIF file is drawn, and a click or a key sets and clears evidence", async ({ live }) => {
  await live.openFile("lawn.bif", BIF);
  await live.runAll();
  const state = (name) => live.page.getByRole("button", { name });
  await expect(state("rain yes")).toContainText("20.0%");
  await state("<b>grass</b> wet").click();
  await expect(state("rain yes")).toContainText("33.3%");
  await expect(state("<b>grass</b> wet")).toHaveAttribute("aria-pressed", "true");
  await state("hose on").focus();
  await live.press("ArrowDown", "Enter");
  await expect(state("rain yes")).toContainText("100%");
  await state("rain no").click();
  await expect(live.page.locator(".network .refusal")).toContainText("probability 0");
  await live.expectAccessible();
  await live.button("Clear evidence").click();
  await expect(state("rain yes")).toContainText("20.0%");
});

test("Why? explains a diagnosis, and Draw shows the query's network", async ({ live }) => {
  await live.openAndRun(program(ALARM), query("prob(burglary, [calls(john), calls(mary)], P)."));
  await live.button("Why?").click();
  const why = live.output("q1").locator(".explanation");
  await expect(why).toContainText("The evidence takes burglary from 0.001 to 0.25");
  const [observations, chains] = [0, 1].map((index) => why.getByRole("list").nth(index));
  await expect(observations.getByRole("listitem").first()).toContainText("calls(mary)");
  await expect(chains.getByRole("listitem").first()).toContainText(/burglary.*alarm.*john.*mary/s);
  await live.output("q1").getByRole("button", { name: "Draw" }).click();
  await expect(live.page.getByRole("button", { name: "burglary true" })).toContainText("25.");
});

test("tables give the large cases' answers with the browser's narrow integers", async ({
  live,
}) => {
  for (const name of ["counting", "noisy_or", "smoothing", "viterbi"]) {
    const text = readFileSync(`tests/engine/cases/large_${name}.pl`, "utf8");
    const [, goal, value] = text.match(/^% check: (.*) = (\S+)/m);
    await live.openAndRun(program(text), query(`${goal}.`));
    expect((await live.number("q1", "X")) / Number(value)).toBeCloseTo(1, 3);
  }
});
