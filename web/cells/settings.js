/** The controls in a cell's heading, which differ with its kind. */

import { button, h } from "../dom.js";
import { plural } from "../format.js";
import { KINDS, hasFlag, isBulky } from "../notebook/content.js";
import { cellsSeenBy } from "../notebook/scope.js";
import { showMenu } from "../ui/menu.js";

/** @import { Cell } from "../notebook/content.js" */
/** @import { CellList } from "./cell-list.js" */

/**
 * A control, and how to bring it up to date with its cell.
 * @typedef {{element: HTMLElement, update: () => void}} Setting
 */

/**
 * @param {Cell} cell
 * @param {CellList} list
 * @returns {Setting[]}
 */
export function settingsFor(cell, list) {
  /** @param {Record<string, string | null>} changes */
  const set = (changes) => list.notebook.setAttributes(cell, changes);
  if (cell.kind === "program")
    return [scopeSetting(cell, set), textSetting(cell, list), drawSetting(cell, list)];
  if (cell.kind === "query") return [tableSetting(cell, set), seesSetting(cell, list)];
  if (cell.kind !== "data") return [];

  /** @param {string} name @param {string} value */
  const setAndPreview = (name, value) => {
    set({ [name]: value || null });
    list.viewOf(cell).run();
  };
  /** @param {string} label @param {string} name @param {Record<string, string>} options */
  const choose = (label, name, options) =>
    choice(
      label,
      options,
      () => cell.attributes[name] ?? "",
      (value) => setAndPreview(name, value),
    );
  /** @type {HTMLInputElement} */
  const predicate = h("input", {
    class: "chip code",
    "aria-label": "Name of the facts",
    size: 14,
    spellcheck: "false",
    autocapitalize: "off",
    onchange: () => setAndPreview("data-predicate", predicate.value.trim()),
  });
  return [
    {
      element: predicate,
      update: () => (predicate.value = cell.attributes["data-predicate"] ?? cell.name),
    },
    choose("Header row", "data-header", {
      "": "Header: detect",
      true: "Has a header",
      false: "No header",
    }),
    choose("Decimal mark", "data-decimal", {
      "": "Decimals: detect",
      ".": "Decimals: 1.5",
      ",": "Decimals: 1,5",
    }),
    choose("Rows", "data-rows", {
      "": "Rows: detect",
      all: "Keep all",
      "no-totals": "Without totals",
    }),
    textSetting(cell, list),
  ];
}

/** Shows or hides a text that starts folded. @param {Cell} cell @param {CellList} list @returns {Setting} */
function textSetting(cell, list) {
  const element = button("Text", () => list.viewOf(cell).toggleSource(), "chip");
  element.title = "Show or hide the text";
  element.hidden = cell.kind !== "data";
  const update = () => {
    if (cell.kind === "data" || !isBulky(cell)) return;
    element.hidden = false;
    element.textContent = `Text, ${plural(cell.text.trimEnd().split("\n").length, "line")}`;
  };
  return { element, update };
}

/** @param {Cell} cell @param {CellList} list @returns {Setting} */
function drawSetting(cell, list) {
  const element = button("Draw", () => list.runs.draw(cell), "chip");
  element.title = "Draw the model";
  return { element, update: () => {} };
}

/**
 * @param {string} label
 * @param {Record<string, string>} options
 * @param {() => string} read
 * @param {(value: string) => void} write
 * @returns {Setting}
 */
function choice(label, options, read, write) {
  /** @type {HTMLSelectElement} */
  const element = h(
    "select",
    { class: "chip", "aria-label": label, onchange: () => write(element.value) },
    Object.entries(options).map(([value, text]) => h("option", { value }, text)),
  );
  return { element, update: () => (element.value = read()) };
}

/** @param {Cell} cell @param {(changes: Record<string, string | null>) => void} set */
function scopeSetting(cell, set) {
  return choice(
    "Scope",
    {
      all: "Seen by every query",
      below: "Seen by every query below",
      local: "Seen until the next program",
    },
    () => (!hasFlag(cell, "background") ? "local" : hasFlag(cell, "below") ? "below" : "all"),
    (scope) =>
      set({
        "data-background": scope === "local" ? null : "true",
        "data-below": scope === "below" ? "true" : null,
      }),
  );
}

/** @param {Cell} cell @param {(changes: Record<string, string | null>) => void} set @returns {Setting} */
function tableSetting(cell, set) {
  const element = button(
    "Table",
    () => set({ "data-tabled": hasFlag(cell, "tabled") ? null : "true" }),
    "chip optional",
  );
  element.title = "Show the answers as a table";
  return { element, update: () => (element.ariaPressed = String(hasFlag(cell, "tabled"))) };
}

/** @param {Cell} cell @param {CellList} list @returns {Setting} */
function seesSetting(cell, list) {
  function show() {
    const { cells } = list.notebook;
    const seen = new Set(cellsSeenBy(cells, cell));
    const items = cells
      .filter((other) => seen.has(other) || list.runs.provenance.suppliesPredicates(other))
      .map((other) => ({
        label: `${KINDS[other.kind].label} ${other.name}`,
        hint: other.text.slice(0, 500).trim().split("\n", 1)[0].slice(0, 32),
        action: () => list.select(other, "cell"),
      }));
    const nothing = { label: "No program or data cell: only the libraries", action: () => {} };
    showMenu(element, items.length ? items : [nothing]);
  }
  const element = button("Sees…", show, "chip optional");
  element.title = "The cells that this query sees";
  element.ariaHasPopup = "menu";
  return { element, update: () => {} };
}
