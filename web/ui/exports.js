/** The files that a notebook can be saved as. */

import { download, h } from "../dom.js";
import { messageOf } from "../format.js";
import { differencesAsOneProgram, writeMarkedProlog } from "../notebook/marked-prolog.js";
import { writeSwinb } from "../notebook/swinb.js";
import { filenameOf } from "../notebook/title.js";
import { waitingDrafts } from "../storage/rescue.js";
import { listNotebooks, loadNotebook } from "../storage/store.js";
import { showDialog } from "./dialogs.js";
import { showBanner } from "./notices.js";

/** @import { CellList } from "../cells/cell-list.js" */
/** @import { Content } from "../notebook/content.js" */

/** @param {Content} content */
export function saveAsSwinb(content) {
  download(`${filenameOf(content)}.swinb`, writeSwinb(content), "application/octet-stream");
}

/** @param {CellList} list */
export async function saveAsProlog({ notebook, engine }) {
  const content = notebook.content();
  const differences = differencesAsOneProgram(content.cells);
  const facts = new Map();
  for (const cell of notebook.cells.filter(({ kind, text }) => kind === "data" && text.trim())) {
    const text = await engine.facts(cell);
    if (text === undefined) differences.push(`The facts of ${cell.name} could not be read.`);
    else facts.set(cell.name, text);
  }
  const body = [
    h(
      "p",
      {},
      "Hornbook opens the file as this notebook. Any other Prolog loads it as one program:",
    ),
    h(
      "ul",
      {},
      differences.map((sentence) => h("li", {}, sentence)),
    ),
  ];
  const question = "Another Prolog may give other answers";
  if (differences.length && !(await showDialog(question, body, { accept: "Download" }))) return;
  const text = writeMarkedProlog(content, facts);
  download(`${filenameOf(content)}.pl`, text, "application/octet-stream");
}

/** @param {CellList} list */
export async function saveAsReport(list) {
  const { writeReport } = await import("../render/report.js");
  download(`${filenameOf(list.notebook)}.html`, await writeReport(list), "text/html");
}

/**
 * Every notebook in one zip, with the edits that the store could not take.
 * @param {{id: string, content: Content}} [unsaved] The open notebook, if it has such edits.
 */
export async function saveAllNotebooks(unsaved) {
  const contents = [unsaved ?? [], waitingDrafts()].flat().map(({ content }) => content);
  const faults = [];
  for (const { id, title } of await listNotebooks().catch(() => [])) {
    try {
      const stored = await loadNotebook(id);
      if (stored && id !== unsaved?.id) contents.push(stored.content);
    } catch (error) {
      faults.push(`“${title}” is left out. ${messageOf(error)}`);
    }
  }
  const { writeArchive } = await import("../notebook/archive.js");
  download("hornbook_notebooks.zip", writeArchive(contents), "application/zip");
  if (faults.length) showBanner("library", "warning", faults.join("\n"));
}
