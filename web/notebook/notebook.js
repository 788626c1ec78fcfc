/** The open notebook: every change goes through here, and changes to the list of cells can be undone. */

import { binned, placeOf } from "./bin.js";
import { CONTENT_VERSION, KINDS, freeName } from "./content.js";

/** @import { BinnedCell } from "./bin.js" */
/** @import { Cell, Content, Kind } from "./content.js" */

/**
 * What changed: one cell's `text` or parameters, the list of `cells` or their settings, or the
 * title or seed. `binned` are the cells that the change put in the bin.
 * @typedef {{type: "text", cell: Cell} | {type: "cells", binned: Cell[]} | {type: "details"}} Change
 */

/**
 * The list of cells at one moment. It leaves their text out, which each editor undoes by itself.
 * @typedef {{cell: Cell, name: string, kind: Kind, attributes: Cell["attributes"]}[]} Arrangement
 */

const UNDO_STEPS = 200;
const PARAMETERS = "data-parameters";

export class Notebook {
  /** @type {Set<(change: Change) => void>} */
  #listeners = new Set();
  /** @type {{arrangement: Arrangement, cell: Cell}[]} */
  #past = [];
  /** @type {{arrangement: Arrangement, cell: Cell}[]} */
  #future = [];

  /** @param {Content} content @param {BinnedCell[]} bin */
  constructor({ title, seed, attributes, cells }, bin = []) {
    /** The last deleted first. The array is replaced, never changed. */
    this.bin = bin;
    this.title = title;
    this.seed = seed;
    this.attributes = attributes;
    this.cells = cells.map((cell) => ({ ...cell }));
  }

  /** @returns {Content} A copy that later changes leave alone. */
  content() {
    const { title, seed, attributes } = this;
    const cells = this.cells.map((cell) => ({ ...cell }));
    return { version: CONTENT_VERSION, title, seed, attributes, cells };
  }

  /** @param {(change: Change) => void} listener */
  subscribe(listener) {
    this.#listeners.add(listener);
  }

  /** @param {string} name */
  find(name) {
    return this.cells.find((cell) => cell.name === name);
  }

  /** @param {Cell} cell @param {string} text */
  setText(cell, text) {
    if (cell.text === text) return;
    cell.text = text;
    this.#announce({ type: "text", cell });
  }

  /** Like typing, this is no step for undo. @param {Cell} cell @param {Record<string, string>} values */
  setParameters(cell, values) {
    const text = Object.keys(values).length ? JSON.stringify(values) : null;
    cell.attributes = changed(cell.attributes, { [PARAMETERS]: text });
    this.#announce({ type: "text", cell });
  }

  /** @param {{title?: string, seed?: number}} details */
  setDetails({ title = this.title, seed = this.seed }) {
    if (title === this.title && seed === this.seed) return;
    this.title = title;
    this.seed = seed;
    this.#announce({ type: "details" });
  }

  /**
   * A new program cell is seen by every query, which is what a newcomer expects.
   * @param {number} index
   * @param {Pick<Cell, "kind"> & Partial<Cell>} fields
   */
  insert(index, { name, kind, text = "", attributes = startingAttributes(kind) }) {
    const cell = { name: name ?? this.#freeName(kind), kind, text, attributes };
    this.#add(cell, index);
    return cell;
  }

  /** @param {Cell} cell */
  remove(cell) {
    this.#edit(cell, () => this.cells.splice(this.cells.indexOf(cell), 1));
  }

  /** Takes a cell out of the bin, whatever has been done since. @param {string} name */
  restore(name) {
    const found = this.bin.find(({ cell }) => cell.name === name);
    if (!found) return this.find(name);
    const index = placeOf(found, this.#names());
    if (this.find(name)) found.cell.name = this.#freeName(found.cell.kind);
    this.#add(found.cell, index);
    return found.cell;
  }

  /** @param {Cell} cell @param {number} offset */
  move(cell, offset) {
    const from = this.cells.indexOf(cell);
    if (!this.cells[from + offset]) return;
    this.#edit(cell, () => this.cells.splice(from + offset, 0, ...this.cells.splice(from, 1)));
  }

  /** @param {Cell} cell @param {Kind} kind */
  retype(cell, kind) {
    if (cell.kind === kind) return;
    this.#edit(cell, () => {
      const automatic = new RegExp(`^${KINDS[cell.kind].prefix}\\d+$`).test(cell.name);
      if (automatic) cell.name = this.#freeName(kind);
      const kept = Object.entries(cell.attributes).filter(([name]) => !SETTINGS.includes(name));
      cell.attributes = { ...Object.fromEntries(kept), ...startingAttributes(kind) };
      cell.kind = kind;
    });
  }

