/** Which cells a cell sees. The kernel applies the same rules. */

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

/**
 * The notebook as a request carries it. Text that the kernel will not read stays behind.
 * @param {Cell[]} cells
 * @param {Cell} subject
 * @returns {KernelCell[]}
 */
export function kernelCells(cells, subject) {
  return cells
    .filter((cell) => !isProse(cell))
    .filter((cell) => cell.kind !== "query" || cell === subject || cell.text.trim())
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
        rows: attributes["data-rows"],
        header,
      };
    });
}

/** The values set in a query's form, as they were typed. @param {Cell} cell @returns {Record<string, string>} */
export function parametersOf({ attributes }) {
  try {
    const entries = Object.entries(JSON.parse(attributes["data-parameters"] ?? "{}"));
    return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
  } catch {
    return {};
  }
}
