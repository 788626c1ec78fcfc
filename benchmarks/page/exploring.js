/** How soon the page follows a slider, a dragged probability and a click on a network's state. */

import { readFile } from "node:fs/promises";
import { program, query } from "../../tests/e2e/page/page.js";

const MOVES = 12;

/**
 * Runs in the page: the milliseconds from the next key or click to the frame after the one in which
 * `selector` has a new text.
 */
function armStopwatch(selector) {
  const text = () => document.querySelector(selector)?.textContent ?? "";
  const before = text();
  const pressed = new Promise((resolve) => {
    for (const type of ["keydown", "click"]) {
      const note = (event) => ["Alt", "Shift"].includes(event.key) || resolve(event.timeStamp);
      addEventListener(type, note, { capture: true });
    }
  });
  globalThis.elapsed = pressed.then(async (start) => {
    await globalThis.when(() => text() && text() !== before);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  });
}

/** @returns {Promise<number[]>} The time of each move but the first, which warms the engine. */
async function timeMoves({ page }, selector, move, settle) {
  const times = [];
  for (let count = 0; count <= MOVES; count += 1) {
    await page.evaluate(armStopwatch, selector);
    await move(count);
    times.push(await page.evaluate(() => globalThis.elapsed));
    await settle();
  }
  return times.slice(1);
}

const OUTPUT = "[data-name=q1] .output";

export async function timeSliders(app) {
  const form = "parameters([P: between(0.0, 1.0) + default(0.3)])";
  const model = program(
    "rain(P):P.\nride(P, T):gaussian(T, 31, 16) :- rain(P).\nride(P, T):gaussian(T, 20, 4) :- \\+ rain(P).",
  );
  const step = () => app.page.getByRole("slider").press("ArrowRight");
  await app.openAndRun(model, query(`${form}, prob(rain(P), Q), bar(Q, Chart).`));
  const slider = await timeMoves(app, OUTPUT, step, () => app.idle());

  const stop = async () => {
    await app.button("Stop").click();
    await app.idle();
  };
  await app.open(model, query(`${form}, mc_expectation(ride(P, T), 1000000000, T, E).`));
  await app.run("q1");
  await app.page.getByRole("progressbar").waitFor();
  await stop();
  const estimate = "[data-name=q1] .progress:not([hidden])";
  return { slider, sampled: await timeMoves(app, estimate, step, stop) };
}

/** @param {string} path A BIF file. */
export async function timeNetwork(app, path) {
  await app.openFile("network.bif", await readFile(path));
  await app.runAll();
  const state = app.output("q1").locator(".state").first();
  const marginals = `${OUTPUT} svg`;
  const click = await timeMoves(
    app,
    marginals,
    () => state.click(),
    () => app.idle(),
  );

  await app.cell("p1").getByRole("button", { name: "Text" }).click();
  await app.page.keyboard.press("Control+f");
  await app.page.keyboard.type("table \n");
  await app.press("Escape");
  await app.editor("p1").press("ArrowRight");
  const step = (count) => app.press(count % 2 ? "Alt+Shift+ArrowDown" : "Alt+Shift+ArrowUp");
  return { click, drag: await timeMoves(app, marginals, step, () => app.idle()) };
}
