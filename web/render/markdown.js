/** Ordinary Markdown, with PlDoc's dialect on top. The result is HTML that is not yet sanitised. */

import MarkdownIt from "markdown-it";
import { DELIMITED, LONE_DOLLARS, formulaIn } from "./mathematics.js";

const markdown = new MarkdownIt({ html: true, linkify: true });
markdown.linkify.set({ fuzzyLink: false }); // `model.pl` is a file, not a site in Poland.

/** @param {string} text */
export function markdownToHtml(text) {
  const { rest, formulas } = withoutMathematics(withHeadingRestored(text));
  const tokens = markdown.parse(withCommonBlocks(rest), {});
  for (const token of tokens.flatMap((block) => block.children ?? [block])) {
    const form = token.type === "text" ? "delimited" : "written";
    token.content = token.content.replace(STAND_IN, (_, index) => formulas[index][form]);
  }
  return markdown.renderer.render(tokens, markdown.options, {});
}

const STAND_IN = /\uE000(\d+)\uE001/g;
const FENCE = String.raw`^[ >]*(?<fence>\x60{3,}|~{3,})[^]*?(?:^[ >]*\k<fence>|$(?![^]))`;
const PLDOC_FENCE = String.raw`^ *== *\n[^]*?^ *== *$`;
const CODE_SPAN = String.raw`(?<ticks>\x60+)(?:.|\n(?!\s*\n))+?\k<ticks>|<code>[^]*?</code>|=\|.{1,500}?\|=`;
const ADDRESS = String.raw`\]\([^\s)]*|https?://\S+`;
const MATH_OR_NOT = new RegExp(
  [FENCE, PLDOC_FENCE, CODE_SPAN, ADDRESS, DELIMITED, LONE_DOLLARS, String.raw`\\.`].join("|"),
  "gm",
);

/**
 * Takes formulas out before Markdown can read lists, headings and table cells into them. They go
 * back in the delimiters that HTML cells use, to be typeset later.
 * @param {string} text
 */
function withoutMathematics(text) {
  /** @type {{written: string, delimited: string}[]} */
  const formulas = [];
  const rest = text.replace(/[\uE000\uE001]/g, "").replace(MATH_OR_NOT, (written, ...more) => {
    const [offset, whole, groups] = more.slice(-3);
    const formula = formulaIn(groups);
    if (!formula) return written;
    const line = whole.slice(whole.lastIndexOf("\n", offset) + 1, offset);
    let { source } = formula;
    if (/^ *>/.test(line)) source = source.replace(/\n[ >]*> ?/g, "\n");
    const delimited = formula.display ? `\\[${source}\\]` : `\\(${source}\\)`;
    return `\uE000${formulas.push({ written, delimited }) - 1}\uE001`;
  });
  return { rest, formulas };
}

/**
 * A cell that lost its line breaks starts `Title ===== Text`.
 * @param {string} text
 */
function withHeadingRestored(text) {
  if (text.trim().includes("\n")) return text;
  return text.trim().replace(/^(.{1,120}?) (={4,}|-{4,})(?: |$)/, "$1\n$2\n");
}

/**
 * Rewrites PlDoc's `==` fences and `---+` headings in Markdown's own terms.
 * @param {string} text
 */
function withCommonBlocks(text) {
  const blocks = /^ *(`{3,}|~{3,})[^]*?(?:^ *\1|$(?![^]))|^( *)== *\n([^]*?)^ *== *$|^---(\++) /gm;
  return text.replace(blocks, (whole, fence, indent, code, pluses) => {
    if (fence) return whole;
    return pluses
      ? `${"#".repeat(pluses.length)} `
      : `${indent}~~~~~~~~prolog\n${code}${indent}~~~~~~~~`;
  });
}

const CODE = /=\|(.{1,500}?)\|=|=([^\s=]+)=(?![\p{L}\p{N}_=])/uy;

markdown.inline.ruler.before("emphasis", "pldoc_code", (state, silent) => {
  CODE.lastIndex = state.pos;
  const match = CODE.exec(state.src);
  const afterWord = /[\p{L}\p{N}_=]/u.test(state.src[state.pos - 1] ?? "");
  if (!match || afterWord || CODE.lastIndex > state.posMax) return false;
  if (!silent) state.push("code_inline", "code", 0).content = match[1] ?? match[2];
  state.pos += match[0].length;
  return true;
});

// A star between operands, as in `2*N*P`, multiplies.
markdown.inline.ruler.before("emphasis", "product", (state, silent) => {
  const between = /^[\w)]\*[\w(]$/.test(state.src.slice(Math.max(0, state.pos - 1), state.pos + 2));
  if (!between) return false;
  if (!silent) state.pending += "*";
  state.pos += 1;
  return true;
});

// In PlDoc `*word*` is bold, and `_word_` is italic.
markdown.renderer.rules.em_open = (tokens, index) =>
  tokens[index].markup === "*" ? "<strong>" : "<em>";
markdown.renderer.rules.em_close = (tokens, index) =>
  tokens[index].markup === "*" ? "</strong>" : "</em>";

// What only looks like a tag, such as `<examples>`, is text.
markdown.renderer.rules.html_inline = (tokens, index) => {
  const { content } = tokens[index];
  const name = content.match(/^<\/?([a-z]+)[\s/>]/i)?.[1];
  const unknown = name && document.createElement(name) instanceof HTMLUnknownElement;
  return unknown ? markdown.utils.escapeHtml(content) : content;
};
