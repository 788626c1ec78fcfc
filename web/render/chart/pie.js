/** Pies and donuts, for which Plot has no mark. */

import { rounded } from "../../format.js";
import { svg } from "../svg.js";
import { FONT_SIZE, LINE_HEIGHT, colourOf, shortened } from "./look.js";

/** @import { Chart } from "./types.js" */

/** Past this many slices colours would repeat, so the smallest become one. */
const MOST_SLICES = 8;

/** @param {Chart} chart @param {number} width */
export function drawPie({ series: [series], title }, width) {
  const slices = slicesOf(series);
  const total = slices.reduce((sum, { value }) => sum + value, 0);
  if (!(total > 0)) throw new Error("A pie needs a value above 0.");
  const radius = Math.min(width * 0.22, 105);
  const top = title ? LINE_HEIGHT + 4 : 4;
  const [keyX, keyY] = [2 * radius + 20, top + Math.max(radius - slices.length * 10, 0) + 10];
  const height = Math.max(top + 2 * radius, keyY + slices.length * LINE_HEIGHT - 10) + 4;
  let done = 0;
  const parts = slices.map(({ name, value }, index) => {
    const share = `${rounded((100 * value) / total, 3)}%`;
    const d = sector(radius, series.mark === "donut" ? 0.55 : 0, done / total, value / total);
    const [fill, y] = [colourOf(index), keyY + index * LINE_HEIGHT];
    done += value;
    return svg(
      "g",
      {},
      svg("title", {}, `${name}: ${rounded(value, 6)}`),
      svg("path", { d, fill, transform: `translate(${radius + 2},${top + radius})` }),
      svg("circle", { cx: keyX + 5, cy: y, r: 5, fill }),
      svg("text", { x: keyX + 16, y: y + 4 }, `${shortened(name, width - keyX - 66)} ${share}`),
    );
  });
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  const label = title || `Pie of ${slices.map(({ name }) => name).join(", ")}`;
  return svg(
    "svg",
    { ...size, role: "img", "aria-label": label, fill: "currentColor", "font-size": FONT_SIZE },
    ...(title ? [svg("text", { y: FONT_SIZE, "font-weight": 600 }, shortened(title, width))] : []),
    ...parts,
  );
}

/** @param {Chart["series"][0]} series */
function slicesOf({ x, y }) {
  const slices = x.map((name, index) => ({ name: String(name), value: y[index] ?? 0 }));
  if (slices.length <= MOST_SLICES) return slices;
  slices.sort((a, b) => b.value - a.value);
  const rest = slices.splice(MOST_SLICES - 1);
  const value = rest.reduce((sum, slice) => sum + slice.value, 0);
  return [...slices, { name: `${rest.length} others`, value }];
}

/**
 * Each edge is two arcs, since one cannot go all the way round.
 * @param {number} radius @param {number} hole As a share of the radius.
 * @param {number} start @param {number} size Both in turns.
 */
function sector(radius, hole, start, size) {
  /** @param {number} r @param {number} part */
  const at = (r, part) => {
    const angle = 2 * Math.PI * (start + part * size);
    return `${(r * Math.sin(angle)).toFixed(2)},${(-r * Math.cos(angle)).toFixed(2)}`;
  };
  /** @param {number} r @param {0 | 1} end */
  const edge = (r, end) =>
    [0.5, end].map((part) => `A${r},${r} 0 0 ${end} ${at(r, part)}`).join("");
  const inner = radius * hole;
  return `M${at(radius, 0)}${edge(radius, 1)}L${at(inner, 1)}${edge(inner, 0)}Z`;
}
