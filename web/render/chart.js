/** Charts, drawn by Observable Plot as one self-contained SVG. Loaded on first use. */

import * as Plot from "@observablehq/plot";
import { categoryTicks, extent, numberTicks } from "./chart/axes.js";
import {
  CHARACTER_WIDTH,
  FONT_SIZE,
  LINE_HEIGHT,
  colourOf,
  shortened,
  widthOf,
} from "./chart/look.js";
import { drawPie } from "./chart/pie.js";
import { barSpan, pointsOf, seriesMarks } from "./chart/series.js";

/** @import { Ticks } from "./chart/axes.js" */
/** @import { Axis, Chart, Point } from "./chart/types.js" */

/**
 * @param {Chart} chart
 * @param {number} width In pixels.
 * @returns {SVGElement}
 */
export function drawChart(chart, width) {
  if (!chart.series.some(({ x }) => x.length)) throw new Error("The chart has no points.");
  if (["pie", "donut"].includes(chart.series[0].mark)) return drawPie(chart, width);
  const [across, up] = chart.rotated ? ["y", "x"] : ["x", "y"];
  const categories = chart.x.category
    ? [...new Set(chart.series.flatMap(({ x }) => x.map(String)))]
    : null;
  const values = pointsOf(chart, categories);
  const heading = headingMarks(chart, width);
  const { x, y, y2, slanted, frame } = layOut(chart, values, categories, width, heading.height);
  const points = values.map((each, index) =>
    onScale(each, (chart.series[index].axis === "y2" && y2) || y, y),
  );
  /** @type {((ticks: number[], options?: object) => Plot.Markish)[]} */
  const [valueAxis, keyAxis, grid] = chart.rotated
    ? [Plot.axisX, Plot.axisY, Plot.gridX]
    : [Plot.axisY, Plot.axisX, Plot.gridY];
  const second = y2 && { ...y2, ticks: y2.ticks.map((tick) => rescaled(tick, y2, y)) };

  const figure = Plot.plot({
    ...frame,
    style: { fontSize: `${FONT_SIZE}px`, fontFamily: "inherit", background: "none" },
    ariaLabel: chart.title || `Chart of ${chart.series.map(({ name }) => name).join(", ")}`,
    [across]: { type: "linear", domain: x.domain, reverse: chart.rotated },
    [up]: { type: "linear", domain: y.domain },
    marks: [
      grid(y.ticks),
      keyAxis(x.ticks, {
        ...axisOptions(chart.x, x),
        tickSize: categories ? 0 : 6,
        tickRotate: slanted ? -40 : 0,
      }),
      valueAxis(y.ticks, axisOptions(chart.y, y)),
      second &&
        valueAxis(second.ticks, {
          ...axisOptions(chart.y2, second),
          anchor: chart.rotated ? "top" : "right",
        }),
      ...chart.series.flatMap((series, index) =>
        seriesMarks(chart, series, points[index], colourOf(index)),
      ),
      ...heading.marks(frame.marginTop),
      Plot.tip(
        points.flat(),
        (chart.rotated ? Plot.pointerY : Plot.pointer)({
          [across]: "x",
          [up]: "y",
          title: "label",
          className: "transient",
        }),
      ),
    ],
  });
  // A style sheet would be part of the output's text, which scripts and screen readers take.
  figure.querySelector("style")?.remove();
  // The labels of the parts, such as "x-axis tick", mean nothing to a listener.
  figure.setAttribute("role", "img");
  for (const part of figure.querySelectorAll("[aria-label]")) part.removeAttribute("aria-label");
  return /** @type {SVGElement} */ (figure);
}

/**
 * The ticks, and margins that their labels fit in. Upright axes come first: their labels decide
 * how much width is left for the level ones.
 * @param {Chart} chart
 * @param {Point[][]} points
 * @param {string[] | null} categories
 * @param {number} width
 * @param {number} headingHeight
 */
