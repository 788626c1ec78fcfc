/** A large fit's chains run on the pool, and give the digits that one worker would give. */

import { expect, program, python, query, test } from "../page/page.js";

// Any fit counts as large. The pool starts by the clock, so the kernel is slow until it has helped.
const splitting = (pause) =>
  python(`import time
from hornbook.inference.posterior.samplers import stretches
stretches._LEAST_NODES_A_GROUP = 0
run, used = stretches.Stretches.run, {1}
def slow_run(self, *arguments):
    used.add(self.workers_used)
    time.sleep(${pause} * (self.workers_used == 1))
    return run(self, *arguments)
stretches.Stretches.run = slow_run`);
const MODEL = program(`:- set_random(seed(1)).
level(M):normal(M, 0, 1).
flag(I):P :- level(M), P is 1/(1 + exp(-M*I/5000)).
seen :- forall(between(1, 5000, I), (I mod 3 > 0 -> flag(I) ; \\+ flag(I))).`);

async function fitOn(freshApp, cores, pause) {
  const app = await freshApp({ engine: true });
  await app.page.addInitScript((value) => {
    Object.defineProperty(navigator, "hardwareConcurrency", { value });
  }, cores);
  await app.visit("./#new");
  const mean = query("posterior_mean(level(M), seen, M, Mean).");
  await app.open(MODEL, splitting(pause), mean, python("print('workers:', max(used))"));
  for (const cell of ["py1", "q1", "py2"]) {
    await app.run(cell);
    await expect(app.cell(cell)).toHaveAttribute("data-state", "done", { timeout: 90_000 });
  }
  await expect(app.output("py2")).toContainText(`workers: ${cores}`);
  return app.number("q1", "Mean");
}

test("the pool runs a fit's chains, and changes no digit", async ({ freshApp }) => {
  const alone = await fitOn(freshApp, 1, 0);
  expect(alone).toBeCloseTo(1.02, 1);
  expect(await fitOn(freshApp, 2, 1)).toBe(alone);
});
