/** A learnt program: its clauses with their support, and a button that makes it a cell. */

import { button, h } from "../dom.js";
import { copyText } from "../ui/notices.js";

/** @import { ViewContext } from "../cells/views.js" */

/**
 * @typedef {object} Clause
 * @property {string} text
 * @property {number | null} support The examples for it, or how often it is expected to have fired.
 * @property {number | null} against
 * @property {(number | null)[]} errors The standard error of each probability, where known.
 */

/**
 * A test's result has only the first three.
 * @typedef {object} Learnt
 * @property {string} summary
 * @property {string[]} [notes]
 * @property {string[]} [warnings]
 * @property {Clause[]} [clauses] The first ones, if there are very many.
 * @property {number} [total]
 * @property {string} [text] The whole program. Empty while the search is running.
 * @property {string} [cellText] The part of it that background cells do not hold already.
 * @property {boolean} [partial]
 */

const UNDETERMINED = 0.5;

/** @param {number | null} count */
const tally = (count) =>
  count === null ? "" : count.toLocaleString("en", { maximumFractionDigits: count < 100 ? 1 : 0 });

/** @param {number | null} error */
function margin(error) {
  if (error === null) return "–";
  return error >= UNDETERMINED ? "not determined" : `± ${Number(error.toPrecision(2))}`;
}

/** @param {Clause} clause */
function row({ text, support, against, errors }) {
  return h(
    "tr",
    {},
    h("td", {}, h("code", {}, text)),
    h("td", { class: "figure quiet" }, errors.map(margin).join(", ")),
    h("td", { class: "figure" }, tally(support)),
    h("td", { class: "figure" }, tally(against)),
  );
}

/** @param {Clause[]} clauses */
function table(clauses) {
  const headings = ["Clause", "Standard error", "For", "Against"].map((name, column) =>
    h("th", { scope: "col", class: column ? "figure" : "" }, name),
  );
  return h(
    "div",
    { class: "scroller", tabindex: "0", role: "region", "aria-label": "Learnt clauses" },
    h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, clauses.map(row))),
  );
}

/**
 * @param {Learnt} item
 * @param {ViewContext} context
 */
export default function show(item, context) {
  const { clauses = [], total = 0, text, notes = [], warnings = [] } = item;
  const facts = h("div", { class: "facts" });
  if (item.partial) facts.append(h("span", { class: "badge caution" }, "Partial"), " ");
  facts.append(h("span", {}, item.summary.replace(/^Partial: /, "")));
  if (text) {
    const add = () => context.addCell({ kind: "program", text: item.cellText ?? text });
    facts.append(" ", button("Make a program cell", add, "button small"));
    facts.append(
      " ",
      button("Copy", () => copyText(text), "button small"),
    );
  }
  const hidden = total - clauses.length;
  const remarks = hidden > 0 ? [`${tally(hidden)} more clauses are not shown.`, ...notes] : notes;
  return h(
    "div",
    { class: "learnt" },
    clauses.length ? [table(clauses)] : [],
    facts,
    remarks.map((note) => h("p", { class: "quiet" }, note)),
    warnings.map((message) =>
      context.render({ type: "diagnostic", severity: "warning", message, place: null, end: null }),
    ),
  );
}
