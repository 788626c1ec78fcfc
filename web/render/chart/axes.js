/** Where an axis starts and ends, and which ticks fit on it. */

import { rounded } from "../../format.js";
import { FONT_SIZE, shortened, widthOf } from "./look.js";

/** @import { Axis } from "./types.js" */
/** @typedef {{domain: number[], ticks: number[], labels: string[]}} Ticks */

const GAP = 14;

/** @param {number[]} values */
export function extent(values) {
  const finite = values.filter(Number.isFinite);
  if (!finite.length) return [0, 1];
  return [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))];
}

/**
 * Round ticks whose labels do not touch.
 * @param {Axis} axis
 * @param {number[]} range Of what is drawn.
 * @param {object} options
 * @param {number} options.room In pixels along the axis.
 * @param {boolean} options.level The axis is horizontal.
 * @param {boolean} options.whole The values are whole numbers, so the ticks are too.
 * @param {boolean} [options.widen] To round ends, where the axis sets none.
 * @returns {Ticks}
 */
export function numberTicks(axis, range, { room, level, whole, widen }) {
  let [low, high] = [axis.min ?? range[0], axis.max ?? range[1]];
  if (!(high - low > Math.abs(low) * 1e-12)) {
    const margin = Math.max(1, Math.abs(low) * 1e-9);
    [low, high] =
      axis.min === undefined && low ? [low - margin, low + margin] : [low, low + margin];
  }
  const most = Math.max(room / (level ? 70 : 36), 2);
  let step = roundStep(Math.max(high / most - low / most, whole ? 1 : 0));
  for (; ; step = roundStep(step * 1.5)) {
    const domain = [
      widen && axis.min === undefined ? step * Math.floor(low / step + 1e-9) : low,
      widen && axis.max === undefined ? step * Math.ceil(high / step - 1e-9) : high,
    ];
    const first = Math.ceil(domain[0] / step - 1e-9);
    const length = Math.floor(domain[1] / step + 1e-9) - first + 1 || 0;
    const ticks = Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(15)));
    const labels = ticks.map((tick) => tickLabel(tick, step));
    const between = room * (step / (domain[1] - domain[0]));
    if (!level || length <= 2 || between >= widthOf(labels) + GAP) return { domain, ticks, labels };
  }
}

/** The next of 1, 2, 5, 10, ... @param {number} least */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least * 0.999) ?? 10);
}

/** @param {number} value @param {number} step */
function tickLabel(value, step) {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || step >= 1e6)) return value.toExponential().replace("+", "");
  // A year has no separator.
  return size >= 1e4 && step >= 1 ? value.toLocaleString("en") : rounded(value, 15);
}

/**
 * Categories stand at 0, 1, 2, ..., so that every kind of mark can share their axis.
 * @param {string[]} categories
 * @param {number} labelWidth
 * @param {number} room In pixels along the axis.
 * @returns {Ticks}
 */
export function categoryTicks(categories, labelWidth, room) {
  const every = Math.ceil((categories.length * (FONT_SIZE + 5)) / Math.max(room, 30));
  const ticks = [...categories.keys()].filter((index) => index % every === 0);
  const labels = ticks.map((index) => shortened(categories[index], labelWidth));
  return { domain: [-0.5, categories.length - 0.5], ticks, labels };
}
