/** Intervals on a shared axis, one plot for the rows of each predicate. */

import * as Plot from "@observablehq/plot";
import { shortened, widthOf } from "../../render/chart/look.js";
import { INK, numbers, plot } from "./plot.js";

/** @import { Row } from "../posterior.js" */

const MOST_ROWS = 100;
const MOST_FAMILIES = 6;

/** Lone rows are drawn only if there are no others. @param {Row[]} rows */
export function familiesOf(rows) {
  /** @type {Map<string, Row[]>} */
  const families = new Map();
  for (const row of rows.filter(({ mean }) => Number.isFinite(mean))) {
    const name = row.kind === "probability" ? "" : `${row.label.split("(")[0]}(`;
    families.set(name, [...(families.get(name) ?? []), row]);
  }
  const several = [...families.values()].filter((family) => family.length > 1);
  return (several.length ? several : [...families.values()]).slice(0, MOST_FAMILIES);
}

/** A number has its median, middle half and 95% interval. @param {Row[]} family @param {number} width */
export function drawForest(family, width) {
  const rows = family.slice(0, MOST_ROWS).map((row, y) => ({ ...row, y }));
  const room = Math.min(widthOf(rows.map(({ label }) => label)) + 12, width / 2);
  const isChance = rows[0].kind === "probability";
  /** @param {(row: Row) => number | undefined} x1 @param {(row: Row) => number | undefined} x2 @param {number} strokeWidth */
  const span = (x1, x2, strokeWidth) =>
    Plot.ruleY(rows, { y: "y", x1, x2, stroke: INK, strokeWidth });
  const crossesZero = rows.some(({ interval = [0, 0] }) => interval[0] * interval[1] < 0);
  const marks = isChance
    ? [Plot.barX(rows, { y: "y", x: "mean", fill: INK, fillOpacity: 0.7, inset: 2 })]
    : [
        crossesZero ? Plot.ruleX([0], { strokeOpacity: 0.5 }) : null,
        span(
          (row) => row.interval?.[0],
          (row) => row.interval?.[1],
          1.5,
        ),
        span(
          (row) => row.quartiles?.[0],
          (row) => row.quartiles?.[2],
          4,
        ),
        Plot.dot(rows, {
          y: "y",
          x: (row) => row.quartiles?.[1],
          stroke: INK,
          fill: "var(--surface)",
        }),
      ];
  return plot(isChance ? "Probabilities" : "Medians, with 50% and 95% intervals", {
    width,
    height: 32 + rows.length * (rows.length > 30 ? 14 : 20),
    marginLeft: room,
    x: { ...numbers(width - room), grid: true, zero: isChance, inset: isChance ? 0 : 6 },
    y: {
      type: "band",
      label: null,
      tickSize: 0,
      tickFormat: (y) => shortened(rows[y].label, room),
    },
    marks,
  });
}
