/** The points of each series, stacked where it asks for that, and the marks that draw them. */

import * as Plot from "@observablehq/plot";
import { rounded } from "../../format.js";

/** @import { Chart, Point, Series } from "./types.js" */

/** Above this many points in any series, lines are drawn without their dots. */
const FEW_POINTS = 25;

/** @param {number | string} value */
const inFull = (value) =>
  typeof value === "number" && !Number.isInteger(value) ? rounded(value, 6) : value;

/**
 * @param {Chart} chart
 * @param {string[] | null} categories
 * @returns {Point[][]}
 */
export function pointsOf(chart, categories) {
  const positions = new Map(categories?.map((category, index) => [category, index]));
  /** @type {Map<string, number>} How far each stack has come, above zero and below it. */
  const tops = new Map();
  return chart.series.map(({ name, x, y, stack, axis }) =>
    x.map((at, index) => {
      const value = y[index] ?? NaN;
      const pile = `${stack} ${axis} ${value < 0} ${at}`;
      const base = tops.get(pile) ?? 0;
      if (stack !== undefined && value) tops.set(pile, base + value);
      const label = `${inFull(at)}\n${name}: ${inFull(value)}`;
      return { x: positions.get(String(at)) ?? Number(at), base, y: base + value, label };
    }),
  );
}

/**
 * Where a bar starts and ends, measured from its x. Bars stand side by side, a stack as one.
 * @param {Chart} chart
 * @param {Series} series
 */
export function barSpan(chart, series) {
  if (series.mark !== "bar") return [0, 0];
  const bars = chart.series.filter(({ mark }) => mark === "bar");
  const slots = [...new Set(bars.map((bar) => bar.stack ?? bar))];
  const whole = chart.x.category ? 0.72 : series.width || 0.72 * leastGap(series.x);
  const start = whole * (slots.indexOf(series.stack ?? series) / slots.length - 0.5);
  return [start, start + whole / slots.length];
}

/** @param {Series["x"]} xs */
function leastGap(xs) {
  const sorted = [...new Set(xs.map(Number))].sort((a, b) => a - b);
  const gaps = sorted.slice(1).map((x, index) => x - sorted[index]);
  return gaps.length ? gaps.reduce((a, b) => Math.min(a, b)) : 1;
}

/**
 * @param {Chart} chart
 * @param {Series} series
 * @param {Point[]} points
 * @param {string} colour
 * @returns {Plot.Markish[]}
 */
export function seriesMarks(chart, series, points, colour) {
  const [across, up] = chart.rotated ? ["y", "x"] : ["x", "y"];
  const place = { [across]: "x", [up]: "y" };
  const filled = { [`${up}1`]: "base", [`${up}2`]: "y", fill: colour };
  if (series.mark === "scatter") {
    const r = points.length > 500 ? 1.8 : 3;
    return [Plot.dot(points, { ...place, fill: colour, r, fillOpacity: 0.75 })];
  }
  if (series.mark === "bar") {
    const [start, end] = barSpan(chart, series);
    const inset = points.length > 150 ? 0 : 0.5;
    return [
      Plot.rect(points, {
        ...filled,
        [`${across}1`]: (/** @type {Point} */ point) => point.x + start,
        [`${across}2`]: (/** @type {Point} */ point) => point.x + end,
        ...(chart.rotated
          ? { insetTop: inset, insetBottom: inset }
          : { insetLeft: inset, insetRight: inset }),
        rx: 1.5,
      }),
    ];
  }
  /** @type {Record<string, Plot.CurveName>} */
  const curves = { spline: chart.rotated ? "monotone-y" : "monotone-x", step: "step" };
  const curve = curves[series.mark] ?? "linear";
  const area = chart.rotated ? Plot.areaX : Plot.areaY;
  return [
    series.mark === "area" ? area(points, { ...filled, [across]: "x", fillOpacity: 0.2 }) : null,
    Plot.line(points, { ...place, curve, stroke: colour, strokeWidth: 2 }),
    chart.series.every(({ x }) => x.length <= FEW_POINTS)
      ? Plot.dot(points, { ...place, fill: colour, r: 2.5 })
      : null,
  ];
}
