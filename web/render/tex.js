/** KaTeX and its fonts, loaded on first use. */

import katex from "katex";
import "katex/dist/katex.min.css";

/**
 * @param {string} source
 * @param {HTMLElement} element
 * @param {boolean} displayMode
 */
export function typeset(source, element, displayMode) {
  katex.render(source, element, {
    displayMode,
    throwOnError: false,
    errorColor: "var(--danger)",
    strict: false,
    maxSize: 50,
    macros: { "\\label": "\\@firstoftwo{}{#1}" },
  });
}
