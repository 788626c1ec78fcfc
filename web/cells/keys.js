/** Jupyter's two modes: keys type in an editor, and are commands on a selected cell. */

import { COMMANDS } from "./commands.js";

/** @import { CellList } from "./cell-list.js" */
/** @import { Command } from "./commands.js" */

const DOUBLE_PRESS_MILLISECONDS = 1000;

/** @type {Map<string, Command>} */
const BY_KEY = new Map(
  Object.values(COMMANDS).flatMap((command) => command.keys.map((key) => [key, command])),
);

/** As `COMMANDS` writes it. @param {KeyboardEvent} event */
export function keyName({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = key?.length === 1 ? key.toUpperCase() : key;
  return [(ctrlKey || metaKey) && "Mod", altKey && "Alt", shiftKey && "Shift", name]
    .filter(Boolean)
    .join("+");
}

/** @param {CellList} list */
export function handleKeys(list) {
  let last = { name: "", time: 0 };

  /** @param {KeyboardEvent} event @param {Command | undefined} command */
  function perform(event, command) {
    const { selected } = list;
    if (!command || !(selected || command.inEmpty) || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (selected) command.run(list, selected);
    else command.inEmpty?.(list);
  }

  // On the way down, before the editor can take Shift+Enter for a new line.
  list.element.addEventListener(
    "keydown",
    (event) => {
      const command = BY_KEY.get(keyName(event));
      const searching = event.target instanceof Element && event.target.closest(".cm-panels");
      if (command?.whileTyping && event.key === "Enter" && !searching) perform(event, command);
    },
    { capture: true },
  );

  list.element.addEventListener("keydown", (event) => {
    if (event.defaultPrevented) return;
    const name = keyName(event);
    // A button of the cell keeps Enter for itself.
    const takers = name === "Enter" ? ".cell" : ".notebook, .cell, .run, .cell-toolbar button";
    const onCell = event.target instanceof Element && event.target.matches(takers);
    const twice =
      !event.repeat &&
      name === last.name &&
      event.timeStamp - last.time < DOUBLE_PRESS_MILLISECONDS;
    last = { name: twice || !onCell ? "" : name, time: event.timeStamp };
    const command = (twice && BY_KEY.get(`${name} ${name}`)) || BY_KEY.get(name);
    if (onCell || command?.whileTyping) perform(event, command);
  });
}
