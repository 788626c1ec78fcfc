/** What each cell's last run was made from, so that its output can be marked stale. */

import { fingerprint } from "./fingerprint.js";
import { cellsSeenBy } from "./scope.js";

/** @import { Cell } from "./content.js" */

/**
 * One run, as plain data that is kept with its output. The engine names what a run reads and
 * writes: `variable rows`, `predicate sales` and, for a Python cell, `cell p1`.
 * @typedef {object} Run
 * @property {number} time Greater than that of every run before it.
 * @property {string} sources The fingerprint of the text that it read, and the seed.
 * @property {Record<string, number>} reads For each name, the time of the run that wrote it, or 0.
 * @property {string[]} writes
 */

/** Besides a cell's text, these decide what it gives. */
const SETTINGS = ["predicate", "header", "decimal", "rows", "parameters"];

/** @type {WeakMap<Cell, {text: string, attributes: object, print: string}>} A table may be megabytes. */
const prints = new WeakMap();

/** @param {Cell} cell */
function printOf(cell) {
  const { text, attributes } = cell;
  let known = prints.get(cell);
  if (known?.text !== text || known.attributes !== attributes) {
    const settings = JSON.stringify(SETTINGS.map((name) => attributes[`data-${name}`]));
    known = { text, attributes, print: fingerprint(text) + settings };
    prints.set(cell, known);
  }
  return known.print;
}

/** @param {string} name */
const isPredicate = (name) => name.startsWith("predicate ");

export class Provenance {
  #notebook;
  /** @type {WeakMap<Cell, Run>} */
  #runs = new WeakMap();
  #time;

  /** @param {{cells: Cell[], seed: number}} notebook @param {number} time Later than any kept run. */
  constructor(notebook, time = 0) {
    this.#time = time;
    this.#notebook = notebook;
  }

  /** @param {Cell} cell */
  runOf(cell) {
    return this.#runs.get(cell);
  }

  /** @param {Cell} cell @param {Run} run From an earlier visit. */
  restore(cell, { time, sources, reads, writes }) {
    this.#runs.set(cell, { time, sources, reads: { ...reads }, writes: [...writes] });
    this.#time = Math.max(this.#time, time);
  }

  /**
   * Notes the text that a run starts from.
   * @param {Cell} cell
   * @returns {(names: {reads?: string[], writes?: string[]}) => void} Takes what the engine recorded.
   */
  begin(cell) {
    const sourcesGiven = this.#sources(cell);
    const writes = this.#runs.get(cell)?.writes ?? [];
    /** @type {Run} */
    const run = { time: (this.#time += 1), sources: sourcesGiven({}), reads: {}, writes };
    this.#runs.set(cell, run);
    return (names) => {
      // Python can forge an event.
      const [reads, writes] = [names.reads, names.writes].map((list) => [list ?? []].flat());
      for (const name of reads.map(String)) run.reads[name] = this.#writer(name, cell)?.time ?? 0;
      run.writes = writes.map(String);
      if (run.sources) run.sources = sourcesGiven(run.reads);
    };
  }

  /** What a Python cell made is gone from the engine. @param {Cell} cell */
  lose(cell) {
    const run = this.#runs.get(cell);
    if (run) run.sources = "";
  }

  /** @param {Cell} cell */
  suppliesPredicates(cell) {
    return cell.kind === "python" && Boolean(this.#runs.get(cell)?.writes.some(isPredicate));
  }

  /**
   * Whether something that the cell's last run read has changed since.
   * @param {Cell} cell
   * @param {Map<Cell, boolean>} known Verdicts so far, to share between calls.
   * @returns {boolean}
   */
  isStale(cell, known = new Map()) {
    const run = this.#runs.get(cell);
    if (run && !known.has(cell)) {
      known.set(cell, false);
      const changed =
        run.sources !== this.#sources(cell)(run.reads) ||
        Object.keys(run.reads).some((name) => this.#hasChanged(name, cell, run, known));
      known.set(cell, changed);
    }
    return known.get(cell) ?? false;
  }

  /** @param {string} name @param {Cell} reader @param {Run} run @param {Map<Cell, boolean>} known */
  #hasChanged(name, reader, run, known) {
    const written = run.reads[name];
    const writers = this.#writers(name, reader);
    const source = writers.find(({ time }) => time === written);
    if (written && (!source || this.isStale(source.cell, known))) return true;
    if (isPredicate(name)) return this.#writer(name, reader)?.time !== source?.time;
    // A cell further down may reuse a variable's name: running from the top leaves nothing stale.
    return writers.some(({ time, above }) => time > run.time && above);
  }

  /** The other Python cells whose last runs wrote a name, in page order. @param {string} name @param {Cell} reader */
  #writers(name, reader) {
    const { cells } = this.#notebook;
    const position = cells.indexOf(reader);
    return cells.flatMap((cell, index) => {
      const run = cell.kind === "python" && cell !== reader && this.#runs.get(cell);
      return run && run.writes.includes(name)
        ? { cell, time: run.time, above: index < position }
        : [];
    });
  }

  /** A predicate comes from the nearest cell above, and a variable from the last run. @param {string} name @param {Cell} reader */
  #writer(name, reader) {
    const writers = this.#writers(name, reader);
    if (isPredicate(name)) return writers.findLast(({ above }) => above) ?? writers.at(0);
    return writers.sort((a, b) => a.time - b.time).at(-1);
  }

  /**
   * The fingerprint of the notebook as it is now, for a cell whose reads are told later.
   * @param {Cell} cell
   * @returns {(reads: Run["reads"]) => string}
   */
  #sources(cell) {
    const { cells, seed } = this.#notebook;
    const { kind } = cell;
    const own = `${kind} ${printOf(cell)} ${kind === "data" ? "" : seed}`;
    const seen = (kind === "data" ? [] : cellsSeenBy(cells, cell)).map((other) => ({
      name: `cell ${other.name}`,
      isProgram: other.kind === "program",
      print: printOf(other),
    }));
    return (reads) => {
      const all =
        kind !== "python" || seen.some(({ name, isProgram }) => isProgram && name in reads);
      const read = seen.filter(({ name }) => all || name in reads);
      return fingerprint([own, ...read.map(({ print }) => print)].join("\n"));
    };
  }
}
