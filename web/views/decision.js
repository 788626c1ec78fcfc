/** Whether a plan is proved best, and how well its value is known. */

import { renderMessage } from "../cells/messages.js";
import { h } from "../dom.js";

/** @import { ViewContext } from "../cells/views.js" */

/**
 * @param {{summary: string, proved: boolean, warnings: string[]}} item
 * @param {ViewContext} context
 */
export default function show({ summary, proved, warnings }, context) {
  const badge = h("span", { class: "badge" }, proved ? "Exact" : "Searched");
  return h(
    "div",
    { class: "report" },
    h("div", { class: "facts" }, badge, " ", h("span", {}, String(summary))),
    warnings.map((message) => renderMessage({ severity: "warning", message }, context)),
  );
}
