/** The draws themselves: each pair of quantities against each other, and each chain's course. */

import * as Plot from "@observablehq/plot";
import { h } from "../../dom.js";
import { colourOf } from "../../render/chart/look.js";
import { INK, numbers, plot } from "./plot.js";

/** @import { Row } from "../posterior.js" */

/** @param {Row} row */
const chainsOf = ({ scores = [], mean, sd = 0 }) =>
  scores.map((chain) => chain.map((score) => (score === null ? NaN : mean + sd * score)));

/** @param {Row} row @param {number} width */
export function drawTrace(row, width) {
  const lines = chainsOf(row).map((chain, i) =>
    Plot.lineY(chain, { stroke: colourOf(i), strokeWidth: 1, strokeOpacity: 0.8 }),
  );
  return plot(`Draws of ${row.label} along each chain`, {
    width,
    height: 110,
    marginLeft: 48,
    marginBottom: 8,
    x: { axis: null },
    y: numbers(220),
    marks: lines,
  });
}

/** The lower triangle, with names on the diagonal. @param {Row[]} rows @param {number} width */
export function drawPairs(rows, width) {
  const side = Math.min(150, Math.floor(width / rows.length) - 4);
  const draws = rows.map((row) => chainsOf(row).flat());
  const lines = rows.map(({ label }, y) => {
    const scatters = rows.slice(0, y).map((other, x) =>
      plot(`${label} against ${other.label}`, {
        width: side,
        height: side,
        x: { axis: null, inset: 4 },
        y: { axis: null, inset: 4 },
        marks: [
          Plot.frame({ strokeOpacity: 0.3 }),
          Plot.dot(draws[x], { x: draws[x], y: draws[y], r: 1.4, fill: INK, fillOpacity: 0.4 }),
        ],
        marginTop: 3,
        marginRight: 3,
        marginBottom: 3,
        marginLeft: 3,
      }),
    );
    const name = h("code", {}, String(label), "\n");
    name.style.width = `${side}px`;
    return h("div", {}, scatters, name);
  });
  return h("div", { class: "pairs" }, lines);
}
