/** The files that a notebook can be saved as. */

import { download } from "../dom.js";
import { filenameOf } from "../notebook/content.js";
import { writeArchive } from "../notebook/files.js";
import { writePrologFile } from "../notebook/prolog-file.js";
import { writeSwinb } from "../notebook/swinb.js";
import { listNotebooks, loadNotebook } from "../storage/store.js";

/** @import { CellList } from "../cells/cell-list.js" */
/** @import { Content } from "../notebook/content.js" */

/** @param {Content} content */
export function saveAsSwinb(content) {
  download(`${filenameOf(content)}.swinb`, writeSwinb(content), "application/octet-stream");
}

/** @param {Content} content */
export function saveAsProlog(content) {
  download(`${filenameOf(content)}.pl`, writePrologFile(content), "application/octet-stream");
}

/** @param {CellList} list */
export async function saveAsReport(list) {
  const { writeReport } = await import("../render/report.js");
  download(`${filenameOf(list.notebook)}.html`, await writeReport(list), "text/html");
}

export async function saveAllNotebooks() {
  const stored = await Promise.all((await listNotebooks()).map(({ id }) => loadNotebook(id)));
  const contents = stored.flatMap((notebook) => notebook?.content ?? []);
  download("hornbook_notebooks.zip", await writeArchive(contents), "application/zip");
}
