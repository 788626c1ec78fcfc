/** The notebook's cells on the page: their order, and which is selected. */

import { Plus } from "lucide";
import { h } from "../dom.js";
import { count } from "../format.js";
import { KINDS, MAX_CELLS, isProse } from "../notebook/content.js";
import { cellsSeenBy } from "../notebook/scope.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/notices.js";
import { CellToolbar } from "./cell-toolbar.js";
import { CellView } from "./cell-view.js";
import { handleKeys } from "./keys.js";
import { NotebookRuns } from "./notebook-runs.js";

/** @import { Place } from "../kernel/protocol.js" */
/** @import { Cell, Kind } from "../notebook/content.js" */
/** @import { Notebook } from "../notebook/notebook.js" */
/** @import { Engine } from "./engine.js" */

/** Editors are made for the first screen at once, for the next cells soon, and for the rest when near. */
const MOUNTED_AT_ONCE = 8;
const MOUNTED_SOON = 80;

export class CellList {
  /** @type {Cell | undefined} */
  selected;
  /** @type {Map<Cell, CellView>} Deleted cells stay, so that undo brings their output back. */
  #views = new Map();
  #cells = h("div", { class: "cells" });
  /** @type {CellView | undefined} */
  #lit;
  #toolbar = new CellToolbar(this);
  #nearViewport = new IntersectionObserver(
    (entries) =>
      entries.forEach(
        ({ target, isIntersecting }) => isIntersecting && this.#viewAt(target)?.mount(),
      ),
    { rootMargin: "800px" },
  );

  /**
   * @param {Notebook} notebook
   * @param {Engine} engine
   * @param {(live: boolean) => void} onOutput An output has changed; if `live`, it soon will again.
   */
  constructor(notebook, engine, onOutput) {
    this.notebook = notebook;
    this.engine = engine;
    this.runs = new NotebookRuns(this, onOutput);
    this.element = h("div", { class: "notebook", tabindex: -1 }, this.#cells, this.#addBar());
    this.#cells.addEventListener("focusin", ({ target }) => this.#mark(this.#viewAt(target)?.cell));
    handleKeys(this);
    notebook.subscribe(({ type }) => type === "cells" && this.#arrange());
    this.#arrange();
  }

  /** Call once the list is in the page. */
  start() {
    const views = this.views;
    for (const view of views.slice(0, MOUNTED_AT_ONCE)) view.mount();
    const later = views.slice(MOUNTED_AT_ONCE, MOUNTED_SOON);
    const mountNext = () => {
      if (!this.element.isConnected || !later.length) return;
      for (const view of later.splice(0, 4)) view.mount();
      setTimeout(mountNext);
    };
    setTimeout(mountNext);
  }

  destroy() {
    this.engine.stop();
    this.#nearViewport.disconnect();
    for (const view of this.#views.values()) view.destroy();
    this.element.remove();
  }

  /** @param {Cell} cell @returns {CellView} */
  viewOf(cell) {
    let view = this.#views.get(cell);
    if (!view) {
      view = new CellView(cell, this);
      this.#views.set(cell, view);
      this.#nearViewport.observe(view.element);
    }
    return view;
  }

  /** With no cell, the list itself takes the keys. @param {Cell | undefined} cell @param {"cell" | "editor"} focus */
  select(cell, focus) {
    if (!cell) return this.element.focus({ preventScroll: true });
    const view = this.viewOf(cell);
    this.#mark(cell);
    if (focus === "editor") view.edit();
    else view.focus();
    view.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * Selects a neighbour.
   * @param {number} offset
   * @param {"cell" | "editor"} focus
   * @returns {boolean} Whether there was one.
   */
  step(offset, focus) {
    const next = this.notebook.cells[this.#position + offset];
    if (next) this.select(next, isProse(next) || next.kind === "data" ? "cell" : focus);
    return Boolean(next);
  }

  /** @param {Place} place */
  reveal(place) {
    const cell = this.notebook.find(place.cell);
    if (cell) this.viewOf(cell).edit(place);
  }

  /** Marks one range in the notebook, or none. @param {Place | null} place @param {Place | null} [end] */
  light(place, end) {
    this.#lit?.light(null);
    const cell = place && this.notebook.find(place.cell);
    this.#lit = cell ? this.viewOf(cell) : undefined;
    this.#lit?.light(place, end);
  }

  get breakpoints() {
    return this.views.flatMap((view) => view.breakpoints);
  }

  /**
   * @param {Pick<Cell, "kind"> & Partial<Cell>} fields
   * @param {"above" | "below" | "last"} where Relative to the selected cell.
   * @param {"cell" | "editor"} focus
   */
  insert(fields, where, focus) {
    if (this.#isFull()) return undefined;
    const atEnd = where === "last" || !this.selected;
    const index = atEnd ? this.notebook.cells.length : this.#position + (where === "below" ? 1 : 0);
    const cell = this.notebook.insert(index, fields);
    this.select(cell, focus);
    return cell;
  }

  /** @param {string} name Of a cell in the bin. */
  restore(name) {
    if (!this.#isFull()) this.select(this.notebook.restore(name), "cell");
  }

  /** A longer notebook could be saved, but not opened. */
  #isFull() {
    const full = this.notebook.cells.length >= MAX_CELLS;
    if (full) toast(`A notebook holds at most ${count(MAX_CELLS)} cells.`);
    return full;
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    const cell = this.notebook[direction]();
    this.select(cell && this.notebook.cells.includes(cell) ? cell : this.selected, "cell");
  }

  get #position() {
    return this.selected ? this.notebook.cells.indexOf(this.selected) : -1;
  }

  /** In page order. */
  get views() {
    return this.notebook.cells.map((cell) => this.viewOf(cell));
  }

  /** @param {EventTarget | null} target */
  #viewAt(target) {
    const name = target instanceof Element && target.closest(".cell")?.getAttribute("data-name");
    const cell = name ? this.notebook.find(name) : undefined;
    return cell && this.viewOf(cell);
  }

  /** Makes the page's cells those of the notebook, moving as few as it can. */
  #arrange() {
    const views = this.views;
    const wanted = new Set(views.map(({ element }) => /** @type {Element} */ (element)));
    const present = [...this.#cells.children];
    const position = this.selected ? present.indexOf(this.viewOf(this.selected).element) : -1;
    for (const { cell, element, runner } of this.#views.values()) {
      if (wanted.has(element) || !element.parentNode) continue;
      element.remove();
      runner.cancel();
      if (cell.kind === "python") this.runs.provenance.lose(cell);
    }
    let cursor = this.#cells.firstElementChild;
    for (const view of views) {
      if (view.element === cursor) cursor = cursor.nextElementSibling;
      else this.#cells.insertBefore(view.element, cursor);
      view.update();
    }
    const { cells } = this.notebook;
    const gone = this.selected && this.#position < 0;
    this.#mark(gone ? (cells[position] ?? cells.at(-1)) : this.selected);
  }

  /** Shows which cell is selected and, for a query, the cells that it sees. @param {Cell | undefined} cell */
  #mark(cell) {
    this.selected = cell;
    const { cells } = this.notebook;
    const seen = new Set(cell?.kind === "query" ? cellsSeenBy(cells, cell) : []);
    for (const view of this.views) {
      view.element.classList.toggle("selected", view.cell === cell);
      view.element.classList.toggle("seen", seen.has(view.cell));
      const tabIndex = view.cell === (cell ?? cells[0]) ? 0 : -1;
      if (view.element.tabIndex !== tabIndex) view.element.tabIndex = tabIndex;
    }
    if (cell) this.#toolbar.attach(this.viewOf(cell));
  }

  #addBar() {
    const kinds = /** @type {Kind[]} */ (Object.keys(KINDS)).filter((kind) => kind !== "html");
    const buttons = kinds.map((kind) => {
      const { label } = KINDS[kind];
      const onclick = () => this.insert({ kind }, "last", "editor");
      return h(
        "button",
        { type: "button", class: "button", "aria-label": `Add a ${label} cell`, onclick },
        icon(Plus),
        label,
      );
    });
    return h("div", { class: "add-bar" }, buttons);
  }
}
