/** Running that concerns many cells: all of them, those that follow a change, and their staleness. */

import { debounce } from "../dom.js";
import { isProse } from "../notebook/content.js";
import { isBif } from "../notebook/notations.js";
import { Provenance } from "../notebook/provenance.js";
import { cellsSeenBy } from "../notebook/scope.js";
import { announce } from "../ui/notices.js";

/** @import { Cell } from "../notebook/content.js" */
/** @import { KeptOutput } from "../notebook/kept.js" */
/** @import { CellList } from "./cell-list.js" */

const STALE_DELAY = 120;

export class NotebookRuns {
  #list;
  #onOutput;
  #checkStaleSoon = debounce(() => this.#checkStale(), STALE_DELAY);

  /** @param {CellList} list @param {(live: boolean) => void} onOutput */
  constructor(list, onOutput) {
    this.#list = list;
    this.#onOutput = onOutput;
    this.provenance = new Provenance(list.notebook, Date.now());
    list.notebook.subscribe(this.#checkStaleSoon);
  }

  /**
   * Shows the outputs of the last visit, and runs the cells that run by themselves.
   * @param {Map<string, KeptOutput>} kept
   * @param {boolean} withForms Queries with parameters run too, to show their forms.
   */
  resume(kept, withForms) {
    const views = this.#list.views.filter(({ cell }) => !isProse(cell) && cell.text.trim());
    for (const { cell, runner } of views) {
      const output = kept.get(cell.name);
      if (output) runner.restore(output);
    }
    this.#checkStale();
    // Python waits for the user.
    for (const { cell, runner, element } of views) {
      const hasForm = withForms && /\bparameters\(/.test(cell.text);
      const asked = cell.kind === "query" && (cell.attributes["data-run"] === "onload" || hasForm);
      if (element.dataset.state !== "idle" || !(asked || cell.kind === "data")) continue;
      // The rows that a kept preview left out can be had only from a new run.
      const whole = !runner.stale && !runner.output.items.some((item) => "cut" in item);
      if (!runner.earlier) runner.start();
      else if (asked || !whole) runner.refresh();
    }
  }

  /** @returns {[name: string, output: KeptOutput][]} */
  outputs() {
    return this.#list.views.flatMap(({ cell, runner: { kept } }) =>
      kept ? [[cell.name, kept]] : [],
    );
  }

  all() {
    for (const view of this.#list.views) view.run();
  }

  clearOutputs() {
    for (const view of this.#list.views) if (!isProse(view.cell)) view.runner.reset();
    this.#onOutput(false);
  }

  /** Python's variables and facts are gone from the engine. */
  forgetPython() {
    for (const { cell, runner } of this.#list.views)
      if (cell.kind === "python" && !runner.earlier) this.provenance.lose(cell);
    this.#checkStale();
  }

  /**
   * Brings the answers that rest on a program up to date with a probability that is moving.
   * @param {Cell} program
   * @param {boolean} settled Until then, only the answers on the screen follow.
   */
  follow(program, settled) {
    const { cells } = this.#list.notebook;
    for (const { cell, runner, element } of this.#list.views) {
      if (!["query", "program"].includes(cell.kind) || !runner.follows) continue;
      if (!cellsSeenBy(cells, cell).includes(program)) continue;
      const { top, bottom } = element.getBoundingClientRect();
      const wanted = settled || (top < innerHeight && bottom > 0);
      if (wanted && this.provenance.isStale(cell)) runner.refresh();
    }
  }

  /** Runs a query that draws a program, adding it below unless it is there. @param {Cell} program */
  draw(program) {
    const text = isBif(program.text) ? "network." : "draw_model.";
    const { cells } = this.#list.notebook;
    const next = cells[cells.indexOf(program) + 1];
    this.#list.select(program, "cell");
    const query =
      next?.text === text ? next : this.#list.insert({ kind: "query", text }, "below", "cell");
    if (query) this.#list.viewOf(query).run();
  }

  /** @param {Cell} cell @param {boolean} live */
  afterRun(cell, live) {
    this.#checkStaleSoon();
    this.#onOutput(live);
    const view = this.#list.viewOf(cell);
    const failed = view.element.dataset.state === "error";
    if (!live && (cell.kind === "program" || (failed && cell.kind === "query"))) view.check();
    if (cell === this.#list.selected || failed) {
      announce(`${cell.name}: ${view.runner.output.element.textContent?.slice(0, 200) || "done"}`);
    }
  }

  #checkStale() {
    const known = new Map();
    for (const view of this.#list.views) view.runner.checkStale(known);
  }
}
