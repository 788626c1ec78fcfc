/** A notebook with its outputs as one static HTML file, which runs nothing and fetches nothing. */

import { fieldsIn, labelOf } from "../cells/parameters.js";
import { viewStyles } from "../cells/views.js";
import { h } from "../dom.js";
import { highlight, programLanguage, queryLanguage } from "../editor/prolog-language.js";
import { KINDS, isBulky, isProse } from "../notebook/content.js";
import { titleOf } from "../notebook/title.js";
import outputStyles from "../styles/output.css?inline";
import proseStyles from "../styles/prose.css?inline";
import reportStyles from "../styles/report.css?inline";
import themeStyles from "../styles/theme.css?inline";

/** @import { CellList } from "../cells/cell-list.js" */
/** @import { CellView } from "../cells/cell-view.js" */

const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'";
const MORE = "This query may have more answers than these.";

/** @param {CellList} list */
export async function writeReport(list) {
  const { notebook } = list;
  const cells = await Promise.all(notebook.cells.map((cell) => reportCell(list.viewOf(cell))));
  const page = h(
    "html",
    { lang: "en" },
    h(
      "head",
      {},
      h("meta", { charset: "utf-8" }),
      h("meta", { "http-equiv": "Content-Security-Policy", content: POLICY }),
      h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
      h("title", {}, titleOf(notebook)),
      h("style", {}, themeStyles, proseStyles, outputStyles, reportStyles, viewStyles()),
    ),
    h(
      "body",
      {},
      h("main", {}, cells),
      h("footer", {}, `Made with Hornbook. Seed ${notebook.seed}.`),
    ),
  );
  return `<!doctype html>\n${page.outerHTML}\n`;
}

/** @param {CellView} view */
async function reportCell({ cell, runner, element }) {
  const output = /** @type {HTMLElement} */ (runner.output.element.cloneNode(true));
  for (const place of output.querySelectorAll("button.place"))
    place.replaceWith(place.textContent ?? "");
  output.querySelector(".more")?.replaceWith(h("div", { class: "note" }, MORE));
  // The MathML that KaTeX writes beside its HTML needs no fonts.
  for (const extra of output.querySelectorAll("button, .katex-html, .transient")) extra.remove();
  if (isProse(cell)) return h("section", { class: "reading" }, output);

  const language = !isBulky(cell) && (await languageOf(cell.kind));
  const remarks = [
    runner.stale && " · the output is stale",
    runner.earlier && " · the output is from an earlier run",
    element.dataset.state === "running" && " · it had not finished",
  ];
  const fields = fieldsIn(runner.output.items);
  const values = fields.map((field) => `${labelOf(field)}: ${field.value}`).join(" · ");
  return h(
    "section",
    { class: "card" },
    h("header", {}, `${KINDS[cell.kind].label} ${cell.name}`, remarks),
    language
      ? h("pre", { class: "code" }, highlight(cell.text, language))
      : h("details", {}, h("summary", {}, "Text"), h("pre", { class: "code" }, cell.text)),
    values && h("div", { class: "values" }, values),
    output,
  );
}

/** @param {string} kind */
async function languageOf(kind) {
  if (kind === "python") return (await import("@codemirror/lang-python")).pythonLanguage;
  return { program: programLanguage, query: queryLanguage }[kind];
}
