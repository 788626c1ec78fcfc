/** SWISH's notebook format: an HTML fragment with a `div` for each cell. */

import { FORMAT_VERSION } from "../kernel/protocol.js";
import { makeContent, refuseNewer } from "./content.js";

/** @import { Cell, Content, Kind } from "./content.js" */

/** @type {Kind[]} */
const SWISH_KINDS = ["program", "query", "markdown", "html"];

/** SWISH cannot load other kinds, so they travel as Markdown cells that hold one fenced block. */
const FENCE_LANGUAGES = new Map([
  ["python", "python"],
  ["data", "csv"],
  ["html", "html"],
]);

const TEXT_CELL =
  /(<div class="nb-cell (?:program|query|markdown)"[^<>]*>)(.*?)(?=<\/div>\s*(?:<div[^<>]*nb-cell|<\/div>|$)|$)/gs;

/** Whether Hornbook saved the file that starts like this. @param {string} start */
export const isOwnSwinb = (start) => /^<div class="notebook[^<>]* data-hornbook="/.test(start);

/**
 * @param {string} text
 * @returns {Content}
 */
export function readSwinb(text) {
  const root = parse(text).querySelector(".notebook");
  if (!root) throw new Error('It is not a .swinb notebook: it has no <div class="notebook">.');
  const last = text.slice(Math.max(0, text.lastIndexOf('<div class="nb-cell ')));
  if (/^<div class="nb-cell (program|query|markdown)/.test(last) && !/<\/div/i.test(last))
    throw new Error("It is cut off: it ends in the middle of a cell.");
  const all = attributesOf(root, ["notebook"]);
  const { "data-hornbook": version, "data-title": title, "data-seed": seed, ...attributes } = all;
  refuseNewer(version);
  const cells = cellElements(root).map(readCell);
  return makeContent(cells, { title, seed: seed ? Number(seed) : undefined, attributes });
}

/** @param {string} text */
function parse(text) {
  // A notebook copied from the web has its entities decoded, and there `X<Y` is no tag.
  const escaped = text.replace(TEXT_CELL, (_, tag, body) => tag + body.replaceAll("<", "&lt;"));
  return new DOMParser().parseFromString(escaped, "text/html");
}

/** @param {ParentNode} root */
const cellElements = (root) => [...root.querySelectorAll(".nb-cell")];

/**
 * @param {Element} element
 * @returns {Cell}
 */
function readCell(element) {
  const written = SWISH_KINDS.find((kind) => element.classList.contains(kind)) ?? "markdown";
  const { name = "", ...attributes } = attributesOf(element, ["nb-cell", written]);
  // After a missing </div>, the cells that follow are parsed as if they were inside this one.
  for (const inner of cellElements(element)) inner.remove();
  const text = unpad(written === "html" ? element.innerHTML : (element.textContent ?? ""));
  const { "data-kind": kind, ...others } = attributes;
  if (written !== "markdown" || !FENCE_LANGUAGES.has(kind)) {
    return { name, kind: written, text, attributes };
  }
  const fenced = text.match(/^\s*(`{3,})\w*[ \n](.*?)[ \n]?\1\s*$/s)?.[2] ?? text;
  return { name, kind: /** @type {Kind} */ (kind), text: fenced, attributes: others };
}

/** Takes off the line breaks that set a cell's text apart from its tags. @param {string} text */
function unpad(text) {
  return text.startsWith("\n") ? text.slice(1).replace(/\n$/, "") : text.trim();
}

/**
 * @param {Element} element
 * @param {string[]} knownClasses
 */
function attributesOf(element, knownClasses) {
  const attributes = Object.fromEntries(
    [...element.attributes].map(({ name, value }) => [name, value]),
  );
  attributes.class = [...element.classList]
    .filter((name) => !knownClasses.includes(name))
    .join(" ");
  if (!attributes.class) delete attributes.class;
  return attributes;
}

/** @param {Content} content */
export function writeSwinb({ title, seed, attributes, cells }) {
  const ours = { "data-hornbook": String(FORMAT_VERSION), "data-seed": String(seed) };
  const tag = openingTag("notebook", {
    ...attributes,
    ...ours,
    ...(title && { "data-title": title }),
  });
  return [tag, ...cells.map(writeCell), "</div>\n"].join("\n\n");
}

/** @param {Cell} cell */
function writeCell({ name, kind, text, attributes }) {
  const raw = kind === "html" && staysInItsCell(text);
  const language = raw ? undefined : FENCE_LANGUAGES.get(kind);
  const tag = language
    ? openingTag("nb-cell markdown", { ...attributes, "data-kind": kind, name })
    : openingTag(`nb-cell ${kind}`, { ...attributes, name });
  return `${tag}\n${raw ? text : escapeText(language ? fence(text, language) : text)}\n</div>`;
}

/** Whether raw markup would neither close its cell early nor swallow the next. @param {string} markup */
function staysInItsCell(markup) {
  const { body } = parse(`<div class="nb-cell">${markup}</div><div class="nb-cell"></div>`);
  const cells = cellElements(body);
  const apart = cells.length === 2 && body.childNodes.length === 2;
  return apart && cells.every((cell) => cell.parentNode === body) && !cells[1].hasChildNodes();
}

/** @param {string} text @param {string} language */
function fence(text, language) {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const ticks = "`".repeat(longest + 1);
  return `${ticks}${language}\n${text}\n${ticks}`;
}

/** @param {string} classes @param {Record<string, string>} attributes */
function openingTag(classes, { class: more, ...others }) {
  const pairs = Object.entries({ class: more ? `${classes} ${more}` : classes, ...others })
    .filter(([name]) => /^[^\s"'<>/=]+$/.test(name))
    .map(([name, value]) => `${name}="${escapeText(value).replaceAll('"', "&quot;")}"`);
  return `<div ${pairs.join(" ")}>`;
}

/** @param {string} text */
const escapeText = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
