/** Charts, drawn by Observable Plot as one self-contained SVG. Loaded on first use. */

import * as Plot from "@observablehq/plot";
import { rounded } from "../format.js";

/** @import { Axis, Chart, Series } from "../kernel/protocol.js" */
/** @typedef {{x: number | string, y: number, label: string}} Point */

/** Told apart by colour-blind readers too, on a light or a dark ground. */
const PALETTE = [
  "#1f9488",
  "#e08a1e",
  "#5b7fe0",
  "#d4577a",
  "#8e6fd1",
  "#76a32e",
  "#3aa7d4",
  "#a8734b",
];
const FONT_SIZE = 12;
const CHARACTER_WIDTH = 6.8;
const LINE_HEIGHT = 20;
/** Above this many points in any series, lines are drawn without their dots. */
const FEW_POINTS = 25;

/**
 * @param {Chart} chart
 * @param {number} width In pixels.
 * @returns {SVGElement}
 */
export function drawChart(chart, width) {
  if (!chart.series.some(({ x }) => x.length)) throw new Error("The chart has no points.");
  const { rotated } = chart;
  const [across, up] = rotated ? ["y", "x"] : ["x", "y"];
  const categories = chart.x.category
    ? [...new Set(chart.series.flatMap(({ x }) => x.map(String)))]
    : null;
  const second = secondAxis(chart);
  const points = chart.series.map((series) => pointsOf(series, categories, second?.toFirst));
  const heading = headingMarks(chart, width);
  const longest = (categories ?? []).reduce((most, name) => Math.max(most, name.length), 0);
  const labelWidth = Math.min(longest * CHARACTER_WIDTH + 16, rotated ? width * 0.4 : 120);
  const slanted = !rotated && categories !== null && labelWidth * categories.length > width - 40;

  const [side, foot] = rotated ? [chart.x, chart.y] : [chart.y, chart.x];
  const secondRoom = second ? (rotated ? 24 : 32) + labelRoom(chart.y2) : 0;
  const marginTop = heading.height + 12 + (rotated ? secondRoom : 0);
  const marginBottom = (slanted ? labelWidth * 0.7 + 16 : 28) + labelRoom(foot);
  const natural =
    rotated && categories ? heightOfRows(categories.length) : Math.min(width * 0.42, 240);
  const asked = chart.height && Math.min(Math.max(chart.height - marginBottom, 40), 1200);

  const figure = Plot.plot({
    width,
    height: marginTop + marginBottom + (asked || natural),
    marginTop,
    marginBottom,
    marginLeft: (rotated && categories ? labelWidth + 8 : 48) + labelRoom(side),
    marginRight: 20 + (rotated ? 0 : secondRoom),
    style: { fontSize: `${FONT_SIZE}px`, fontFamily: "inherit", background: "none" },
    ariaLabel: chart.title ?? `Chart of ${chart.series.map(({ name }) => name).join(", ")}`,
    [across]: {
      ...scale(chart.x, categories ? [0, categories.length - 1] : extent(points.flat(), "x")),
      ...(categories && categoryScale(categories, labelWidth, rotated ? asked || natural : width)),
      ...(rotated && { reverse: true }),
      tickRotate: slanted ? -40 : 0,
    },
    [up]: {
      ...scale(chart.y, valueExtent(chart, "y")),
      grid: true,
      nice: true,
      tickSize: 0,
      tickSpacing: rotated ? 80 : 45,
    },
    marks: [
      ...chart.series.flatMap((series, index) =>
        seriesMarks(chart, series, points[index], colourOf(index)),
      ),
      ...(second ? second.marks : []),
      ...heading.marks(marginTop),
      Plot.tip(
        points.flat(),
        (rotated ? Plot.pointerY : Plot.pointer)({ [across]: "x", [up]: "y", title: "label" }),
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

/** Rows get thinner as they get more, but keep room for their labels. @param {number} rows */
const heightOfRows = (rows) => Math.min(rows * 30, Math.max(600, rows * (FONT_SIZE + 5)), 4000);

/** @param {Axis | undefined} axis */
const labelRoom = (axis) => (axis?.label ? 16 : 0);

/** @param {number} index */
const colourOf = (index) => PALETTE[index % PALETTE.length];

/**
 * Categories stand at 0, 1, 2, ..., so that every kind of mark can share their axis.
 * @param {Series} series
 * @param {string[] | null} categories
 * @param {((value: number) => number) | undefined} toFirst
 * @returns {Point[]}
 */
function pointsOf({ name, x, y, axis }, categories, toFirst) {
  const positions = new Map(categories?.map((category, index) => [category, index]));
  return x.map((at, index) => {
    const value = y[index] ?? NaN;
    return {
      x: positions.get(String(at)) ?? Number(at),
      y: axis === "y2" && toFirst ? toFirst(value) : value,
      label: `${typeof at === "number" ? rounded(at, 6) : at}\n${name}: ${rounded(value, 6)}`,
    };
  });
}

/**
 * @template {string} Key
 * @param {Record<Key, number | string>[]} points
 * @param {Key} key
 */
function extent(points, key) {
  const values = points.map((point) => Number(point[key])).filter(Number.isFinite);
  if (!values.length) return [0, 1];
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/** The range of the values on one axis. Bars and areas start at zero. @param {Chart} chart @param {"y" | "y2"} axis */
function valueExtent(chart, axis) {
  const series = chart.series.filter((each) => each.axis === axis);
  const values = series.flatMap(({ y, mark }) =>
    mark === "bar" || mark === "area" ? [0, ...y] : y,
  );
  const [low, high] = extent(
    values.map((y) => ({ y: y ?? NaN })),
    "y",
  );
  return [chart[axis]?.min ?? low, chart[axis]?.max ?? (high > low ? high : low + 1)];
}

/** @param {Axis} axis @param {number[]} range */
function scale({ label, min, max }, [low, high]) {
  const bounded = min !== undefined || max !== undefined;
  return {
    type: "linear",
    label: label ?? null,
    labelArrow: "none",
    labelAnchor: "center",
    tickFormat: tickLabel,
    ...(bounded && { domain: [min ?? low, max ?? high] }),
  };
}

/** @param {number} value */
function tickLabel(value) {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e6))
    return Number(value.toPrecision(8)).toExponential();
  return rounded(value, 10);
}

/** @param {string[]} categories @param {number} labelWidth @param {number} room In pixels along the axis. */
function categoryScale(categories, labelWidth, room) {
  const every = Math.ceil((categories.length * (FONT_SIZE + 4)) / Math.max(room, 30));
  const fits = Math.floor((labelWidth - 8) / CHARACTER_WIDTH);
  return {
    domain: [-0.5, categories.length - 0.5],
    ticks: categories.map((_, index) => index).filter((index) => index % every === 0),
    tickSize: 0,
    tickPadding: 8,
    /** @param {number} index */
    tickFormat: (index) =>
      categories[index].length > fits
        ? `${categories[index].slice(0, fits - 1)}…`
        : categories[index],
  };
}

/**
 * Plot has one scale a direction, so series on the second axis are mapped onto the first.
 * @param {Chart} chart
 */
function secondAxis(chart) {
  if (!chart.series.some(({ axis }) => axis === "y2")) return null;
  const [low, high] = valueExtent(chart, "y");
  const [low2, high2] = valueExtent(chart, "y2");
  /** @param {number} value */
  const toFirst = (value) => low + ((value - low2) * (high - low)) / (high2 - low2);
  /** @type {(ticks: number[] | undefined, options: object) => Plot.Markish} */
  const axis = chart.rotated ? Plot.axisX : Plot.axisY;
  const [first, second] = chart.rotated ? ["bottom", "top"] : ["left", "right"];
  const common = { tickSize: 0, tickFormat: tickLabel, labelArrow: "none", labelAnchor: "center" };
  const marks = [
    axis(undefined, { ...common, anchor: first, label: chart.y.label ?? null }),
    axis(roundTicks(low2, high2), {
      ...common,
      anchor: second,
      label: chart.y2?.label ?? null,
      [chart.rotated ? "x" : "y"]: toFirst,
      text: tickLabel,
    }),
  ];
  return { toFirst, marks };
}

/** About five round numbers. @param {number} low @param {number} high */
function roundTicks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = power * ([1, 2, 5].find((factor) => (high - low) / (factor * power) <= 6) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from(
    { length: Math.floor(high / step) - first + 1 },
    (_, index) => (first + index) * step,
  );
}

/**
 * @param {Chart} chart
 * @param {Series} series
 * @param {Point[]} points
 * @param {string} colour
 * @returns {Plot.Markish[]}
 */
function seriesMarks(chart, series, points, colour) {
  const [across, up] = chart.rotated ? ["y", "x"] : ["x", "y"];
  const place = { [across]: "x", [up]: "y" };
  if (series.mark === "scatter") {
    return [
      Plot.dot(points, {
        ...place,
        fill: colour,
        r: points.length > 500 ? 1.8 : 3,
        fillOpacity: 0.75,
      }),
    ];
  }
  if (series.mark === "bar") {
    const [start, end] = barSpan(chart, series, points);
    const inset = points.length > 150 ? 0 : 0.5;
    return [
      Plot.rect(points, {
        [`${across}1`]: (/** @type {Point} */ point) => Number(point.x) + start,
        [`${across}2`]: (/** @type {Point} */ point) => Number(point.x) + end,
        [`${up}1`]: Math.max(0, chart.y.min ?? 0),
        [`${up}2`]: "y",
        ...(chart.rotated
          ? { insetTop: inset, insetBottom: inset }
          : { insetLeft: inset, insetRight: inset }),
        fill: colour,
        rx: 1.5,
      }),
    ];
  }
  /** @type {Plot.CurveName} */
  const curve =
    series.mark === "spline"
      ? `monotone-${chart.rotated ? "y" : "x"}`
      : series.mark === "step"
        ? "step"
        : "linear";
  const area = chart.rotated ? Plot.areaX : Plot.areaY;
  return [
    series.mark === "area" ? area(points, { ...place, fill: colour, fillOpacity: 0.2 }) : null,
    Plot.line(points, { ...place, curve, stroke: colour, strokeWidth: 2 }),
    chart.series.every(({ x }) => x.length <= FEW_POINTS)
      ? Plot.dot(points, { ...place, fill: colour, r: 2.5 })
      : null,
  ];
}

/**
 * Where a bar starts and ends, measured from its x. Bars of several series stand side by side.
 * @param {Chart} chart
 * @param {Series} series
 * @param {Point[]} points
 */
function barSpan(chart, series, points) {
  const bars = chart.series.filter(({ mark }) => mark === "bar");
  const sorted = [...new Set(points.map((point) => Number(point.x)))].sort((a, b) => a - b);
  const gaps = sorted.slice(1).map((x, index) => x - sorted[index]);
  const gap = chart.x.category || !gaps.length ? 1 : gaps.reduce((a, b) => Math.min(a, b));
  const whole = (!chart.x.category && series.width) || gap * 0.72;
  const start = whole * (bars.indexOf(series) / bars.length - 0.5);
  return [start, start + whole / bars.length];
}

/**
 * The title and the legend, as marks above the frame, so that a downloaded chart has them too.
 * @param {Chart} chart
 * @param {number} width
 */
function headingMarks({ title, legend, series }, width) {
  /** @type {{text: string, dx: number, line: number, fill?: string, fontWeight?: number}[]} */
  const texts = title ? [{ text: title, dx: 0, line: 0, fontWeight: 600 }] : [];
  let line = texts.length;
  let dx = 0;
  for (const [index, { name }] of (legend ? series : []).entries()) {
    const needed = name.length * CHARACTER_WIDTH + 32;
    if (dx > 0 && dx + needed > width - 72) [line, dx] = [line + 1, 0];
    texts.push({ text: "●", dx, line, fill: colourOf(index) }, { text: name, dx: dx + 15, line });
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
