/** Which cells a cell sees, and so what its output depends on. The kernel applies the same rules. */

import { hasFlag, isProse } from "./content.js";

/** @import { Cell } from "./content.js" */
/** @import { Cell as KernelCell } from "../kernel/protocol.js" */

/**
 * The program and data cells that load for `cell`, in page order.
 * @param {Cell[]} cells
 * @param {Cell} cell
 */
export function cellsSeenBy(cells, cell) {
  const position = cells.indexOf(cell);
  const nearest = cells.findLast((other, index) => index <= position && other.kind === "program");
  return cells.filter((other, index) => {
    if (other.kind !== "program") return other.kind === "data";
    if (other === nearest) return true;
    return hasFlag(other, "background") && (index < position || !hasFlag(other, "below"));
  });
}

/** A Python cell that does more with `prolog` than ask it questions. */
const FEEDS_PROLOG = /\bprolog\s*\.\s*(?!query\b|once\b)\w/;

/** @param {Cell} cell */
export const feedsProlog = (cell) => cell.kind === "python" && FEEDS_PROLOG.test(cell.text);

/**
 * Everything whose change makes the output of `cell` stale, as values to compare with `===`.
 * @param {{cells: Cell[], seed: number}} notebook
 * @param {Cell} cell
 * @param {(cell: Cell) => number} timesRun
 * @returns {(string | number)[]}
 */
export function inputsOf({ cells, seed }, cell, timesRun) {
  if (cell.kind === "data") return dataInputs(cell);
  const seen = cellsSeenBy(cells, cell);
  const standsAlone = cell.kind === "python" && !/\bprolog\b/.test(cell.text);
  const feeders = cells.slice(0, cells.indexOf(cell)).filter(feedsProlog);
  return [
    cell.text,
    seed,
    ...seen.flatMap((other) =>
      other.kind === "data" ? dataInputs(other) : standsAlone ? [] : other.text,
    ),
    ...(standsAlone ? [] : feeders.flatMap((feeder) => [feeder.text, timesRun(feeder)])),
  ];
}

/** @param {Cell} cell */
const dataInputs = (cell) => [cell.text, JSON.stringify(cell.attributes)];

/**
 * The notebook as a request carries it. Text that the kernel will not read stays behind.
 * @param {Cell[]} cells
 * @param {Cell} subject
 * @returns {KernelCell[]}
 */
export function kernelCells(cells, subject) {
  return cells
    .filter((cell) => !isProse(cell))
    .map((cell) => {
      const { name, kind, attributes } = cell;
      if (kind === "program") {
        const background = hasFlag(cell, "background");
        return { name, kind, text: cell.text, background, below: hasFlag(cell, "below") };
      }
      if (kind !== "data") return { name, kind, text: cell === subject ? cell.text : "" };
      const decimal = /** @type {const} */ ([".", ","]).find(
        (mark) => mark === attributes["data-decimal"],
      );
      const header = "data-header" in attributes ? hasFlag(cell, "header") : undefined;
      return {
        name,
        kind,
        text: cell.text,
        predicate: attributes["data-predicate"],
        decimal,
        header,
      };
    });
}
