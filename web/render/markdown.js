/** Ordinary Markdown, with PlDoc's dialect on top. The result is HTML that is not yet sanitised. */

import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt({ html: true, linkify: true });
markdown.linkify.set({ fuzzyLink: false }); // `model.pl` is a file, not a site in Poland.

/** @param {string} text */
export function markdownToHtml(text) {
  return markdown.render(withCommonBlocks(withHeadingRestored(text)));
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

/** A lone `$` opens mathematics only as in Pandoc, so that "$5 and $10" stays as it is. */
const MATH =
  /\$\$([^]{1,5000}?)\$\$|\\\[([^]{1,5000}?)\\\]|\\\(([^]{1,5000}?)\\\)|\$(?!\s)((?:\\.|[^$\\])+)(?<!\s)\$(?!\d)/y;

// Mathematics passes through untouched, in the delimiters that HTML cells use, to be typeset later.
markdown.inline.ruler.before("escape", "mathematics", (state, silent) => {
  MATH.lastIndex = state.pos;
  const match = MATH.exec(state.src);
  if (!match || MATH.lastIndex > state.posMax) return false;
  const display = match[1] ?? match[2];
  const text = display ? `\\[${display}\\]` : `\\(${match[3] ?? match[4]}\\)`;
  if (!silent) state.push("text_special", "", 0).content = text;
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
