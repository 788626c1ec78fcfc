/**
 * A closing tab cannot wait for IndexedDB. It leaves its last edits in localStorage, which is
 * synchronous, and the next page to start moves them over.
 */

import { readContent } from "../notebook/content.js";
import { loadNotebook, saveNotebook } from "./store.js";

/** @import { Draft } from "./store.js" */

const PREFIX = "hornbook:draft:";

/**
 * @param {Draft} draft
 * @returns {boolean} Whether it could be kept.
 */
export function keepDraft(draft) {
  try {
    localStorage.setItem(PREFIX + draft.writer, JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} writer */
export function dropDraft(writer) {
  try {
    localStorage.removeItem(PREFIX + writer);
  } catch {
    // Where localStorage is blocked, no draft was kept.
  }
}

export async function recoverDrafts() {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
    /** @type {Draft | null} */
    const draft = JSON.parse(localStorage.getItem(key) ?? "null");
    if (!draft) continue;
    const content = readContent(draft.content);
    const stored = await loadNotebook(draft.id);
    if (JSON.stringify(stored?.content) !== JSON.stringify(content))
      await saveNotebook({ ...draft, content });
    localStorage.removeItem(key);
  }
}
