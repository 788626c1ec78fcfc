/** What can be done to the selected cell. The keys, the cell's toolbar and the help all read this table. */

import { KINDS } from "../notebook/content.js";

/** @import { Cell, Kind } from "../notebook/content.js" */
/** @import { CellList } from "./cell-list.js" */

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string[]} keys `Mod` is Ctrl, or ⌘ on a Mac. `D D` is the key twice.
 * @property {boolean} [whileTyping] It also works inside an editor.
 * @property {(list: CellList) => unknown} [inEmpty] What it does in a notebook with no cell.
 * @property {(list: CellList, cell: Cell) => unknown} run
 */

/** @type {Omit<Cell, "name"> | undefined} It outlives a notebook, so cells can be carried to another. */
let clipboard;

/** A new cell is of the selected one's kind, or a query after prose. @param {Cell} cell */
const like = ({ kind }) => ({
  kind: kind === "python" || kind === "program" ? kind : /** @type {Kind} */ ("query"),
});

/** @param {Cell} cell */
const copyOf = ({ kind, text, attributes }) => ({ kind, text, attributes });

/** @param {CellList} list @param {Cell} cell */
function remove(list, cell) {
  list.notebook.remove(cell);
  list.select(list.selected, "cell");
}

/** @param {CellList} list */
const paste = (list) => clipboard && list.insert(clipboard, "below", "cell");

/** @param {CellList} list */
const begin = (list) => list.insert({ kind: "program" }, "last", "cell");

/** @param {"undo" | "redo"} direction */
function travel(direction) {
  /** @param {CellList} list */
  const run = (list) => list.travel(direction);
  return { run, inEmpty: run };
}

/** @param {number} offset @returns {Command["run"]} */
const move = (offset) => (list, cell) => {
  const focused = document.activeElement;
  list.notebook.move(cell, offset);
  list.select(cell, "cell");
  if (focused instanceof HTMLButtonElement) focused.focus();
};

/** @param {Kind} kind @param {string} key @returns {Command} */
const retype = (kind, key) => ({
  label: `Change to ${KINDS[kind].label}`,
  keys: [key],
  run: (list, cell) => list.notebook.retype(cell, kind),
});

/** @satisfies {Record<string, Command>} */
export const COMMANDS = {
  runAndAdvance: {
    label: "Run, and select the next cell",
    keys: ["Shift+Enter"],
    whileTyping: true,
    run(list, cell) {
      list.viewOf(cell).run();
      // What is typed next belongs in an empty cell, and would otherwise be taken for commands.
      const { cells } = list.notebook;
      const isEmpty = !cells[cells.indexOf(cell) + 1]?.text.trim();
      if (list.step(1, isEmpty ? "editor" : "cell")) return;
      if (cell.text.trim())
        list.insert({ kind: cell.kind === "python" ? "python" : "query" }, "below", "editor");
    },
  },
  run: {
    label: "Run",
    keys: ["Mod+Enter"],
    whileTyping: true,
    run: (list, cell) => list.viewOf(cell).run(),
  },
  runAndInsert: {
    label: "Run, and add a cell below",
    keys: ["Alt+Enter"],
    whileTyping: true,
    run(list, cell) {
      list.viewOf(cell).run();
      list.insert(like(cell), "below", "editor");
    },
  },
  runAll: {
    label: "Run every cell",
    keys: ["Mod+Shift+Enter"],
    whileTyping: true,
    run: (list) => list.runs.all(),
  },
  stop: { label: "Stop", keys: ["I I"], run: (list) => list.engine.stop() },
  edit: {
    label: "Edit the cell",
    keys: ["Enter"],
    run: (list, cell) => list.select(cell, "editor"),
  },
  leave: {
    label: "Leave the editor",
    keys: ["Escape"],
    whileTyping: true,
    run: (list, cell) => list.viewOf(cell).focus(),
  },
  previous: {
    label: "Select the cell above",
    keys: ["ArrowUp", "K"],
    run: (list) => list.step(-1, "cell"),
  },
  next: {
    label: "Select the cell below",
    keys: ["ArrowDown", "J"],
    run: (list) => list.step(1, "cell"),
  },
  insertAbove: {
    label: "Add a cell above",
    keys: ["A"],
    run: (list, cell) => list.insert(like(cell), "above", "cell"),
    inEmpty: begin,
  },
  insertBelow: {
    label: "Add a cell below",
    keys: ["B"],
    run: (list, cell) => list.insert(like(cell), "below", "cell"),
    inEmpty: begin,
  },
  moveUp: { label: "Move up", keys: ["Mod+Shift+ArrowUp", "Alt+ArrowUp"], run: move(-1) },
  moveDown: { label: "Move down", keys: ["Mod+Shift+ArrowDown", "Alt+ArrowDown"], run: move(1) },
  remove: { label: "Delete cell", keys: ["D D"], run: remove },
  cut: {
    label: "Cut",
    keys: ["X"],
    run(list, cell) {
      clipboard = copyOf(cell);
      remove(list, cell);
    },
  },
  copy: { label: "Copy", keys: ["C"], run: (_list, cell) => (clipboard = copyOf(cell)) },
  paste: { label: "Paste below", keys: ["V"], run: paste, inEmpty: paste },
  undo: { label: "Undo a change to the cells", keys: ["Z", "Mod+Z"], ...travel("undo") },
  redo: { label: "Redo it", keys: ["Shift+Z", "Mod+Shift+Z"], ...travel("redo") },
  toProgram: retype("program", "Y"),
  toQuery: retype("query", "Q"),
  toText: retype("markdown", "M"),
  toPython: retype("python", "P"),
};
