/** A quantity's density, and the data seen over data simulated from the fit. */

import * as Plot from "@observablehq/plot";
import { INK, numbers, plot } from "./plot.js";

/** @import { Check, Row } from "../posterior.js" */

/** @param {number[]} heights @param {[number, number]} range */
function binsOf(heights, [low, high]) {
  const width = (high - low) / heights.length;
  return heights.map((y, i) => {
    const x = low + (i + 0.5) * width;
    return { x, y, x1: x - 0.45 * width, x2: x + 0.45 * width };
  });
}

/** The 95% interval is the darker part. @param {Row} row @param {number} width */
export function drawDensity({ label, density = [], range, interval = range, isWhole }, width) {
  const bins = binsOf(density, range);
  const inside = bins.filter(({ x1, x2 }) => x2 >= interval[0] && x1 <= interval[1]);
  const areas = [bins, inside].map((some) =>
    isWhole
      ? Plot.rectY(some, { x1: "x1", x2: "x2", y: "y", fill: INK, fillOpacity: 0.35 })
      : Plot.areaY(some, { x: "x", y: "y", fill: INK, fillOpacity: 0.14 }),
  );
  return plot(`Posterior density of ${label}`, {
    width,
    height: Math.min(150, 40 + width / 3),
    x: { ...numbers(width), domain: range },
    y: { axis: null, domain: [0, 1] },
    marks: [
      ...areas,
      isWhole ? null : Plot.line(bins, { x: "x", y: "y", stroke: INK, curve: "monotone-x" }),
      Plot.ruleY([0], { strokeOpacity: 0.5 }),
    ],
  });
}

/** @param {Check} check @param {number} width */
export function drawCheck({ label, range, categories, seen, simulated }, width) {
  const bins = binsOf(seen, range);
  const runs = simulated.flatMap((counts, run) =>
    binsOf(counts, range).map((bin) => ({ ...bin, run })),
  );
  const names = {
    ticks: bins.map(({ x }) => x),
    tickFormat: (/** @type {number} */ x) => categories?.[x],
  };
  const faint = { stroke: INK, strokeOpacity: 0.25, strokeWidth: 1.2 };
  const strong = { stroke: "var(--ink)", strokeWidth: 2.2 };
  const level = { y: "y", x1: "x1", x2: "x2" };
  return plot(`Counts of ${label}, seen and simulated`, {
    width,
    height: 190,
    marginLeft: 40,
    x: { ...numbers(width), domain: range, ...(categories && names) },
    y: { ...numbers(300), zero: true, grid: true },
    marks: categories
      ? [Plot.ruleY(runs, { ...level, ...faint }), Plot.ruleY(bins, { ...level, ...strong })]
      : [
          Plot.line(runs, { x: "x", y: "y", z: "run", ...faint }),
          Plot.line(bins, { x: "x", y: "y", ...strong }),
        ],
  });
}
