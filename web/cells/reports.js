/** What inference says beside an answer: intervals, doubts, explanations, and the buttons that ask for more. */

import { button, h } from "../dom.js";
import { rounded } from "../format.js";
import { placeLink, renderMessage } from "./messages.js";
import { hasView } from "./views.js";

/** @import { Action, Answer, Choice, Estimate, Explanation, Item, Probability, Report } from "../kernel/protocol.js" */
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
    case "explanation":
      return renderExplanation(report, context);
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
    const panel = h("div", { class: "panel", hidden: true });
    const toggle = button(
      action.label,
      () => {
        panel.hidden = !panel.hidden;
        toggle.ariaExpanded = String(!panel.hidden);
        panel.replaceChildren();
        if (!panel.hidden) act(action, report, panel, context);
      },
      "button small",
    );
    toggle.ariaExpanded = "false";
    facts.append(" ", toggle);
    element.append(panel);
  }
  return element;
}

/**
 * @param {Action} action
 * @param {Estimate | Probability} report
 * @param {HTMLElement} panel
 * @param {Context} context
 */
async function act({ goal }, report, panel, context) {
  const body = h("div", {}, h("span", { class: "quiet" }, "Working…"));
  panel.append(body);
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
  const { items, note } = await context.runGoal(goal);
  const shown = items.flatMap((item) =>
    item.type === "answer" ? fromAnswer(item) : context.render(item),
  );
  body.replaceChildren(...shown, note ? h("span", { class: "quiet" }, note) : "");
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

/** @param {Explanation} explanation @param {Context} context */
function renderExplanation({ explanations, sensitivities }, context) {
  const largest = Math.max(...sensitivities.map(({ derivative }) => Math.abs(derivative)));
  /** @param {Choice} choice */
  const clause = ({ text, probability, place }) => {
    const chance =
      typeof probability === "number" &&
      h("span", { class: "quiet" }, ` (${rounded(probability)})`);
    const words = h("span", {}, h("code", {}, String(text)), chance);
    return h("div", { class: "choice" }, words, " ", placeLink(place, context), "\n");
  };
  const likeliest = explanations.map(({ probability, choices }) =>
    ranked(
      rounded(probability),
      probability / explanations[0].probability,
      choices.length ? choices.map(clause) : ["No random choice is needed."],
    ),
  );
  const moving = sensitivities.map((choice) =>
    ranked(
      `${choice.derivative > 0 ? "+" : ""}${rounded(choice.derivative)}`,
      choice.derivative / largest,
      [clause(choice)],
    ),
  );
  return h(
    "div",
    { class: "explanation" },
    h("div", { class: "caption" }, "The likeliest explanations, each with its probability\n"),
    likeliest.length
      ? h("ol", {}, likeliest)
      : h("div", { class: "quiet" }, "None: the query holds in no world.\n"),
    moving.length > 0 && [
      h("div", { class: "caption" }, "How much the answer moves with each clause's probability\n"),
      h("ol", {}, moving),
    ],
  );
}

/** @param {string} number @param {number} share From -1 to 1. @param {(Node | string)[]} content */
function ranked(number, share, content) {
  const bar = h("span", { class: share < 0 ? "meter negative" : "meter" });
  bar.style.setProperty("--share", `${Math.abs(share || 0) * 100}%`);
  return h("li", {}, h("span", { class: "figure" }, number, " ", bar), h("div", {}, content));
}
