/** Share links. The whole notebook is in the fragment, which a browser sends to no server. */

import { CONTENT_VERSION, readContent, refuseNewer } from "./content.js";
import { readLimited } from "./files.js";

/** @import { Content } from "./content.js" */

/** Chat programs cut or refuse a message above about this many characters. */
export const CHAT_LIMIT = 2_000;
/** Mail programs break longer links. */
export const MAIL_LIMIT = 8_000;
/** Firefox opens no address above 1 MB. */
export const BROWSER_LIMIT = 1_000_000;

/**
 * `VERSION.DATA`: the notebook as JSON, compressed by zlib, in URL-safe Base64.
 * @param {Content} content
 */
export async function encodeLink(content) {
  const stream = new Blob([JSON.stringify(content)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${CONTENT_VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * @param {string} payload What `encodeLink` gave.
 * @returns {Promise<Content>}
 */
export async function decodeLink(payload) {
  // Mail wraps long lines, and a sentence may end right after the link.
  const [, version, data = ""] = payload.replace(/\s/g, "").match(/^(\d+)\.([\w-]*)/) ?? [];
  refuseNewer(version);
  return readContent(await inflate(data));
}

/** zlib's checksum is what finds out a link that lost its end. @param {string} data */
async function inflate(data) {
  try {
    const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    const json = await readLimited(inSlices(bytes).pipeThrough(new DecompressionStream("deflate")));
    return JSON.parse(await json.text());
  } catch (cause) {
    if (cause instanceof RangeError) throw cause;
    throw new Error(
      "The link is cut off or damaged, as happens to long links in mail and chat. " +
        "Copy all of it, or ask the sender for the notebook's file.",
      { cause },
    );
  }
}

/**
 * A decompressor inflates a chunk whole, so small chunks let the size limit act in time.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {ReadableStream<BufferSource>}
 */
function inSlices(bytes) {
  let start = 0;
  return new ReadableStream({
    pull(controller) {
      if (start >= bytes.length) controller.close();
      else controller.enqueue(bytes.subarray(start, (start += 4096)));
    },
  });
}
