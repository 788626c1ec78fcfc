/** A long sampling run spreads over more workers, and gives the digits that one would give. */

import { expect, program, python, query, test } from "../page/page.js";

// The pool starts by the clock, so the kernel's own chunks are made slow on any machine.
const SLOW_CHUNKS = python(`import time
from hornbook.inference.parallel import dispatch
run_chunk, pause = dispatch.run_chunk, 0.4
def slow_chunk(*arguments):
    time.sleep(pause)
    return run_chunk(*arguments)
dispatch.run_chunk = slow_chunk`);
const MODEL = program("height(X) : gaussian(X, 170, 100).");
const mean = (samples) => query(`mc_expectation(height(X), ${samples}, X, Mean).`);

async function onCores(freshApp, cores, gigabytes = 2) {
  const app = await freshApp({ engine: true });
  await app.page.addInitScript(
    (device) => {
      for (const [name, value] of Object.entries(device)) {
        Object.defineProperty(navigator, name, { value });
      }
    },
    { hardwareConcurrency: cores, deviceMemory: gigabytes },
  );
  return app.visit("./#new");
}

test("a pause after sampling starts as many workers as the memory allows", async ({ freshApp }) => {
  const app = await onCores(freshApp, 3, 4);
  const frames = app.page.locator("iframe");
  await app.open(MODEL, mean(1000), SLOW_CHUNKS, mean(3_000_000));
  await app.run("q1");
  await expect(frames).toHaveCount(2);

  await app.run("py1");
  await app.run("q2");
  await expect(app.output("q2")).toContainText("3 workers");
  await expect(frames).toHaveCount(3);
});

test("on a small device the pool starts only for a long run, changes no digit, and survives Stop and a lost worker", async ({
  freshApp,
}) => {
  const usual = mean(6_000_000);
  const single = await onCores(freshApp, 1);
  await single.openAndRun(MODEL, usual);
  const alone = await single.number("q1", "Mean");

  const app = await onCores(freshApp, 2);
  const frames = app.page.locator("iframe");
  await app.open(MODEL, mean(1000), SLOW_CHUNKS, usual, mean(1e10), python("pause = 0.06"), usual);
  await app.run("q1");
  await expect(app.cell("q1")).toHaveAttribute("data-state", "done");
  await expect(frames).toHaveCount(1);

  await app.run("py1");
  await app.run("q2");
  await expect(app.output("q2")).toContainText("2 workers");
  expect(await app.number("q2", "Mean")).toBe(alone);
  await expect(frames).toHaveCount(2);

  await app.run("q3");
  await expect(app.cell("q3")).toContainText("95%");
  await app.button("Stop").click();
  await expect(app.output("q3")).toContainText(/partial/i);

  await frames.last().evaluate((frame) => frame.remove());
  await app.run("py2");
  await app.run("q4");
  await expect(app.cell("q4")).toHaveAttribute("data-state", "done");
  expect(await app.number("q4", "Mean")).toBe(alone);
});
