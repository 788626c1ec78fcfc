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

/** The drafts that closed tabs have left, as far as they can be read. @returns {Draft[]} */
export function waitingDrafts() {
  /** @template T @param {() => T[]} read */
  const orNone = (read) => {
    try {
      return read();
    } catch {
      return [];
    }
  };
  const keys = orNone(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)));
  return keys.flatMap((key) =>
    orNone(() => {
      const draft = JSON.parse(localStorage.getItem(key) ?? "");
      return [{ ...draft, content: readContent(draft.content) }];
    }),
  );
}

/** A draft that the store refuses stays for a later visit. */
export const recoverDrafts = () => Promise.allSettled(waitingDrafts().map(recover));

/** @param {Draft} draft */
async function recover(draft) {
  const stored = await loadNotebook(draft.id);
  if (JSON.stringify(stored?.content) !== JSON.stringify(draft.content) || draft.bin)
    await saveNotebook(draft);
  dropDraft(draft.writer);
}
