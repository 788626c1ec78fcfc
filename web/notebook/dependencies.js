/** What an output was made from, so that it can be marked stale. Python is judged by its words alone. */

import { cellsSeenBy } from "./scope.js";

/** @import { Cell } from "./content.js" */

/** How often a cell has run, and with what text the last time. @typedef {{times: number, text: string}} Runs */

const FEEDS_PROLOG = /\bprolog\s*\.\s*(facts|predicate|consult|load)\b/;
/** Wherever a Python cell may make or change a name: assignments, definitions, imports and `rows.append(`. */
const MAKES_NAMES =
  /^ *([\w, .[\]"']+?) *[-+*/]?=(?!=)|^(?:def|class|import|from) (.*)|^ *(\w+)\.(?:append|extend|update)\(/gm;
const NAMES_A_PREDICATE = /(?:facts\(\s*["']|name=["']|^def )(\w+)/gm;

/** A Python cell that hands facts or predicates to Prolog. @param {Cell} cell */
export const feedsProlog = (cell) => cell.kind === "python" && FEEDS_PROLOG.test(cell.text);

/**
 * Everything whose change makes the output of `cell` stale, as values to compare with `===`.
 * @param {{cells: Cell[], seed: number}} notebook
 * @param {Cell} cell
 * @param {(cell: Cell) => Runs} runsOf
 * @returns {(string | number)[]}
 */
export function inputsOf({ cells, seed }, cell, runsOf) {
  if (cell.kind === "data") return sourceOf(cell);
  const asksProlog = cell.kind !== "python" || /\bprolog\.(query|once)\b/.test(cell.text);
  const seen = cellsSeenBy(cells, cell).filter(
    ({ kind }) => asksProlog || (kind === "data" && wordsOf(cell).has("data")),
  );
  const feeders = asksProlog ? feedersOf(cells, cell, seen) : [];
  const readers = cell.kind === "python" ? [cell, ...feeders] : feeders;
  return [
    seed,
    ...[cell, ...seen].flatMap(sourceOf),
    ...feeders.flatMap((feeder) => [feeder.text, runsOf(feeder).times]),
    ...suppliersOf(cells, readers).flatMap((supplier) => [supplier.text, runsOf(supplier).text]),
  ];
}

/** @param {Cell} cell */
const sourceOf = ({ kind, text, attributes }) =>
  kind === "data" ? [text, JSON.stringify(attributes)] : [text];

/**
 * Every feeding cell above. One below counts only for a predicate that is mentioned here and that
 * none above supplies, so that a notebook run from top to bottom ends with nothing stale.
 * @param {Cell[]} cells
 * @param {Cell} cell
 * @param {Cell[]} seen
 */
function feedersOf(cells, cell, seen) {
  const position = cells.indexOf(cell);
  const above = cells.slice(0, position).filter(feedsProlog);
  const supplied = new Set([cell, ...above].flatMap(predicatesOf));
  const code = [cell, ...seen.filter(({ kind }) => kind === "program")];
  /** @param {string} name */
  const isWanted = (name) => !supplied.has(name) && code.some((each) => wordsOf(each).has(name));
  const below = cells.slice(position + 1).filter(feedsProlog);
  return [...above, ...below.filter((feeder) => predicatesOf(feeder).some(isWanted))];
}

/** @param {Cell} cell */
const predicatesOf = ({ text }) => [...text.matchAll(NAMES_A_PREDICATE)].map(([, name]) => name);

/**
 * The Python cells that make the variables which `readers` use, and so on upwards.
 * @param {Cell[]} cells
 * @param {Cell[]} readers
 */
function suppliersOf(cells, readers) {
  /** @type {Cell[]} */
  const below = [];
  return cells.toReversed().filter((cell) => {
    if (cell.kind !== "python") return false;
    const supplies = analysed(cell).made.some((name) =>
      below.some((reader) => wordsOf(reader).has(name)),
    );
    if (supplies || readers.includes(cell)) below.push(cell);
    return supplies;
  });
}

/** @type {WeakMap<Cell, {text: string, words: Set<string>, made: string[]}>} */
const analyses = new WeakMap();

/** @param {Cell} cell */
function analysed(cell) {
  const { text } = cell;
  let analysis = analyses.get(cell);
  if (analysis?.text !== text) {
    const targets = [...text.matchAll(MAKES_NAMES)].map((match) =>
      match.slice(1).join(" ").replace(/\(.*/, ""),
    );
    const made = targets.join(" ").match(/\b(?!import\b|as\b)[a-z_]\w*/gi) ?? [];
    analysis = { text, words: new Set(text.match(/\w+/g)), made };
    analyses.set(cell, analysis);
  }
  return analysis;
}

/** @param {Cell} cell */
const wordsOf = (cell) => analysed(cell).words;
