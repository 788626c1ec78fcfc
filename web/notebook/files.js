/** Turns files and URLs into notebooks and data cells, and notebooks into files. */

import { megabytes } from "../format.js";
import { MAX_BYTES, filenameOf, titleOf } from "./content.js";
import { readPrologFile } from "./prolog-file.js";
import { readSwinb, writeSwinb } from "./swinb.js";

/** @import { Cell, Content } from "./content.js" */

const MAX_ARCHIVE_BYTES = 10 * MAX_BYTES;
const FETCH_MILLISECONDS = 30_000;

/** @param {string} filename */
export const isDataFile = (filename) => /\.(csv|tsv|tab)$/i.test(filename);

/** @param {string} filename */
export const isArchive = (filename) => /\.zip$/i.test(filename);

/** @param {string} filename */
const stem = (filename) => filename.replace(/^.*\//, "").replace(/\.\w+$/, "");

/** @param {Blob} file */
async function textOf(file) {
  if (file.size > MAX_BYTES) {
    throw new Error(`It is ${megabytes(file.size)}, and the limit is ${megabytes(MAX_BYTES)}.`);
  }
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch (cause) {
    throw new Error("It is not UTF-8 text. Save it as UTF-8 (a spreadsheet as “CSV UTF-8”).", {
      cause,
    });
  }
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
  const text = await textOf(file);
  if (/\.(swinb|html?)$/i.test(filename) || /^\s*<div/.test(text)) {
    const content = readSwinb(text);
    const untitled = titleOf(content) === titleOf({ title: "", cells: [] });
    return untitled ? { ...content, title: stem(filename) } : content;
  }
  if (/\.(pl|pro|prolog|plp|lpad|cpl|problog)$/i.test(filename)) {
    return readPrologFile(text, stem(filename));
  }
  throw new Error("Hornbook opens .swinb notebooks, .pl programs, and .csv or .tsv data.");
}

/**
 * A data cell whose predicate is named after the file.
 * @param {File} file
 * @param {Cell[]} others The notebook's cells, whose predicates it must not take.
 * @returns {Promise<Omit<Cell, "name">>}
 */
export async function readDataFile(file, others) {
  const words =
    stem(file.name)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const base = [...(/^\p{Ll}/u.test(words[0] ?? "") ? [] : ["data"]), ...words].join("_");
  const taken = new Set(others.map((cell) => cell.attributes["data-predicate"]));
  let predicate = base;
  for (let number = 2; taken.has(predicate); number += 1) predicate = `${base}_${number}`;
  return { kind: "data", text: await textOf(file), attributes: { "data-predicate": predicate } };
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

/**
 * A zip file with a `.swinb` for each notebook.
 * @param {Content[]} contents
 */
export async function writeArchive(contents) {
  const { zipSync, strToU8 } = await import("fflate");
  /** @type {Record<string, Uint8Array>} */
  const files = {};
  for (const content of contents) {
    const base = filenameOf(content);
    let filename = `${base}.swinb`;
    for (let number = 2; filename in files; number += 1) filename = `${base}_${number}.swinb`;
    files[filename] = strToU8(writeSwinb(content));
  }
  return new Uint8Array(zipSync(files));
}

/**
 * @param {File} file
 * @returns {Promise<Content[]>}
 */
export async function readArchive(file) {
  const entries = Object.entries(await unzipNotebooks(file));
  if (!entries.length) throw new Error("It holds no .swinb notebook.");
  return Promise.all(
    entries.map(([name, bytes]) => readNotebookFile(new Blob([bytes.slice()]), name)),
  );
}

/** @param {File} file */
async function unzipNotebooks(file) {
  const { unzipSync } = await import("fflate");
  const bytes = new Uint8Array(await file.arrayBuffer());
  let size = 0;
  try {
    return unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (!name.endsWith(".swinb") || name.startsWith("__MACOSX/")) return false;
        size += originalSize;
        if (size <= MAX_ARCHIVE_BYTES) return true;
        throw new Error(`It holds more than ${megabytes(MAX_ARCHIVE_BYTES)}, which is the limit.`);
      },
    });
  } catch (cause) {
    if (size > MAX_ARCHIVE_BYTES) throw cause;
    throw new Error("It is cut off, damaged or not a zip file.", { cause });
  }
}
