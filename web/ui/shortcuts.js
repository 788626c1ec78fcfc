/** The list of keys. */

import { COMMANDS } from "../cells/commands.js";
import { h } from "../dom.js";
import { showDialog } from "./dialogs.js";

/** @import { Command } from "../cells/commands.js" */

const ON_A_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);

const EDITOR_KEYS = [
  { label: "Complete a name", keys: ["Ctrl+Space"] },
  { label: "Step a probability", keys: ["Alt+ArrowUp"] },
  { label: "Comment lines in or out", keys: ["Mod+/"] },
  { label: "Find in the cell", keys: ["Mod+F"] },
  { label: "Download the notebook", keys: ["Mod+S"] },
];

/** @param {string} key */
export const keyLabel = (key) =>
  key
    .replace("Mod", ON_A_MAC ? "⌘" : "Ctrl")
    .replace("ArrowUp", "↑")
    .replace("ArrowDown", "↓")
    .replace("Escape", "Esc");

export function showShortcuts() {
  /** @type {Command[]} */
  const commands = Object.values(COMMANDS);
  /** @param {string} title @param {{label: string, keys: string[]}[]} rows */
  const section = (title, rows) => [
    h("h3", {}, title),
    h(
      "dl",
      {},
      rows.map(({ label, keys }) =>
        h("div", {}, h("dt", {}, label), h("dd", {}, h("kbd", {}, keyLabel(keys[0])))),
      ),
    ),
  ];
  const lists = h(
    "div",
    { class: "shortcuts", tabindex: 0 },
    section("While typing", [...commands.filter(({ whileTyping }) => whileTyping), ...EDITOR_KEYS]),
    section(
      "On a selected cell",
      commands.filter(({ whileTyping }) => !whileTyping),
    ),
  );
  return showDialog("Keys", [lists], { decline: "Close" });
}
