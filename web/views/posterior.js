/** What the posterior predicates report: the method and its accuracy, a table, and pictures. */

import { renderMessage } from "../cells/messages.js";
import { withActions } from "../cells/reports.js";
import { button, h } from "../dom.js";
import { renderTable } from "../render/table.js";
import { drawCheck, drawDensity } from "./posterior/densities.js";
import { drawPairs, drawTrace } from "./posterior/draws.js";
import { drawForest, familiesOf } from "./posterior/forest.js";

/** @import { ViewContext } from "../cells/views.js" */
/** @import { Action } from "../kernel/protocol.js" */

/**
 * @typedef {object} Row
 * @property {"number" | "probability"} kind
 * @property {string} label
 * @property {string[]} cells Under the report's headings, rounded to what the draws support.
 * @property {number} mean
 * @property {number} [sd]
 * @property {[number, number]} [interval] 95%: of a number's posterior, or of a probability's error.
 * @property {[number, number, number]} [quartiles]
 * @property {number} [effectiveSamples]
 * @property {number} [rHat]
 * @property {number[]} [density] Heights up to 1, over equal parts of `range`.
 * @property {[number, number]} range
 * @property {boolean} [isWhole]
 * @property {(number | null)[][]} [scores] Thinned draws by chain, in deviations from the mean.
 */

/**
 * Counts over equal parts of `range`, or of `categories`.
 * @typedef {object} Check
 * @property {string} label
 * @property {[number, number]} range
 * @property {string[]} [categories]
 * @property {number[]} seen
 * @property {number[][]} simulated
 */

/**
 * @typedef {object} Posterior
 * @property {"posterior"} type
 * @property {string} summary
 * @property {string} method
 * @property {boolean} partial
 * @property {string[]} notes The first says why the method was chosen.
 * @property {string[]} warnings
 * @property {string[]} [headings]
 * @property {Row[]} [rows]
 * @property {Check[]} [checks]
 * @property {Action[]} [actions]
 */

const MOST_DENSITIES_UNASKED = 9;
const NARROWEST_PICTURE = 210;

/** @param {Posterior} item @param {ViewContext} context */
export default function show(item, context) {
  const kind = item.partial ? "Partial" : item.method === "exact" ? "Exact" : "Sampled";
  const facts = h(
    "div",
    { class: "facts" },
    h("span", { class: item.partial ? "badge caution" : "badge" }, kind),
    " ",
    h("span", {}, item.summary.replace(/^Partial: /, "")),
  );
  const remarks = [
    ...item.warnings.map((message) => renderMessage({ severity: "warning", message }, context)),
    h("div", { class: "note" }, item.notes.join(" "), "\n"),
  ];
  const width = Math.min(context.width(), 860);
  const checks = (item.checks ?? []).map((check) =>
    figure(
      `${check.label}: the data seen, over simulations`,
      drawCheck(check, Math.min(width, 520)),
    ),
  );
  return h(
    "div",
    { class: "posterior" },
    item.rows && table(item.rows, item.headings ?? [], context),
    item.rows && pictures(item.rows, width),
    checks,
    withActions(facts, /** @type {any} */ (item), context, remarks),
  );
}

/** @param {Row[]} rows @param {string[]} headings @param {ViewContext} context */
function table(rows, headings, context) {
  const used = headings.flatMap((_, i) => (rows.some(({ cells }) => cells[i]) ? [i] : []));
  /** @template Cell @param {string} first @param {Cell[]} cells */
  const line = (first, cells) => [first, ...used.map((i) => cells[i])];
  const columns = line("quantity", headings);
  const exact = rows.map(({ label, mean, sd, interval, effectiveSamples, rHat }) =>
    line(label, [mean, sd, interval?.[0], interval?.[1], effectiveSamples, rHat]).map(
      (cell) => cell ?? null,
    ),
  );
  const shown = rows.map(({ label, cells }) =>
    line(label, cells).map((cell, i) => (i ? cell.replaceAll(",", "") : cell)),
  );
  return renderTable({ type: "table", columns, rows: shown, total: rows.length }, context, {
    exported: async () => ({ columns, rows: exact }),
  });
}

/** @param {string} caption @param {Element} picture */
const figure = (caption, picture) =>
  h("figure", {}, h("figcaption", { title: caption }, String(caption), "\n"), picture);

/** @param {Row[]} rows @param {number} width */
function pictures(rows, width) {
  const dense = rows.filter(({ density }) => density);
  const traced = rows.filter(({ scores }) => scores);
  const families = familiesOf(rows);
  /** @param {Row[]} some @param {(row: Row, width: number) => Element} draw @param {number} least */
  const grid = (some, draw, least) => () => {
    const across = Math.max(1, Math.min(Math.floor(width / least), Math.max(some.length, 2)));
    return some.map((row) => figure(row.label, draw(row, Math.floor(width / across) - 14)));
  };
  const hasFew = dense.length <= MOST_DENSITIES_UNASKED;
  const panels = [
    dense.length > 0 && panel("Densities", hasFew, grid(dense, drawDensity, NARROWEST_PICTURE)),
    families.length > 0 &&
      panel(
        "Forest plot",
        families.some((family) => family.length > 1),
        () => families.map((family) => drawForest(family, Math.min(width, 640))),
      ),
    traced.length > 1 && panel("Pairs", false, () => [drawPairs(traced, width)]),
    traced.some(({ rHat }) => rHat) &&
      panel("Traces", false, grid(traced, drawTrace, 1.6 * NARROWEST_PICTURE)),
  ].filter((each) => each !== false);
  return h(
    "div",
    {},
    panels.map(({ body }) => body),
    h("div", { class: "tools" }, ...panels.map(({ toggle }) => [toggle, " "])),
  );
}

/** Pictures that are drawn when first shown. @param {string} name @param {boolean} isOpen @param {() => Element[]} draw */
function panel(name, isOpen, draw) {
  const body = h("div", { class: "pictures", role: "group", "aria-label": name, hidden: true });
  const flip = () => {
    body.hidden = !body.hidden;
    toggle.ariaPressed = String(!body.hidden);
    if (!body.firstChild) body.append(...draw());
  };
  const toggle = button(name, flip, "button small");
  toggle.ariaPressed = "false";
  if (isOpen) flip();
  return { body, toggle };
}
