/** Many notebooks as one zip file. */

import { unzipSync, strToU8, zipSync } from "fflate";
import { MAX_SAVED_BYTES, readNotebookFile, refuseLarger } from "./files.js";
import { writeSwinb } from "./swinb.js";
import { filenameOf } from "./title.js";

/** @import { Content } from "./content.js" */

/** @param {Content[]} contents The last edited first. */
export function writeArchive(contents) {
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
 * The notebooks of a zip, each unpacked only when it is read. The last comes first: stored in this
 * order, they are listed as before.
 * @param {Blob} file
 * @returns {Promise<{name: string, read: () => Promise<Content>}[]>}
 */
export async function readArchive(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  /** @type {Map<string, number>} */
  const sizes = new Map();
  unzip(bytes, ({ name, originalSize }) => {
    if (/\.swinb$/i.test(name) && !name.startsWith("__MACOSX/")) sizes.set(name, originalSize);
    return false;
  });
  if (!sizes.size) throw new Error("It holds no .swinb notebook.");
  return [...sizes].reverse().map(([name, size]) => ({
    name,
    async read() {
      refuseLarger(size, MAX_SAVED_BYTES);
      const member = unzip(bytes, (each) => each.name === name)[name];
      return readNotebookFile(new Blob([member.slice()]), name);
    },
  }));
}

/** @param {Uint8Array} bytes @param {import("fflate").UnzipFileFilter} filter */
function unzip(bytes, filter) {
  try {
    return unzipSync(bytes, { filter });
  } catch (cause) {
    throw new Error("It is cut off, damaged or not a zip file.", { cause });
  }
}
