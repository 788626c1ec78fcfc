/** A notebook's deleted cells, and where each goes back. */

/** @import { Cell } from "./content.js" */

/**
 * @typedef {object} BinnedCell
 * @property {Cell} cell No other cell takes its name while it is in the bin.
 * @property {number} deleted When, in milliseconds since the epoch.
 * @property {string[]} above The names of its neighbours, the nearest first. Deleted ones count,
 * @property {string[]} below so that cells come back in their old order whichever returns first.
 */

const NEIGHBOURS = 30;

/**
 * @param {Cell} cell
 * @param {string[]} names Of the notebook's cells, this one among them.
 * @param {BinnedCell[]} bin The last deleted first.
 * @returns {BinnedCell}
 */
export function binned(cell, names, bin) {
  const order = [...names];
  for (const each of bin) order.splice(placeOf(each, order), 0, each.cell.name);
  const position = order.indexOf(cell.name);
  return {
    cell,
    deleted: Date.now(),
    above: order.slice(0, position).reverse().slice(0, NEIGHBOURS),
    below: order.slice(position + 1, position + 1 + NEIGHBOURS),
  };
}

/**
 * The index beside the nearest of its old neighbours that is still there.
 * @param {BinnedCell} binnedCell
 * @param {string[]} names
 */
export function placeOf({ above, below }, names) {
  if (!above.length) return 0;
  for (let distance = 0; distance < NEIGHBOURS; distance += 1) {
    if (names.includes(above[distance])) return names.indexOf(above[distance]) + 1;
    if (names.includes(below[distance])) return names.indexOf(below[distance]);
  }
  return names.length;
}
