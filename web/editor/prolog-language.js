/** Prolog highlighting, with the notations of probabilistic logic programming. */

import { StreamLanguage } from "@codemirror/language";
import { Tag, highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import { h } from "../dom.js";

/** @import { StringStream } from "@codemirror/language" */

/**
 * @typedef {object} State
 * @property {string | null} inside The quote, or the `*` of a block comment, that is open.
 * @property {number} depth Of brackets.
 * @property {"head" | "annotation" | "body"} part Of the clause.
 * @property {boolean} query The text has no heads.
 */

const chance = Tag.define();

/** Classes rather than inline styles, so that themes and the exported report share them. */
export const highlighter = tagHighlighter([
  { tag: tags.comment, class: "tok-comment" },
  { tag: [tags.string, tags.monospace, tags.url], class: "tok-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "tok-number" },
  { tag: [tags.special(tags.name), tags.attributeName], class: "tok-variable" },
  { tag: [tags.keyword, tags.tagName, tags.processingInstruction], class: "tok-keyword" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.heading, tags.strong],
    class: "tok-head",
  },
  { tag: tags.standard(tags.name), class: "tok-inference" },
  { tag: chance, class: "tok-chance" },
]);

const INFERENCE =
  /^(mc_\w+|prob|prob_ind|abd_prob|log_prob|log_evidence|map|viterbi|kbest|dt_solve|why|posterior(_\w+)?|marginals|learn|sweep|tornado|draw_model|parameters|msw|set_sw|query|evidence|do)$/;
const CONTROL = new Set([":-", "?-", "-->", "<-", "->", "*->", "\\+", "=>"]);
const NECKS = new Set([":-", "?-", "-->", "<-", ":=", "=>"]);
const NUMBER =
  /^(0'(\\.|''|.)|0x[\da-f]+|0o[0-7]+|0b[01]+|\d+r\d+|\d+(_\d+)*(\.\d+)?(e[-+]?\d+)?)/i;
const SYMBOLS = /^[-+*/\\^<>=~:.?@#&$]+/;

/** @param {StringStream} stream @param {State} state */
function token(stream, state) {
  if (state.inside) return rest(stream, state);
  if (stream.eatSpace()) return null;
  if (stream.match(/^%.*/)) return "comment";
  if (stream.match(/^(\/\*|['"`])/)) {
    state.inside = stream.current().slice(-1);
    return rest(stream, state);
  }
  const isProbability = () => state.part === "annotation" || stream.match(/^[\d\s./]*::/, false);
  if (stream.match(NUMBER)) return state.depth === 0 && isProbability() ? "chance" : "number";
  if (stream.match(/^[\p{Lu}_][\p{L}\p{N}_]*/u)) return "variable";
  if (stream.match(/^\p{L}[\p{L}\p{N}_]*/u)) return atom(stream, state);
  if (stream.match(SYMBOLS)) return symbol(stream, state);
  const character = stream.next() ?? "";
  if ("([{".includes(character)) state.depth += 1;
  if (")]}".includes(character)) state.depth = Math.max(0, state.depth - 1);
  if (character === ";" && state.depth === 0 && state.part === "annotation") state.part = "head";
  return character === "!" || character === ";" ? "control" : null;
}

/** The rest of a comment or of quoted text, as far as this line has it. @param {StringStream} stream @param {State} state */
function rest(stream, state) {
  const closing = state.inside === "*" ? "*/" : (state.inside ?? "");
  while (!stream.eol() && state.inside) {
    if (stream.match(closing)) state.inside = null;
    else if (stream.next() === "\\" && closing !== "*/") stream.next();
  }
  return closing === "*/" ? "comment" : "string";
}

/** @param {StringStream} stream @param {State} state */
function atom(stream, state) {
  const name = stream.current();
  const called = stream.peek() === "(";
  if (state.depth === 0 && state.part === "annotation" && called) return "chance";
  if (
    called &&
    INFERENCE.test(name) &&
    (state.part === "body" || name === "query" || name === "evidence")
  ) {
    return "inference";
  }
  if (state.depth === 0 && state.part === "head") return "head";
  return name === "is" && !called ? "control" : null;
}

/** @param {StringStream} stream @param {State} state */
function symbol(stream, state) {
  const text = stream.current();
  const outermost = state.depth === 0;
  if (text === "." && /^(\s|%|$)/.test(stream.peek() ?? "")) {
    state.depth = 0;
    state.part = state.query ? "body" : "head";
  } else if (outermost && NECKS.has(text)) {
    state.part = "body";
    return "control";
  } else if (outermost && state.part === "head" && (text === ":" || text === "~")) {
    state.part = "annotation";
    return "chance";
  }
  if (text === "::" || text === "~=" || (outermost && state.part === "annotation" && text !== "."))
    return "chance";
  return CONTROL.has(text) ? "control" : null;
}

/** @param {boolean} query */
function define(query) {
  return StreamLanguage.define({
    name: "prolog",
    /** @returns {State} */
    startState: () => ({ inside: null, depth: 0, part: query ? "body" : "head", query }),
    token: (stream, state) => {
      const style = token(stream, state);
      return style && `prolog-${style}`;
    },
    indent: (state, _after, { unit }) =>
      (state.depth + (state.part === "body" && !query ? 1 : 0)) * unit,
    tokenTable: {
      "prolog-comment": tags.comment,
      "prolog-string": tags.string,
      "prolog-number": tags.number,
      "prolog-variable": tags.special(tags.name),
      "prolog-control": tags.keyword,
      "prolog-head": tags.function(tags.definition(tags.variableName)),
      "prolog-inference": tags.standard(tags.name),
      "prolog-chance": chance,
    },
    languageData: {
      commentTokens: { line: "%", block: { open: "/*", close: "*/" } },
      closeBrackets: { brackets: ["(", "[", "{", '"'] },
    },
  });
}

export const programLanguage = define(false);
export const queryLanguage = define(true);

/**
 * Highlighted code outside an editor.
 * @param {string} code
 * @param {import("@codemirror/language").Language} language
 */
export function highlight(code, language = programLanguage) {
  const fragment = document.createDocumentFragment();
  highlightCode(
    code,
    language.parser.parse(code),
    highlighter,
    (text, classes) => fragment.append(classes ? h("span", { class: classes }, text) : text),
    () => fragment.append("\n"),
  );
  return fragment;
}

/** How many arguments follow a name, and how long their text is. @param {string} text What follows it. */
export function argumentsOf(text) {
  if (!text.startsWith("(")) return { arity: 0, length: 0 };
  let depth = 0;
  let arity = 1;
  for (const { 0: piece, index } of text.matchAll(/'[^']*'|"[^"]*"|[()[\]{},]/g)) {
    if ("([{".includes(piece)) depth += 1;
    else if (")]}".includes(piece)) depth -= 1;
    else if (piece === "," && depth === 1) arity += 1;
    if (depth === 0) return { arity, length: index + 1 };
  }
  return { arity, length: text.length };
}
