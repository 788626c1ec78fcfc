/** The notebook's cells on the page: which is selected, and running them. */

import { Plus } from "lucide";
import { debounce, h } from "../dom.js";
import { KINDS, isProse } from "../notebook/content.js";
import { inputsOf } from "../notebook/dependencies.js";
import { cellsSeenBy } from "../notebook/scope.js";
import { icon } from "../ui/icons.js";
import { announce } from "../ui/notices.js";
import { CellToolbar } from "./cell-toolbar.js";
import { CellView } from "./cell-view.js";
import { handleKeys } from "./keys.js";

/** @import { Place } from "../kernel/protocol.js" */
/** @import { Cell, Kind } from "../notebook/content.js" */
/** @import { Notebook } from "../notebook/notebook.js" */
/** @import { Engine } from "./engine.js" */

/** Editors are made for the first screen at once, for the next cells soon, and for the rest when near. */
const MOUNTED_AT_ONCE = 8;
const MOUNTED_SOON = 80;
const STALE_DELAY = 120;

export class CellList {
  /** @type {Cell | undefined} */
  selected;
  /** @type {Map<Cell, CellView>} Deleted cells stay, so that undo brings their output back. */
  #views = new Map();
  #cells = h("div", { class: "cells" });
  #toolbar = new CellToolbar(this);
  #checkStaleSoon = debounce(() => this.#checkStale(), STALE_DELAY);
  #nearViewport = new IntersectionObserver(
    (entries) =>
      entries.forEach(
        ({ target, isIntersecting }) => isIntersecting && this.#viewAt(target)?.mount(),
      ),
    { rootMargin: "800px" },
  );

  /** @param {Notebook} notebook @param {Engine} engine */
  constructor(notebook, engine) {
    this.notebook = notebook;
    this.engine = engine;
    this.element = h("div", { class: "notebook" }, this.#cells, this.#addBar());
    this.#cells.addEventListener("focusin", ({ target }) => this.#mark(this.#viewAt(target)?.cell));
    handleKeys(this);
    notebook.subscribe(({ type }) => {
      if (type === "cells") this.#arrange();
      this.#checkStaleSoon();
    });
    this.#arrange();
  }

  /** Call once the list is in the page. */
  start() {
    const views = this.#allViews();
    for (const view of views.slice(0, MOUNTED_AT_ONCE)) view.mount();
    const later = views.slice(MOUNTED_AT_ONCE, MOUNTED_SOON);
    const mountNext = () => {
      if (!this.element.isConnected || !later.length) return;
      for (const view of later.splice(0, 4)) view.mount();
      setTimeout(mountNext);
    };
    setTimeout(mountNext);
    // Python waits for the user: only data previews and queries marked for it run by themselves.
    for (const view of views) {
      const { kind, attributes } = view.cell;
      if (kind === "data" || (kind === "query" && attributes["data-run"] === "onload")) view.run();
    }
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

  /** @param {Cell | undefined} cell @param {"cell" | "editor"} focus */
  select(cell, focus) {
    if (!cell) return;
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

  /**
   * @param {Pick<Cell, "kind"> & Partial<Cell>} fields
   * @param {"above" | "below" | "last"} where Relative to the selected cell.
   * @param {"cell" | "editor"} focus
   */
  insert(fields, where, focus) {
    const atEnd = where === "last" || !this.selected;
    const index = atEnd ? this.notebook.cells.length : this.#position + (where === "below" ? 1 : 0);
    const cell = this.notebook.insert(index, fields);
    this.select(cell, focus);
    return cell;
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    const cell = this.notebook[direction]();
    this.select(cell && this.notebook.cells.includes(cell) ? cell : this.selected, "cell");
  }

  runAll() {
    for (const view of this.#allViews()) view.run();
  }

  clearOutputs() {
    for (const view of this.#allViews()) if (!isProse(view.cell)) view.runner.reset();
  }

  forgetPython() {
    for (const view of this.#allViews()) view.runner.forgetPython();
    this.#checkStale();
  }

  /** @param {Cell} cell */
  inputsOf(cell) {
    return inputsOf(this.notebook, cell, (other) => this.viewOf(other).runner.runs);
  }

  /** @param {Cell} cell @param {boolean} failed */
  afterRun(cell, failed) {
    this.#checkStaleSoon();
    const view = this.viewOf(cell);
    if (cell.kind === "program" || (failed && cell.kind === "query")) view.check();
    if (cell === this.selected || failed) {
      announce(`${cell.name}: ${view.runner.output.element.textContent?.slice(0, 200) || "done"}`);
    }
  }

  get #position() {
    return this.selected ? this.notebook.cells.indexOf(this.selected) : -1;
  }

  #allViews() {
    return this.notebook.cells.map((cell) => this.viewOf(cell));
  }

  /** @param {EventTarget | null} target */
  #viewAt(target) {
    const name = target instanceof Element && target.closest(".cell")?.getAttribute("data-name");
    const cell = name ? this.notebook.find(name) : undefined;
    return cell && this.viewOf(cell);
  }

  #checkStale() {
    for (const view of this.#allViews()) view.runner.checkStale();
  }

  /** Makes the page's cells those of the notebook, moving as few as it can. */
  #arrange() {
    const views = this.#allViews();
    const wanted = new Set(views.map(({ element }) => /** @type {Element} */ (element)));
    const present = [...this.#cells.children];
    const position = this.selected ? present.indexOf(this.viewOf(this.selected).element) : -1;
    for (const element of present) if (!wanted.has(element)) element.remove();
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
    for (const view of this.#allViews()) {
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
