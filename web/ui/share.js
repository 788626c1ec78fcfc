/** The Share button's panel. */

import { button, h } from "../dom.js";
import { count } from "../format.js";
import { MAX_BYTES } from "../notebook/content.js";
import { BROWSER_LIMIT, CHAT_LIMIT, MAIL_LIMIT, encodeLink } from "../notebook/link.js";
import { saveAsSwinb } from "./exports.js";
import { showPanel } from "./menu.js";

/** @import { Content } from "../notebook/content.js" */

/**
 * Copies a link to the notebook, and says how far a link of that length will get.
 * @param {HTMLElement} anchor
 * @param {Content} content
 */
export async function share(anchor, content) {
  const link = `${location.origin}${location.pathname}#share=${await encodeLink(content)}`;
  const opens =
    link.length <= BROWSER_LIMIT && new Blob([JSON.stringify(content)]).size <= MAX_BYTES;
  const heading = h("h2", { role: "status" }, "This notebook is too long for a link");
  /** @type {HTMLInputElement} */
  const field = h("input", { readonly: true, "aria-label": "Link", onfocus: () => field.select() });
  const file = button("Download the file", () => saveAsSwinb(content));

  async function copy() {
    try {
      await navigator.clipboard.writeText(link);
      heading.textContent = "Link copied";
    } catch {
      heading.textContent = "Copy this link";
    }
  }

  if (opens) {
    field.value = link;
    await copy();
  }
  const panel = h(
    "div",
    { class: "share", role: "dialog", "aria-label": "Link to this notebook" },
    heading,
    opens && [
      h(
        "p",
        {},
        "The link holds the notebook as it is now, with its data and seed. Nothing is uploaded.",
      ),
      h("div", { class: "row" }, field, button("Copy", copy)),
    ],
    opens
      ? lengthWarning(link.length)
      : h("p", {}, "A browser would not open it. Send the file instead."),
    file,
  );
  showPanel(anchor, panel);
  (opens ? field : file).focus();
}

/** @param {number} length */
function lengthWarning(length) {
  if (length <= CHAT_LIMIT) return null;
  const where = length > MAIL_LIMIT ? "mail and chat, which may cut it off" : "some chat programs";
  return h(
    "p",
    { class: "message warning" },
    `At ${count(length)} characters it is too long for ${where}. There, send the file instead.`,
  );
}
