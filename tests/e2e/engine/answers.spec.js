/** The browser's Python has 32-bit NumPy integers and its own libraries: it must still be right. */

import { existsSync, readFileSync } from "node:fs";
import { expect, program, query, test } from "../page/page.js";

const DOCUMENTS = new URL("../../../../shared/notebooks/", import.meta.url);
const SAMPLES = 50_000;

/** Cell, variable, and the exact mean and standard deviation. */
const MEANS = {
  product: [
    ["q2", "E", 29.599, 12.15],
    ["q3", "E", 3.347, 6.07],
    ["q4", "E", 3.343, 2.18],
    ["q5", "E", 1.433, 1.96],
  ],
  coin_bag: [
    ["q2", "FP", 0.70981, 0.232],
    ["q3", "B", 0.48547, 0.065],
  ],
};

for (const [model, means] of Object.entries(MEANS)) {
  const name = `${model}.swinb`;
  test(`${name} gives the exact means at 50,000 samples`, async ({ live }) => {
    test.skip(!existsSync(DOCUMENTS), `${DOCUMENTS.pathname} is absent`);
    const text = readFileSync(new URL(name, DOCUMENTS), "utf8")
      .replace(/\),1000?,(?=[NP],)/g, `),${SAMPLES},`)
      .replace('class="notebook"', '$& data-seed="1"');
    await live.openFile(name, text);
    await live.runAll();
    for (const [cell, variable, mean, deviation] of means) {
      const output = await live.output(cell).textContent();
      expect(output).toContain("50,000");
      const effective = model === "coin_bag" ? effectiveSamples(output) : SAMPLES;
      expect(effective).toBeGreaterThanOrEqual(SAMPLES / 4);
      const error = Math.abs((await live.number(cell, variable)) - mean);
      expect(error, output).toBeLessThan((5 * deviation) / Math.sqrt(effective));
    }
  });
}

function effectiveSamples(output) {
  return Number(output.match(/effective[a-z ]* ([\d,]+)/i)[1].replaceAll(",", ""));
}

test("integers do not wrap at 32 or 64 bits, in plain Prolog or in sampled worlds", async ({
  live,
}) => {
  await live.openAndRun(
    program(`count(N) : binomial(N, 10, 1.0).
      big(Power, X) :- count(N), X is N ** Power.`),
    query("X is 2 ** 31 + 2 ** 64."),
    query("mc_sample_arg(big(10, _X), 5000, _X, Values)."),
    query("mc_sample_arg(big(20, _X), 5000, _X, Values)."),
  );
  await expect(live.output("q1")).toContainText("X = 18446744075857035264");
  await expect(live.output("q2")).toContainText(`[${10n ** 10n}]-5000`);
  await expect(live.output("q3")).toContainText(`[${10n ** 20n}]-5000`);
});

test("a mistake gives its cell and line, never a traceback, and the next query works", async ({
  live,
}) => {
  await live.openAndRun(
    program("good(1).\nbad(1 2).\ncalls :- missing(1).\nsize(X) : gaussian(X, 0, -1)."),
    query("calls."),
    query("mc_expectation(size(X), 100, X, Mean)."),
    query("good(X)."),
  );
  await expect(live.output("p1")).toContainText(/p1\D+2/);
  await expect(live.output("q1")).toContainText("missing/1");
  await expect(live.output("q1")).toContainText(/p1\D+3/);
  await expect(live.output("q2")).toContainText("variance");
  await expect(live.output("q2")).toContainText(/p1\D+4/);
  await expect(live.output("q3")).toContainText("X = 1");
  await expect(live.page.locator("main")).not.toContainText(/Traceback|\.py\b/);
});
