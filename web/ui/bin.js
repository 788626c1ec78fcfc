/** The bin: every deleted notebook and cell, to restore or to erase. */

import { button, h } from "../dom.js";
import { ago, plural } from "../format.js";
import { KINDS } from "../notebook/content.js";
import { isFull } from "../storage/database.js";
import { emptyBin, eraseNotebook, listBin, setDeleted } from "../storage/store.js";
import { showDialog } from "./dialogs.js";

/** @import { Workspace } from "../workspace.js" */

/** @param {Workspace} workspace */
export async function showBin(workspace) {
  await workspace.flush();
  const listed = Date.now();
  const things = await listBin();
  const rows = things.map(({ entry, deleted, cell }) => {
    const name = cell ? `${KINDS[cell.kind].label} cell ${cell.name}` : entry.title;
    const restore = button(
      "Restore",
      () => {
        restore.closest("dialog")?.close();
        if (cell) workspace.restoreCell(entry.id, cell.name);
        else workspace.restore(entry.id, true);
      },
      "button small",
    );
    restore.ariaLabel = `Restore ${name}`;
    const detail = `${cell ? `From “${entry.title}”` : "Notebook"}, deleted ${ago(deleted)}`;
    const start = cell && h("code", {}, cell.text.trim().slice(0, 200));
    const words = h("div", {}, h("strong", {}, name), start, h("small", {}, detail));
    return h("li", {}, words, restore);
  });
  const body = things.length
    ? h("ul", { class: "bin" }, rows)
    : h("p", {}, "Deleted notebooks and cells stay here until you empty the bin. It is empty.");
  const accept = things.length ? "Empty the bin…" : undefined;
  if (!(await showDialog("Bin", [body], { accept, decline: "Close" }))) return;
  const warning = h("p", {}, `This erases ${plural(things.length, "thing")} for good.`);
  if (await showDialog("Empty the bin?", [warning], { accept: "Erase" })) await emptyBin(listed);
}

/**
 * Puts a notebook in the bin. A full store cannot note even that, and deleting is how to make room.
 * @param {string} id
 * @param {string} title
 * @returns {Promise<"binned" | "erased" | "kept">}
 */
export async function discard(id, title) {
  try {
    await setDeleted(id, true);
    return "binned";
  } catch (error) {
    if (!isFull(error)) throw error;
    const warning = `The storage is too full to put “${title}” in the bin. Erasing it makes room, and cannot be undone.`;
    if (!(await showDialog("Erase for good?", [h("p", {}, warning)], { accept: "Erase" })))
      return "kept";
    await eraseNotebook(id);
    return "erased";
  }
}
