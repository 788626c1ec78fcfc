/** A notebook as plain data: what is stored, put in a link, and read from a file. */

import { count } from "../format.js";

/** @typedef {import("../kernel/protocol.js").Cell["kind"]} Kind */

/**
 * @typedef {object} Cell
 * @property {string} name
 * @property {Kind} kind
 * @property {string} text
 * @property {Record<string, string>} attributes As in a `.swinb` file, known to us or not.
 */

/**
 * @typedef {object} Content
 * @property {number} version
 * @property {string} title Empty if the first heading serves.
 * @property {number} seed
 * @property {Record<string, string>} attributes Those of `div.notebook` that are not ours.
 * @property {Cell[]} cells
 */

export const CONTENT_VERSION = 1;
export const MAX_BYTES = 20_000_000;
export const MAX_CELLS = 5_000;
export const MAX_SEED = 2 ** 31 - 1;

/** Marks content that came with no seed. Being a symbol, it is neither stored nor shared. */
const UNSEEDED = Symbol("unseeded");

/** @type {Record<Kind, {label: string, prefix: string}>} */
export const KINDS = {
  program: { label: "Program", prefix: "p" },
  query: { label: "Query", prefix: "q" },
  markdown: { label: "Text", prefix: "md" },
  python: { label: "Python", prefix: "py" },
  data: { label: "Data", prefix: "data" },
  html: { label: "HTML", prefix: "htm" },
};

/** @param {Cell} cell */
export const isProse = (cell) => cell.kind === "markdown" || cell.kind === "html";

/**
 * @param {Cell} cell
 * @param {string} flag Such as `background`, for `data-background="true"`.
 */
export const hasFlag = (cell, flag) => cell.attributes[`data-${flag}`] === "true";

const LONGEST_UNFOLDED = 50_000;

/** A program that is data more than reading matter. @param {Cell} cell */
export const isBulky = (cell) => hasFlag(cell, "folded") || cell.text.length > LONGEST_UNFOLDED;

const FIRST_IN_A_TABLE = 10;

/** How many answers a run of a query fetches. @param {Cell} cell */
export function firstAnswers(cell) {
  const chunk = Math.floor(Number(cell.attributes["data-chunk"]));
  if (chunk >= 1 && chunk < Infinity) return chunk;
  return hasFlag(cell, "tabled") ? FIRST_IN_A_TABLE : 1;
}

export const freshSeed = () => 1 + Math.floor(Math.random() * 999_999);

/** @param {unknown} seed @returns {seed is number} */
export const isSeed = (seed) => Number.isSafeInteger(seed) && Number(seed) >= 0;

/**
 * The first of p1, p2, ... that is not taken.
 * @param {Kind} kind
 * @param {Set<string>} taken
 */
export function freeName(kind, taken) {
  let number = 1;
  while (taken.has(KINDS[kind].prefix + number)) number += 1;
  return KINDS[kind].prefix + number;
}

/**
 * Completes a notebook: every cell gets a name of its own, and the whole a seed.
 * @param {(Partial<Cell> & {kind: Kind})[]} cells
 * @param {{title?: string, seed?: unknown, attributes?: Record<string, string>}} [details]
 * @returns {Content}
 */
export function makeContent(cells, { title = "", seed, attributes = {} } = {}) {
  if (cells.length > MAX_CELLS) {
    throw new Error(`It has ${count(cells.length)} cells, and the limit is ${count(MAX_CELLS)}.`);
  }
  const taken = new Set(cells.map((cell) => cell.name ?? ""));
  const used = new Set();
  const named = cells.map(({ name, kind, text = "", attributes = {} }) => {
    if (!name || used.has(name)) name = freeName(kind, taken);
    taken.add(name);
    used.add(name);
    return { name, kind, text, attributes };
  });
  return {
    version: CONTENT_VERSION,
    title,
    seed: isSeed(seed) ? seed : freshSeed(),
    attributes,
    cells: named,
    ...(!isSeed(seed) && { [UNSEEDED]: true }),
  };
}

/**
 * Whether a notebook is just what a file holds. A file with no seed leaves the seed open.
 * @param {Content} notebook
 * @param {Content} file
 */
export function matchesFile(notebook, file) {
  /** @param {Content} content */
  const text = ({ title, attributes, cells }) => JSON.stringify([title, attributes, cells]);
  return (UNSEEDED in file || notebook.seed === file.seed) && text(notebook) === text(file);
}

/** @param {unknown} version */
export function refuseNewer(version) {
  if (Number(version) > CONTENT_VERSION) {
    throw new Error("A newer Hornbook made it. Reload this page to update, and try again.");
  }
}

/**
 * Checks data that came from a link or from storage.
 * @param {any} data
 */
export function readContent(data) {
  refuseNewer(data?.version);
  if (!Array.isArray(data?.cells) || !data.cells.every(isCell) || !isAttributes(data.attributes)) {
    throw new Error("What it holds is not a notebook.");
  }
  const title = typeof data.title === "string" ? data.title : "";
  return makeContent(data.cells, { title, seed: data.seed, attributes: data.attributes });
}

/** @param {any} cell */
const isCell = (cell) =>
  [cell?.name, cell?.kind, cell?.text].every((field) => typeof field === "string") &&
  Object.hasOwn(KINDS, cell.kind) &&
  isAttributes(cell.attributes);

/** @param {any} attributes */
const isAttributes = (attributes) =>
  typeof attributes === "object" &&
  attributes !== null &&
  Object.values(attributes).every((value) => typeof value === "string");

export const blankContent = () =>
  makeContent([{ kind: "program", attributes: { "data-background": "true" } }, { kind: "query" }]);
