/** Plain `.pl` files: a program, with its queries in an `<examples>` comment. */

import { makeContent } from "./content.js";

/** @import { Cell, Content } from "./content.js" */

const EXAMPLES = /\/\*\*\s*<examples>(.*?)(?:\*\/|$)/gs;

/** The pieces of a query, so that a full stop inside quotes or a comment does not end it. */
const PIECE =
  /0'(?:\\.|''|.)|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%[^\n]*|[-+*/\\^<>=~:.?@#&$]+|./gsy;

/**
 * @param {string} text
 * @param {string} title
 * @returns {Content}
 */
export function readPrologFile(text, title) {
  const examples = [...text.matchAll(EXAMPLES)].flatMap((match) => exampleCells(match[1]));
  const program = text.replace(EXAMPLES, "").trimEnd();
  return makeContent(
    [
      { kind: "program", text: program, attributes: { "data-background": "true" } },
      ...(examples.length ? examples : [{ kind: /** @type {const} */ ("query") }]),
    ],
    { title },
  );
}

/**
 * A query cell for each `?-`, and a text cell for the remarks between them.
 * @param {string} comment
 */
function exampleCells(comment) {
  /** @type {Pick<Cell, "kind" | "text">[]} */
  const cells = [];
  let rest = comment;
  while (rest) {
    const start = rest.search(/^[ \t]*\?-/m);
    const remark = (start < 0 ? rest : rest.slice(0, start)).replace(/^[ \t]*%+ ?/gm, "").trim();
    if (remark) cells.push({ kind: "markdown", text: remark });
    if (start < 0) break;
    rest = rest.slice(rest.indexOf("?-", start) + 2);
    const end = endOfQuery(rest);
    cells.push({ kind: "query", text: rest.slice(0, end).trim() });
    rest = rest.slice(end);
  }
  return cells;
}

/** Just past the full stop, or at the next `?-` line if the stop was forgotten. @param {string} text */
function endOfQuery(text) {
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    if (piece === "." && !text[index + 1]?.trim()) return index + 1;
    if (piece === "\n" && text.startsWith("?-", index + 1)) return index;
  }
  return text.length;
}
