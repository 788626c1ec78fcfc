/** What inference says beside an answer: intervals, doubts, and the buttons that ask for more. */

import { h } from "../dom.js";
import { rounded } from "../format.js";
import { renderMessage } from "./messages.js";
import { Panel } from "./panel.js";
import { hasView } from "./views.js";

/** @import { Answer, Estimate, Item, Probability, Report } from "../kernel/protocol.js" */
/** @import { Context } from "./views.js" */

/** More results than this, as from a loop, are folded away. */
const MOST_UNFOLDED = 3;

/**
 * All that was said on the way to one answer. Several results each name their question.
 * @param {Report[]} reports
 * @param {Context} context
 * @returns {HTMLElement[]}
 */
export function renderReports(reports, context) {
  const results = reports.filter((each) => each.type === "estimate" || each.type === "probability");
  if (results.length < 2) return reports.map((report) => renderReport(report, context));
  const listed = results.map((result) =>
    h("div", { class: "result" }, question(result), "\n", renderReport(result, context)),
  );
  const others = reports
    .filter((each) => each.type !== "estimate" && each.type !== "probability")
    .map((report) => renderReport(report, context));
  if (results.length <= MOST_UNFOLDED) return [...listed, ...others];
  // A doubt is never folded away.
  const estimates = results.filter((result) => result.type === "estimate");
  const doubts = [...new Set(estimates.flatMap(({ warnings = [] }) => warnings))];
  const kind = estimates.some(({ partial }) => partial)
    ? "Partial"
    : estimates.length
      ? "Sampled"
      : "Exact";
  const summary = h("summary", { class: "facts" }, badge(kind), ` Show ${results.length} results`);
  return [
    h("details", { class: "results" }, summary, "\n", listed),
    ...doubts.map((message) => renderMessage({ severity: "warning", message }, context)),
    ...others,
  ];
}

/** @param {Estimate | Probability} result */
function question({ query, evidence }) {
  const text = evidence && evidence !== "true" ? `${query} given ${evidence}` : String(query);
  return h("code", { class: "question" }, text.length > 200 ? `${text.slice(0, 200)}…` : text);
}

/** @param {"Exact" | "Sampled" | "Partial"} kind */
const badge = (kind) => h("span", { class: kind === "Partial" ? "badge caution" : "badge" }, kind);

/**
 * @param {Report} report
 * @param {Context} context
 * @returns {HTMLElement}
 */
export function renderReport(report, context) {
  if (hasView(report)) return context.render(report);
  switch (report.type) {
    case "estimate":
      return renderEstimate(report, context);
    case "probability":
      return withActions(h("div", { class: "facts" }, badge("Exact")), report, context);
    default:
      return renderMessage({ ...report, severity: "warning" }, context);
  }
}

/** @param {Estimate} estimate @param {Context} context */
function renderEstimate(estimate, context) {
  const { partial, summary, warnings = [], notes = [] } = estimate;
  const figures = summary?.replace(/^Partial: /, "");
  const kind = partial ? "Partial" : "Sampled";
  const facts = h("div", { class: "facts" }, badge(kind), " ", h("span", {}, figures));
  return withActions(facts, estimate, context, [
    ...warnings.map((message) => renderMessage({ severity: "warning", message }, context)),
    ...notes.map((note) => h("div", { class: "note" }, String(note), "\n")),
  ]);
}

/**
 * Adds the report's buttons. Each opens a panel below, and closes it again.
 * @param {HTMLElement} facts
 * @param {Estimate | Probability} report
 * @param {Context} context
 * @param {HTMLElement[]} remarks
 */
export function withActions(facts, report, context, remarks = []) {
  const element = h("div", { class: "report" }, facts, "\n", remarks);
  for (const action of report.actions ?? []) {
    const panel = new Panel(action, (items, own) => renderReply(items, report, own), context);
    facts.append(" ", panel.toggle);
    element.append(panel.element);
  }
  return element;
}

/**
 * What a button's goal gave.
 * @param {Item[]} items
 * @param {Estimate | Probability} report
 * @param {Context} context
 */
function renderReply(items, report, context) {
  /** @param {Answer} answer */
  const fromAnswer = ({ bindings, reports }) => {
    const exact = bindings.find(({ name }) => name === "Exact");
    if (exact && report.type === "estimate") return [comparison(report, exact.text)];
    return [
      ...bindings.flatMap(({ picture }) => (picture ? context.render(picture) : [])),
      ...reports.flatMap((each) =>
        each.type === "probability" ? [] : renderReport(each, context),
      ),
    ];
  };
  return items.flatMap((item) =>
    item.type === "answer" ? fromAnswer(item) : context.render(item),
  );
}

/** @param {Estimate} estimate @param {string} text The exact value as Prolog writes it. */
function comparison({ value, interval }, text) {
  const exact = Number(text);
  /** @param {string} label @param {string} number @param {string | null} detail */
  const side = (label, number, detail) =>
    h(
      "div",
      {},
      h("div", { class: "quiet" }, label, " "),
      h("div", { class: "figure" }, number, " "),
      h("div", { class: "quiet" }, detail, "\n"),
    );
  const inside = interval && interval[0] <= exact && exact <= interval[1];
  const verdict = inside
    ? "inside the interval"
    : "outside the interval; chance alone does that in one run of 20";
  return h(
    "div",
    { class: "comparison" },
    side(
      "Sampled",
      value === null ? "none" : rounded(value, 6),
      interval && `95% interval ${range(interval)}`,
    ),
    side("Exact", exact ? rounded(exact, 6) : text, interval && verdict),
  );
}

/** @param {[number, number]} interval */
const range = (interval) => interval.map((end) => (end === null ? "?" : rounded(end))).join(" to ");
