/** The buttons of the selected cell. There is one set, which moves with the selection. */

import { ArrowDown, ArrowUp, Ellipsis, Pencil, Plus, Trash2 } from "lucide";
import { h } from "../dom.js";
import { KINDS } from "../notebook/content.js";
import { iconButton } from "../ui/icons.js";
import { showMenu } from "../ui/menu.js";
import { keyLabel } from "../ui/shortcuts.js";
import { COMMANDS } from "./commands.js";

/** @import { Cell, Kind } from "../notebook/content.js" */
/** @import { MenuItem } from "../ui/menu.js" */
/** @import { CellList } from "./cell-list.js" */
/** @import { CellView } from "./cell-view.js" */
/** @import { Command } from "./commands.js" */

const ALL_KINDS = /** @type {Kind[]} */ (Object.keys(KINDS));

export class CellToolbar {
  #list;
  #element;

  /** @param {CellList} list */
  constructor(list) {
    this.#list = list;
    /** @param {import("lucide").IconNode} shape @param {Command} command */
    const commandButton = (shape, command, className = "") =>
      iconButton(shape, command.label, () => this.#perform(command), className);
    const { remove } = COMMANDS;
    const add = iconButton(Plus, "Add a cell below", () => showMenu(add, this.#additions()));
    const more = iconButton(
      Ellipsis,
      "More for this cell",
      () => list.selected && showMenu(more, this.#options(list.selected)),
    );
    add.ariaHasPopup = more.ariaHasPopup = "menu";
    this.#element = h(
      "div",
      { class: "cell-toolbar" },
      commandButton(Pencil, COMMANDS.edit, "edit"),
      add,
      commandButton(ArrowUp, COMMANDS.moveUp),
      commandButton(ArrowDown, COMMANDS.moveDown),
      // The next cell slides under the pointer, and a double click must not delete that too.
      iconButton(Trash2, remove.label, ({ detail }) => detail > 1 || this.#perform(remove)),
      more,
    );
  }

  /** @param {CellView} view */
  attach(view) {
    if (this.#element.parentNode !== view.element) view.element.prepend(this.#element);
  }

  /** @param {Command} command */
  #perform(command) {
    if (this.#list.selected) command.run(this.#list, this.#list.selected);
  }

  /** @returns {MenuItem[]} */
  #additions() {
    return ALL_KINDS.map((kind) => ({
      label: KINDS[kind].label,
      action: () => this.#list.insert({ kind }, "below", "editor"),
    }));
  }

  /** @param {Cell} cell @returns {(MenuItem | null)[]} */
  #options(cell) {
    const { notebook } = this.#list;
    /** @param {Command} command */
    const item = (command) => ({
      label: command.label,
      hint: keyLabel(command.keys[0]),
      action: () => this.#perform(command),
    });
    /** @param {string} label @param {string} name @param {string} value */
    const option = (label, name, value) => ({
      label,
      checked: name in cell.attributes,
      action: () =>
        notebook.setAttributes(cell, { [name]: name in cell.attributes ? null : value }),
    });
    const chunk = cell.attributes["data-chunk"] ?? "10";
    const forQueries = [
      option(`Fetch ${chunk} answers at first`, "data-chunk", chunk),
      option("Run when the notebook opens", "data-run", "onload"),
      null,
    ];
    return [
      ...(cell.kind === "query" ? forQueries : []),
      ...ALL_KINDS.filter((kind) => kind !== cell.kind).map((kind) => ({
        label: `Change to ${KINDS[kind].label}`,
        action: () => notebook.retype(cell, kind),
      })),
      null,
      ...[COMMANDS.insertAbove, COMMANDS.cut, COMMANDS.copy, COMMANDS.paste].map(item),
    ];
  }
}
