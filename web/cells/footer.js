/** The last line of an output: how the run ended, and the buttons that fetch more answers. */

import { button, h } from "../dom.js";
import { count, plural } from "../format.js";

/** @import { Ending } from "./engine.js" */

export const MORE_ANSWERS = [1, 10, 100, 1000];

/**
 * @param {Pick<Ending, "status" | "more">} ending
 * @param {number | null} answers How many are shown; null if the cell is no query.
 * @param {(limit: number) => void} fetchMore
 */
export function renderFooter({ status, more }, answers, fetchMore) {
  const stopped = status === "stopped" && h("div", { class: "note" }, "Stopped.\n");
  if (answers === null) return stopped || null;
  if (status === "false") {
    return answers
      ? h("div", { class: "note" }, "No more answers.\n")
      : h("div", { class: "binding verdict false" }, "false", "\n");
  }
  if (!more) return stopped || null;
  const buttons = MORE_ANSWERS.flatMap((limit) => {
    const label = limit === 1 ? "Next answer" : count(limit);
    const next = button(label, () => fetchMore(limit), "button small");
    if (limit > 1) next.ariaLabel = `Next ${plural(limit, "answer")}`;
    return [next, " "];
  });
  return h("div", {}, stopped, h("div", { class: "tools more" }, buttons));
}
