/** The IndexedDB database, its versions, and the news of each write for every tab. */

import { openDB } from "idb";

/** @type {((db: import("idb").IDBPDatabase) => void)[]} The step from each version to the next. */
const MIGRATIONS = [
  (db) => {
    db.createObjectStore("entries", { keyPath: "id" });
    db.createObjectStore("contents");
  },
  (db) => {
    db.createObjectStore("bins");
    db.createObjectStore("outputs", { keyPath: "key" }).createIndex("kept", "kept");
  },
];

const OPEN_TIMEOUT = 3_000;

/** @type {Promise<import("idb").IDBPDatabase> | undefined} */
let opening;

/** After a failure or a lost connection, the next call tries afresh. */
export function database() {
  const forget = () => (opening = undefined);
  opening ??= new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("The browser's storage does not answer.")), OPEN_TIMEOUT);
    openDB("hornbook", MIGRATIONS.length, {
      upgrade: (db, version) => MIGRATIONS.slice(version).forEach((migrate) => migrate(db)),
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

/** @param {unknown} error */
export const isFull = (error) =>
  error instanceof DOMException && error.name === "QuotaExceededError";

const channel = new BroadcastChannel("hornbook");
/** @type {Set<(id: string) => void>} */
const watchers = new Set();
/** @param {string} id */
const tellWatchers = (id) => watchers.forEach((watcher) => watcher(id));
channel.onmessage = (event) => tellWatchers(event.data);

/** @param {string} id */
export function announceWrite(id) {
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
