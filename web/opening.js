/** The files that the user chooses or drops. One that is bad neither blocks nor hides the others. */

import { messageOf, plural } from "./format.js";
import { readCellFile, readNotebookFile } from "./notebook/files.js";
import { addNotebook } from "./storage/store.js";
import { toast } from "./ui/notices.js";

/** @import { CellList } from "./cells/cell-list.js" */
/** @import { Opening } from "./session.js" */

/** @param {string} subject @param {unknown} cause */
export const cannotOpen = (subject, cause) => `${subject} cannot be opened. ${messageOf(cause)}`;

/** An opened file is the user's own from the start. @param {File} file @returns {Promise<Opening>} */
export async function notebookIn(file) {
  const content = await readNotebookFile(file, file.name);
  try {
    const stored = await addNotebook(content);
    return { ...stored, address: `#notebook=${stored.entry.id}` };
  } catch (storageError) {
    return { content, storageError, address: "#new" };
  }
}

/** @param {File} file @param {(message: string) => void} complain */
export async function importArchive(file, complain) {
  const { readArchive } = await import("./notebook/archive.js");
  const counts = { added: 0, known: 0 };
  for (const { name, read } of await readArchive(file)) {
    try {
      counts[(await addNotebook(await read())).isNew ? "added" : "known"] += 1;
    } catch (error) {
      complain(cannotOpen(`${name} in ${file.name}`, error));
    }
  }
  const known = counts.known ? ` You had ${counts.known} already.` : "";
  toast(`Added ${plural(counts.added, "notebook")} to yours.${known}`);
}

/** @param {File} file @param {CellList} list */
export async function addCellFrom(file, list) {
  const cell = list.insert(await readCellFile(file, list.notebook.cells), "below", "cell");
  if (cell?.kind === "data") list.viewOf(cell).run();
}
