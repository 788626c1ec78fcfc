/** Turns files and URLs into notebooks and cells. */

import { megabytes } from "../format.js";
import { MAX_BYTES, makeContent } from "./content.js";
import { isMarkedProlog, readMarkedProlog } from "./marked-prolog.js";
import { readPrologFile } from "./prolog-file.js";
import { isOwnSwinb, readSwinb } from "./swinb.js";
import { textOf, textOfOwn } from "./text.js";
import { UNTITLED, titleOf } from "./title.js";

/** @import { Cell, Content } from "./content.js" */

/** What Hornbook saved it must open, and a browser holds no longer text than about this. */
export const MAX_SAVED_BYTES = 500_000_000;
const FETCH_MILLISECONDS = 30_000;

/** Tables and ProbLog's examples join the open notebook. @param {string} filename */
export const isCellFile = (filename) => /\.(csv|tsv|tab|txt|ev)$/i.test(filename);

/** @param {string} filename */
export const isArchive = (filename) => /\.zip$/i.test(filename);

/** @param {string} filename */
const stem = (filename) => filename.replace(/^.*\//, "").replace(/\.\w+$/, "");

/** @param {number} size @param {number} limit */
export function refuseLarger(size, limit) {
  if (size > limit)
    throw new Error(`It is ${megabytes(size)}, and the limit is ${megabytes(limit)}.`);
}

/**
 * @param {Blob} file
 * @param {string} filename
 * @returns {Promise<Content>}
 */
export async function readNotebookFile(file, filename) {
  if (/\.(xlsx?|ods|numbers)$/i.test(filename)) {
    throw new Error("It is a spreadsheet. Save the sheet as a .csv or .tsv file, and open that.");
  }
  const start = await file.slice(0, 10_000).text();
  const own = isOwnSwinb(start) || isMarkedProlog(start);
  refuseLarger(file.size, own ? MAX_SAVED_BYTES : MAX_BYTES);
  return readNotebookText(await (own ? textOfOwn : textOf)(file), filename);
}

/** @param {string} text @param {string} filename @returns {Content} */
export function readNotebookText(text, filename) {
  const title = stem(filename);
  if (isMarkedProlog(text)) return readMarkedProlog(text);
  if (/\.(swinb|html?)$/i.test(filename) || /^\s*<div/.test(text)) {
    const content = readSwinb(text);
    return !isOwnSwinb(text) && titleOf(content) === UNTITLED ? { ...content, title } : content;
  }
  if (/\.(pl|pro|prolog|plp|lpad|cpl|problog)$/i.test(filename)) return readPrologFile(text, title);
  if (/\.bif$/i.test(filename))
    return makeContent([foldedProgram(text), { kind: "query", text: "network." }], { title });
  throw new Error(
    "Hornbook opens .swinb notebooks, .pl programs, .bif networks, and .csv, .tsv or .ev data.",
  );
}

/** @param {string} text @returns {Omit<Cell, "name">} */
const foldedProgram = (text) => ({
  kind: "program",
  text,
  attributes: { "data-background": "true", "data-folded": "true" },
});

/**
 * A program cell of examples, or a data cell whose predicate is named after the file.
 * @param {File} file
 * @param {Cell[]} others The notebook's cells, whose names and predicates it must not take.
 * @returns {Promise<Omit<Cell, "name"> & {name?: string}>}
 */
export async function readCellFile(file, others) {
  refuseLarger(file.size, MAX_BYTES);
  const text = await textOf(file);
  if (/\.ev$/i.test(file.name)) {
    // The ending of the cell's name tells the engine that these are examples.
    const taken = others.map(({ name }) => name.replace(/\.ev$/, ""));
    return { ...foldedProgram(text), name: `${unused(stem(file.name), taken)}.ev` };
  }
  const words =
    stem(file.name)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const base = [...(/^\p{Ll}/u.test(words[0] ?? "") ? [] : ["data"]), ...words].join("_");
  const predicate = unused(
    base,
    others.map((cell) => cell.attributes["data-predicate"]),
  );
  return { kind: "data", text, attributes: { "data-predicate": predicate } };
}

/** @param {string} base @param {string[]} taken */
function unused(base, taken) {
  let name = base;
  for (let number = 2; taken.includes(name); number += 1) name = `${base}_${number}`;
  return name;
}

/**
 * Reads a stream, and gives up as soon as it passes the size limit.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream
 */
export async function readLimited(stream) {
  const reader = stream.getReader();
  const chunks = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_BYTES) {
      await reader.cancel();
      throw new RangeError(`It holds more than ${megabytes(MAX_BYTES)}, which is the limit.`);
    }
    chunks.push(next.value);
  }
  return new Blob(chunks);
}

/**
 * The address of the file itself: GitHub's page about a file cannot be read by another site.
 * @param {string} address
 */
export function fileUrl(address) {
  const direct = address.replace(
    /^https:\/\/github\.com\/([^/]+\/[^/]+)\/blob\//,
    "https://raw.githubusercontent.com/$1/",
  );
  const url = URL.canParse(direct, location.href) ? new URL(direct, location.href) : null;
  if (!url?.protocol.startsWith("http")) throw new Error("It is not an http or https address.");
  return url;
}

/** @param {URL} url */
export async function fetchNotebook(url) {
  const signal = AbortSignal.timeout(FETCH_MILLISECONDS);
  const response = await fetch(url, {
    signal,
    credentials: "omit",
    referrerPolicy: "no-referrer",
  }).catch((cause) => {
    const advice = "Download the file and open that.";
    throw new Error(`${url.host} cannot be reached, or lets no other site read it. ${advice}`, {
      cause,
    });
  });
  if (!response.ok || !response.body)
    throw new Error(`${url.host} answered with status ${response.status}.`);
  return readNotebookFile(await readLimited(response.body), url.pathname);
}
