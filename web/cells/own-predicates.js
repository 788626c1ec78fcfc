/** The predicates of a cell's scope, for help. While the engine is busy, the editor's reading serves. */

import { argumentsOf, programLanguage } from "../editor/prolog-language.js";
import { cellsSeenBy } from "../notebook/scope.js";

/** @import { PredicateHelp } from "../kernel/protocol.js" */
/** @import { Cell } from "../notebook/content.js" */
/** @import { CellList } from "./cell-list.js" */

const MOST_READ = 50_000;

/** @type {WeakMap<Cell, PredicateHelp[]>} */
const lastKnown = new WeakMap();

/** @param {Cell} cell @param {CellList} list */
export async function ownPredicates(cell, { engine, notebook }) {
  const fresh = await engine.ownPredicates(cell);
  if (fresh) return lastKnown.set(cell, fresh).get(cell) ?? [];
  const programs = cellsSeenBy(notebook.cells, cell).filter(({ kind }) => kind === "program");
  const all = [...(lastKnown.get(cell) ?? []), ...programs.flatMap(headsOf)];
  return [...Map.groupBy(all, ({ name, arity }) => `${name}/${arity}`).values()].map(([a]) => a);
}

/** @param {Cell} cell @returns {PredicateHelp[]} */
function headsOf(cell) {
  const text = cell.text.slice(0, MOST_READ);
  /** @type {PredicateHelp[]} */
  const heads = [];
  let [line, counted] = [1, 0];
  programLanguage.parser.parse(text).iterate({
    enter({ name: token, from, to }) {
      if (token !== "prolog-head") return;
      line += text.slice(counted, from).split("\n").length - 1;
      counted = from;
      const { arity, length } = argumentsOf(text.slice(to, to + 500));
      const [name, signature] = [text.slice(from, to), text.slice(from, to + length)];
      const place = { cell: cell.name, line, column: 1 };
      heads.push({ name, arity, signature, doc: "", topic: cell.name, place });
    },
  });
  return heads;
}
