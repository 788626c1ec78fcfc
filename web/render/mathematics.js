/** Finding TeX in prose. */

const ENVIRONMENTS = "equation|align|alignat|gather|aligned|cases|array|[pbBvV]?matrix";
const DISPLAY = String.raw`\$\$(?<dollars>[^]{1,5000}?)\$\$|\\\[(?<brackets>[^]{1,5000}?)\\\]`;
const ENVIRONMENT = String.raw`(?<environment>\\begin\{(?<name>(?:${ENVIRONMENTS})\*?)\}[^]{1,5000}?\\end\{\k<name>\})`;
const INLINE = String.raw`\\\((?<inline>[^]{1,5000}?)\\\)`;

/** What is mathematics in HTML as well as in Markdown. */
export const DELIMITED = [DISPLAY, ENVIRONMENT, INLINE].join("|");

/**
 * A lone `$` opens mathematics only as in Pandoc, so that "$5 and $10" stays as it is. It reaches
 * past neither its paragraph, its table row nor a piece of code.
 */
export const LONE_DOLLARS = String.raw`(?<![A-Z])\$(?![\s|]*\$|\s)(?<lone>(?:\\.|[^$\\\x60\n]|\n(?!\s*[\n|]))+)(?<!\s)\$(?!\d)`;

/**
 * @param {Record<string, string | undefined> | undefined} groups Of a match of the patterns above.
 * @returns {{source: string, display: boolean} | null}
 */
export function formulaIn({ dollars, brackets, environment, inline, lone } = {}) {
  const source = dollars ?? brackets ?? environment ?? inline ?? lone;
  return source === undefined ? null : { source, display: (inline ?? lone) === undefined };
}
