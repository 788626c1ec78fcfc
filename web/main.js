/** Starts the page, and listens for what concerns all of it. */

import "./styles/index.css";
import { keyName } from "./cells/keys.js";
import { saveAsSwinb } from "./ui/exports.js";
import { showShortcuts } from "./ui/shortcuts.js";
import { restoreTheme } from "./ui/theme.js";
import { Workspace } from "./workspace.js";

restoreTheme();
const workspace = new Workspace();
workspace.start();

addEventListener("hashchange", () => workspace.followAddress());

addEventListener("keydown", (event) => {
  const typing =
    event.target instanceof Element && event.target.closest("input, select, dialog, .cm-editor");
  if (keyName(event) === "Mod+S") workspace.with(({ notebook }) => saveAsSwinb(notebook.content()));
  else if (event.key === "?" && !typing) showShortcuts();
  else return;
  event.preventDefault();
});

document.querySelector(".skip")?.addEventListener("click", () => {
  workspace.with(({ list, notebook }) => list.select(list.selected ?? notebook.cells[0], "cell"));
});

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});

addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) document.body.classList.remove("dropping");
});

addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  workspace.openFiles([...event.dataTransfer.files]);
});
