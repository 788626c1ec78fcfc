/**
 * A whole notebook as a `.pl` file. It loads as plain Prolog, and comments mark where each cell
 * starts, so that it opens again as the notebook that it was.
 */

import { CONTENT_VERSION, readContent, refuseNewer } from "./content.js";
import { isBif, isExamples } from "./notations.js";
import { cellsSeenBy } from "./scope.js";

/** @import { Cell, Content } from "./content.js" */

// Unlike `^` and `.`, these take no other character for the end of a line.
const CELL_MARKER = /(?<=\n)%% cell ([^\n]*)\n?/;
/** The facts end at a blank line, after which someone may have added clauses. */
const FACTS = /(?<=\n)%% facts\n(?:[^\n]+\n)*/;
const EXAMPLE = /^\/\*\* <examples>\n\?- ?(.*?)\n\*\/(.*)/s;

/** @param {string} text */
export const isMarkedProlog = (text) => text.startsWith("%% hornbook {");

/** BIF and ProbLog's examples are program cells too. @param {Cell} cell */
const isProlog = (cell) => cell.kind === "program" && !isBif(cell.text) && !isExamples(cell);

/**
 * @param {Content} content
 * @param {Map<string, string>} facts Those of each data cell as Prolog text, by the cell's name.
 */
export function writeMarkedProlog({ title, seed, attributes, cells }, facts) {
  const details = JSON.stringify({ version: CONTENT_VERSION, title, seed, attributes });
  const sections = cells.map((cell) => section(cell, facts.get(cell.name)));
  const closing = facts.get(cells.at(-1)?.name ?? "")?.trim() ? [""] : [];
  return [`%% hornbook ${details}\n`, ...sections, ...closing].join("\n");
}

/** @param {Cell} cell @param {string | undefined} facts */
function section(cell, facts) {
  const { name, kind, attributes } = cell;
  const commented = (kind === "program" && !isProlog(cell)) || undefined;
  const marker = `%% cell ${JSON.stringify({ name, kind, attributes, commented })}`;
  const body = bodyOf(cell).replace(/(^|\n)(?=%%+ (hornbook|cell|facts)\b)/g, "$1%");
  const generated = facts?.trim() ? `%% facts\n${facts.trim().replace(/\n\n+/g, "\n")}\n` : "";
  return `${marker}\n${body}\n${generated}`;
}

/** @param {Cell} cell */
function bodyOf(cell) {
  const { kind, text } = cell;
  if (isProlog(cell)) return text;
  if (kind === "query" && !/\/\*|\*\//.test(text)) return `/** <examples>\n?- ${text}\n*/`;
  const lines = text.split("\n").map((line) => (line ? `% ${line}` : "%"));
  return lines.join("\n");
}

/** @param {string} text @returns {Content} */
export function readMarkedProlog(text) {
  const [top, ...pieces] = text.split(CELL_MARKER);
  const [, header, loose] = top.match(/^%% hornbook ([^\n]*)([^]*)/) ?? [];
  const details = readMarker(header);
  refuseNewer(details?.version);
  const cells = addedByHand(loose);
  for (let index = 0; index < pieces.length; index += 2) {
    const ending = index + 2 < pieces.length ? /\n\n?$/ : /\n$/;
    const body = pieces[index + 1].replace(FACTS, "");
    const unescaped = body.replace(/(^|\n)%(?=%%+ (hornbook|cell|facts)\b)/g, "$1");
    cells.push(...readSection(readMarker(pieces[index]), unescaped.replace(ending, "")));
  }
  return readContent({ attributes: {}, ...details, cells });
}

/** @param {string} json */
function readMarker(json) {
  try {
    return JSON.parse(json);
  } catch (cause) {
    throw new Error(`The line that starts “%% … ${json.slice(0, 40)}” is damaged.`, { cause });
  }
}

/** @param {any} marker @param {string} body @returns {Cell[]} */
function readSection(marker, body) {
  const { name = "", kind, attributes = {}, commented } = marker ?? {};
  if (kind === "program" && !commented) return [{ name, kind, text: body, attributes }];
  const example = kind === "query" && body.match(EXAMPLE);
  if (example) return [{ name, kind, text: example[1], attributes }, ...addedByHand(example[2])];
  const lines = body.split("\n");
  const comments = lines.filter((line) => line.startsWith("%"));
  const text = comments.map((line) => line.replace(/^% ?/, "")).join("\n");
  const others = lines.filter((line) => !line.startsWith("%"));
  return [{ name, kind, text, attributes }, ...addedByHand(others.join("\n"))];
}

/** Clauses that someone has put between the cells. @param {string} text @returns {Cell[]} */
const addedByHand = (text) =>
  text.trim()
    ? [{ name: "", kind: "program", text: text.trim(), attributes: { "data-background": "true" } }]
    : [];

/**
 * Why another Prolog, which loads the file as one program, would give other answers.
 * @param {Cell[]} cells
 * @returns {string[]} Sentences.
 */
export function differencesAsOneProgram(cells) {
  const written = cells.filter(({ text }) => text.trim());
  const programs = written.filter(({ kind }) => kind === "program");
  const narrower = written.filter((cell) => {
    const seen = cell.kind === "query" && new Set(cellsSeenBy(cells, cell));
    return seen && programs.some((program) => !seen.has(program));
  });
  const python = written.filter(({ kind }) => kind === "python");
  const foreign = programs.filter((cell) => !isProlog(cell));
  /** @param {string} words @param {Cell[]} some */
  const about = (words, some) => {
    const names = some.slice(0, 6).map(({ name }) => name);
    return some.length
      ? [`${words}: ${names.join(", ")}${some.length > 6 ? " and more" : ""}.`]
      : [];
  };
  return [
    ...about("These queries see only some program cells here, and would see all", narrower),
    ...about("Python cells become comments, so their facts are missing", python),
    ...about("Cells that are not Prolog become comments", foreign),
  ];
}