function layOut(chart, points, categories, width, headingHeight) {
  const { rotated } = chart;
  const [side, foot] = rotated ? [chart.x, chart.y] : [chart.y, chart.x];
  const labelWidth = Math.min(widthOf(categories ?? []), rotated ? width * 0.4 : 112);
  /** @param {number} room */
  const keyTicks = (room) =>
    categories ? categoryTicks(categories, labelWidth, room) : positionTicks(chart, points, room);
  const natural = rotated && categories ? heightOfRows(categories.length) : width * 0.42;
  const inner = chart.height
    ? Math.min(Math.max(chart.height - 28, 40), 1200)
    : Math.min(natural, rotated && categories ? Infinity : 240);
  const hasSecond = chart.series.some(({ axis }) => axis === "y2");

  const upright = rotated ? keyTicks(inner) : valueTicks(chart, points, "y", inner);
  const right = hasSecond && !rotated ? valueTicks(chart, points, "y2", inner) : null;
  /** @param {number} room */
  const levelTicks = (room) => (rotated ? valueTicks(chart, points, "y", room) : keyTicks(room));
  const overhang = categories && !rotated ? 0 : widthOf(levelTicks(width).labels) / 2 + 3;
  const left = Math.max(widthOf(upright.labels) + 14 + labelRoom(side), overhang, 32);
  const marginRight = Math.max(
    right ? widthOf(right.labels) + 14 + labelRoom(chart.y2) : 12,
    overhang,
  );
  const slanted =
    !rotated && !!categories && (labelWidth + 8) * categories.length > width - left - marginRight;
  const marginLeft = slanted ? Math.max(left, widthOf([categories[0].slice(0, 16)]) * 0.75) : left;
  const room = width - marginLeft - marginRight;
  const top = hasSecond && rotated ? valueTicks(chart, points, "y2", room) : null;
  const marginTop = headingHeight + 12 + (top ? 24 + labelRoom(chart.y2) : 0);
  const marginBottom = (slanted ? labelWidth * 0.7 + 22 : 28) + labelRoom(foot);
  const height = marginTop + inner + marginBottom;
  const [x, y] = rotated ? [upright, levelTicks(room)] : [levelTicks(room), upright];
  const frame = { width, height, marginTop, marginRight, marginBottom, marginLeft };
  return { x, y, y2: right ?? top, slanted, frame };
}

/** Rows get thinner as they get more, but keep room for their labels. @param {number} rows */
const heightOfRows = (rows) => Math.min(rows * 30, Math.max(600, rows * (FONT_SIZE + 5)), 4000);

/** @param {Axis | undefined} axis */
const labelRoom = (axis) => (axis?.label ? 18 : 0);

/** @param {Chart} chart @param {Point[][]} points @param {number} room */
function positionTicks(chart, points, room) {
  const edges = chart.series.flatMap((series, index) =>
    barSpan(chart, series).flatMap((offset) => points[index].map(({ x }) => x + offset)),
  );
  const whole = points.flat().every(({ x }) => Number.isInteger(x));
  return numberTicks(chart.x, extent(edges), { room, level: !chart.rotated, whole });
}

/**
 * Bars and areas start at zero.
 * @param {Chart} chart @param {Point[][]} points @param {"y" | "y2"} axis @param {number} room
 */
function valueTicks(chart, points, axis, room) {
  const values = chart.series.flatMap((series, index) => {
    const ends = series.axis === axis ? points[index].map(({ y }) => y) : [];
    return ends.length && ["bar", "area"].includes(series.mark) ? [0, ...ends] : ends;
  });
  const whole = values.every((value) => Number.isInteger(value) || Number.isNaN(value));
  const options = { room, level: chart.rotated, whole, widen: true };
  return numberTicks(chart[axis] ?? {}, extent(values), options);
}

/**
 * Plot has one scale a direction, so the second axis is mapped onto the first.
 * @param {number} value @param {Ticks} from @param {Ticks} to
 */
function rescaled(value, { domain: [low, high] }, { domain: [start, end] }) {
  return start + ((value - low) / (high - low)) * (end - start);
}

/** @param {Point[]} points @param {Ticks} from @param {Ticks} to */
function onScale(points, from, to) {
  return points.map((point) => ({
    ...point,
    base: rescaled(Math.min(Math.max(point.base, from.domain[0]), from.domain[1]), from, to),
    y: rescaled(point.y, from, to),
  }));
}

/** @param {Axis | undefined} axis @param {Ticks} ticks @returns {Plot.AxisOptions} */
function axisOptions(axis, { labels }) {
  return {
    text: (_, index) => labels[index],
    tickSize: 0,
    tickPadding: 6,
    label: axis?.label || null,
    labelArrow: "none",
    labelAnchor: "center",
  };
}

/**
 * The title and the legend, as marks above the frame, so that a downloaded chart has them too.
 * @param {Chart} chart
 * @param {number} width
 */
function headingMarks({ title, legend, series }, width) {
  /** @type {{text: string, dx: number, line: number, fill?: string, fontWeight?: number}[]} */
  const texts = title
    ? [{ text: shortened(title, width - 72), dx: 0, line: 0, fontWeight: 600 }]
    : [];
  let line = texts.length;
  let dx = 0;
  for (const [index, { name }] of (legend ? series : []).entries()) {
    const needed = name.length * CHARACTER_WIDTH + 32;
    if (dx > 0 && dx + needed > width - 72) [line, dx] = [line + 1, 0];
    texts.push(
      { text: "●", dx, line, fill: colourOf(index) },
      { text: shortened(name, width - 88), dx: dx + 15, line },
    );
    dx += needed;
  }
  return {
    height: texts.length ? (texts[texts.length - 1].line + 1) * LINE_HEIGHT : 0,
    /** @param {number} marginTop */
    marks: (marginTop) =>
      texts.map(({ text, line, ...style }) =>
        Plot.text([text], {
          ...style,
          frameAnchor: "top-left",
          dy: line * LINE_HEIGHT + 2 - marginTop,
        }),
      ),
  };
}