  /** @param {Cell} cell @param {Record<string, string | null>} changes Null removes an attribute. */
  setAttributes(cell, changes) {
    this.#edit(cell, () => (cell.attributes = changed(cell.attributes, changes)));
  }

  /** @returns {Cell | undefined} The cell that the step was about. */
  undo() {
    return this.#travel(this.#past, this.#future);
  }

  redo() {
    return this.#travel(this.#future, this.#past);
  }

  /**
   * Takes on what another tab saved. Cells that stay keep their identity, and so their outputs.
   * @param {Content} content
   * @param {BinnedCell[]} bin
   */
  adopt({ title, seed, attributes, cells }, bin) {
    this.bin = bin;
    const known = new Map(this.cells.map((cell) => [cell.name, cell]));
    this.cells = cells.map((cell) => Object.assign(known.get(cell.name) ?? {}, cell));
    this.attributes = attributes;
    this.#past = [];
    this.#future = [];
    this.#announce({ type: "cells", binned: [] });
    this.setDetails({ title, seed });
  }

  /** @param {Kind} kind */
  #freeName(kind) {
    return freeName(kind, new Set([...this.#names(), ...this.bin.map(({ cell }) => cell.name)]));
  }

  #names() {
    return this.cells.map((cell) => cell.name);
  }

  /** @param {Cell} cell @param {number} index */
  #add(cell, index) {
    this.#edit(cell, () => this.cells.splice(index, 0, cell));
  }

  /** @returns {Arrangement} */
  #arrangement() {
    return this.cells.map((cell) => {
      const { name, kind, attributes } = cell;
      return { cell, name, kind, attributes };
    });
  }

  /** @param {Cell} cell @param {() => unknown} change */
  #edit(cell, change) {
    this.#past.push({ arrangement: this.#arrangement(), cell });
    if (this.#past.length > UNDO_STEPS) this.#past.shift();
    this.#future = [];
    this.#rearrange(change, cell);
  }

  /**
   * However a cell with text leaves the notebook, it goes to the bin.
   * @param {() => unknown} change
   * @param {Cell} [chosen] This one goes there even if it is empty, so that it can be had back.
   */
  #rearrange(change, chosen) {
    const [before, names] = [[...this.cells], this.#names()];
    change();
    const present = new Set(this.cells);
    const gone = before.filter(
      (cell) => !present.has(cell) && (cell === chosen || cell.text.trim()),
    );
    const stay = this.bin.filter(({ cell }) => !present.has(cell));
    if (gone.length || stay.length < this.bin.length)
      this.bin = [...gone.map((cell) => binned(cell, names, stay)), ...stay];
    this.#announce({ type: "cells", binned: gone });
  }

  /**
   * @param {{arrangement: Arrangement, cell: Cell}[]} from
   * @param {{arrangement: Arrangement, cell: Cell}[]} to
   */
  #travel(from, to) {
    const step = from.pop();
    if (!step) return undefined;
    to.push({ arrangement: this.#arrangement(), cell: step.cell });
    this.#rearrange(() => {
      this.cells = step.arrangement.map(({ cell, name, kind, attributes }) => {
        const values = { [PARAMETERS]: cell.attributes[PARAMETERS] ?? null };
        const kept = kind === cell.kind ? changed(attributes, values) : attributes;
        return Object.assign(cell, { name, kind, attributes: kept });
      });
    });
    return step.cell;
  }

  /** @param {Change} change */
  #announce(change) {
    for (const listener of this.#listeners) listener(change);
  }
}

/** Attributes that mean something for one kind of cell only. */
const SETTINGS = "background below chunk tabled run parameters folded predicate decimal header rows"
  .split(" ")
  .map((name) => `data-${name}`);

/** @param {Kind} kind @returns {Cell["attributes"]} */
const startingAttributes = (kind) => (kind === "program" ? { "data-background": "true" } : {});

/** @param {Cell["attributes"]} attributes @param {Record<string, string | null>} changes */
function changed(attributes, changes) {
  const copy = { ...attributes };
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) delete copy[name];
    else copy[name] = value;
  }
  return copy;
}
