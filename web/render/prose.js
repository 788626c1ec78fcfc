/** Markdown and HTML cells. */

import { highlight } from "../editor/prolog-language.js";
import { h } from "../dom.js";
import { adaptColours } from "./colours.js";
import { markdownToHtml } from "./markdown.js";
import { DELIMITED, formulaIn } from "./mathematics.js";
import { sanitise } from "./sanitise.js";

const MATH = new RegExp(DELIMITED, "g");

/**
 * @param {"markdown" | "html"} kind
 * @param {string} text
 */
export function renderProse(kind, text) {
  const prose = h(
    "div",
    { class: "prose" },
    sanitise(kind === "html" ? text : markdownToHtml(text)),
  );
  for (const element of prose.querySelectorAll("[style], [color], [bgcolor]")) {
    if (element instanceof HTMLElement) adaptColours(element);
  }
  for (const table of prose.querySelectorAll("table")) table.tabIndex = 0;
  for (const code of prose.querySelectorAll("code.language-prolog")) {
    code.replaceChildren(highlight(code.textContent ?? ""));
  }
  for (const node of textWithMathematics(prose)) node.replaceWith(withMathematics(node.data));
  return prose;
}

/** @param {HTMLElement} root */
function textWithMathematics(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const found = [];
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    if (node.data.search(MATH) >= 0 && !node.parentElement?.closest("code, pre, svg"))
      found.push(node);
  }
  return found;
}

/** @param {string} text */
function withMathematics(text) {
  const fragment = document.createDocumentFragment();
  let position = 0;
  for (const match of text.matchAll(MATH)) {
    const { source = "", display = false } = formulaIn(match.groups) ?? {};
    fragment.append(text.slice(position, match.index), renderTex(source, display));
    position = match.index + match[0].length;
  }
  fragment.append(text.slice(position));
  return fragment;
}

/**
 * The source shows until the typesetter has loaded.
 * @param {string} source
 * @param {boolean} display
 */
export function renderTex(source, display) {
  const element = h("span", { class: display ? "math display" : "math" }, source);
  import("./tex.js").then(({ typeset }) => typeset(source, element, display));
  return element;
}
