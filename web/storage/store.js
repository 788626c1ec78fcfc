/** The notebooks kept in this browser, in IndexedDB. Every tab hears of every write. */

import { openDB } from "idb";
import { matchesFile, readContent, titleOf } from "../notebook/content.js";

/** @import { Content } from "../notebook/content.js" */

/**
 * A line of the list, kept apart from the content so that listing reads no data cells.
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} title
 * @property {number} modified
 * @property {number} revision Goes up by one with each write.
 * @property {string} writer Who wrote last: one opening of the notebook in one tab.
 */

/** @typedef {{id: string, revision: number, writer: string, content: Content}} Draft An edit of `revision`. */

const DATABASE_VERSION = 1;
const STORES = ["entries", "contents"];
const OPEN_TIMEOUT = 3_000;

/** @type {Promise<import("idb").IDBPDatabase> | undefined} */
let opening;

/** After a failure or a lost connection, the next call tries afresh. */
function database() {
  const forget = () => (opening = undefined);
  opening ??= new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("The browser's storage does not answer.")), OPEN_TIMEOUT);
    openDB("hornbook", DATABASE_VERSION, {
      upgrade(db) {
        db.createObjectStore("entries", { keyPath: "id" });
        db.createObjectStore("contents");
      },
      blocking(_current, _wanted, event) {
        /** @type {IDBDatabase} */ (event.target).close();
        forget();
      },
      terminated: forget,
    }).then(resolve, reject);
  });
  opening.catch(forget);
  return opening;
}

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

const channel = new BroadcastChannel("hornbook");
/** @type {Set<(id: string) => void>} */
const watchers = new Set();
/** @param {string} id */
const tellWatchers = (id) => watchers.forEach((watcher) => watcher(id));
channel.onmessage = (event) => tellWatchers(event.data);

/** @param {string} id */
function announce(id) {
  channel.postMessage(id);
  tellWatchers(id);
}

/**
 * @param {(id: string) => void} watcher Told which notebook was written or deleted, in any tab.
 * @returns {() => void} Stops watching.
 */
export function watchStore(watcher) {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

/** @returns {Promise<Entry[]>} The last edited first. */
export async function listNotebooks() {
  const entries = await (await database()).getAll("entries");
  return entries.sort((a, b) => b.modified - a.modified);
}

/**
 * @param {string} id
 * @returns {Promise<{entry: Entry, content: Content} | undefined>}
 */
export async function loadNotebook(id) {
  const transaction = (await database()).transaction(STORES);
  const [entry, content] = await Promise.all(
    STORES.map((name) => transaction.objectStore(name).get(id)),
  );
  return entry && { entry, content: readContent(content) };
}

/**
 * Writes a draft. If someone else wrote the notebook since the draft's revision, both are kept:
 * the draft becomes a new notebook, and the entry that comes back has another id.
 * @param {Draft} draft
 * @returns {Promise<Entry>}
 */
export async function saveNotebook({ id, revision, writer, content }) {
  const transaction = (await database()).transaction(STORES, "readwrite");
  const entries = transaction.objectStore("entries");
  const write = async () => {
    /** @type {Entry | undefined} */
    const stored = await entries.get(id);
    if (stored && stored.revision !== revision && stored.writer !== writer) {
      id = newId();
      content = { ...content, title: `${titleOf(content)} (conflicting copy)` };
    }
    const next = (stored?.revision ?? revision) + 1;
    const entry = { id, title: titleOf(content), modified: Date.now(), revision: next, writer };
    await transaction.objectStore("contents").put(content, id);
    await entries.put(entry);
    return entry;
  };
  const [entry] = await Promise.all([write(), transaction.done]);
  announce(entry.id);
  return entry;
}

/**
 * Stores what a file holds, unless a stored notebook is the same already.
 * @param {Content} content
 * @returns {Promise<{entry: Entry, content: Content, isNew: boolean}>}
 */
export async function addNotebook(content) {
  const title = titleOf(content);
  for (const { id } of (await listNotebooks()).filter((entry) => entry.title === title)) {
    // One that a newer release stored cannot be read, and is not this one.
    const stored = await loadNotebook(id).catch(() => undefined);
    if (stored && matchesFile(stored.content, content)) return { ...stored, isNew: false };
  }
  const entry = await saveNotebook({ id: newId(), revision: 0, writer: newId(), content });
  return { entry, content, isNew: true };
}

/** @param {string} id @param {string} title */
export async function renameNotebook(id, title) {
  const stored = await loadNotebook(id);
  if (!stored) return;
  const content = { ...stored.content, title };
  await saveNotebook({ id, revision: stored.entry.revision, writer: newId(), content });
}

/**
 * @param {string} id
 * @returns {Promise<() => Promise<unknown>>} Puts the notebook back.
 */
export async function deleteNotebook(id) {
  const stored = await loadNotebook(id);
  const transaction = (await database()).transaction(STORES, "readwrite");
  await Promise.all([
    ...STORES.map((name) => transaction.objectStore(name).delete(id)),
    transaction.done,
  ]);
  announce(id);
  return async () => stored && saveNotebook({ ...stored.entry, content: stored.content });
}
