/** Text that may be long: it scrolls, and what the kernel cut can be fetched. */

import { button, download, h } from "../dom.js";
import { count, messageOf } from "../format.js";

/** @import { Cut } from "../kernel/protocol.js" */
/** @import { Context } from "../render/picture.js" */

/** More than this would make the page slow, so it is offered as a file only. */
const MOST_SHOWN = 500_000;
/** About where a block starts to scroll, and so needs to be reachable by keyboard. */
const LONG = /^(?:[^]{600}|(?:.*\n){14})/;

/** @param {HTMLElement} block */
export function allowScrolling(block) {
  if (!block.hasAttribute("tabindex") && LONG.test(block.textContent ?? "")) block.tabIndex = 0;
}

/**
 * @param {Cut} cut
 * @param {(whole: string) => void} show
 * @param {Context} context
 * @param {string} [earlier] What was written before the text that was cut.
 */
export function cutNotice({ id, length, approximate }, show, { name, fetchRest }, earlier = "") {
  const size = `${approximate ? "about " : ""}${count(earlier.length + length)}`;
  const status = h("span", { class: "quiet" }, `Cut short: there are ${size} characters in all.`);
  /** @param {(whole: string) => void} use */
  const withWhole = (use) => () =>
    fetchRest(id).then(use, (error) => (status.textContent = messageOf(error)));
  const showAll = withWhole((whole) => {
    show(whole);
    notice.remove();
  });
  const save = withWhole((whole) => download(`${name}.txt`, earlier + whole, "text/plain"));
  const notice = h(
    "div",
    { class: "tools" },
    status,
    " ",
    length <= MOST_SHOWN && button("Show all", showAll, "link-button"),
    " ",
    button("Download text", save, "link-button"),
    "\n",
  );
  return notice;
}
