/** A `c3` dict, or a chart from Python, reduced to series. */

/**
 * @typedef {object} Chart
 * @property {"chart"} type
 * @property {Series[]} series
 * @property {Axis} x
 * @property {Axis} y
 * @property {Axis} [y2] Present if a series uses it.
 * @property {boolean} rotated The x axis runs down the side.
 * @property {boolean} legend
 * @property {string} [title]
 * @property {number} [height] In pixels.
 */

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {"line" | "spline" | "step" | "area" | "bar" | "scatter" | "pie" | "donut"} mark
 *   A pie or a donut is the chart's only series, with a slice for each x.
 * @property {(number | string)[]} x Strings on a category axis, and numbers on any other.
 * @property {(number | null)[]} y As long as `x`; null is a gap.
 * @property {"y" | "y2"} axis
 * @property {number} [width] Bars on a numeric axis: each bar's width in x units, centred on x.
 * @property {number} [stack] Series with the same number stand on top of each other.
 */

/** @typedef {{category?: boolean, label?: string, min?: number, max?: number}} Axis */

/** @typedef {{x: number, base: number, y: number, label: string}} Point A bar runs from `base` to `y`. */

export {};
