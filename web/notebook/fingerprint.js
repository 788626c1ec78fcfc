/**
 * A short name for a text, the same in every visit: two 32-bit multiplicative hashes. It tells
 * whether a text has changed, and is no defence against one made to collide.
 * @param {string} text
 */
export function fingerprint(text) {
  let first = 0x811c9dc5;
  let second = text.length;
  for (let index = 0; index < text.length; index += 1) {
    const code = text.charCodeAt(index);
    first = Math.imul(first ^ code, 0x01000193);
    second = Math.imul(second ^ code, 0x5bd1e995);
    second ^= second >>> 15;
  }
  return `${(first >>> 0).toString(36)}.${(second >>> 0).toString(36)}`;
}
