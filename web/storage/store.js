/** The notebooks kept in this browser. A deleted one stays, marked, until the bin is emptied. */

import { matchesFile, readContent } from "../notebook/content.js";
import { titleOf } from "../notebook/title.js";
import { announceWrite, database, isFull } from "./database.js";
import { dropAllOutputs } from "./outputs.js";

/** @import { BinnedCell } from "../notebook/bin.js" */
/** @import { Content } from "../notebook/content.js" */

/**
 * A line of the list, kept apart from the content so that listing reads no data cells.
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} title
 * @property {number} modified
 * @property {number} revision Goes up by one with each write.
 * @property {string} writer Who wrote last: one opening of the notebook in one tab.
 * @property {number} [deleted] When it was put in the bin. Any write takes it out again.
 */

/**
 * An edit of `revision`. It has a `bin` only if the deleted cells have changed.
 * @typedef {{id: string, revision: number, writer: string, content: Content, bin?: BinnedCell[]}} Draft
 */

/** @typedef {{entry: Entry, content: Content, bin: BinnedCell[]}} Stored */

const STORES = ["entries", "contents", "bins"];

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

let lastWritten = 0;
/** Writes within one millisecond keep their order. */
const writeTime = () => (lastWritten = Math.max(Date.now(), lastWritten + 1));

/** @returns {Promise<Entry[]>} */
const allEntries = async () => (await database()).getAll("entries");

/** The last edited first. */
export async function listNotebooks() {
  const entries = (await allEntries()).filter(({ deleted }) => !deleted);
  return entries.sort((a, b) => b.modified - a.modified);
}

/** @param {string} id @returns {Promise<Stored | undefined>} */
export async function loadNotebook(id) {
  const transaction = (await database()).transaction(STORES);
  const [entry, content, bin = []] = await Promise.all(
    STORES.map((name) => transaction.objectStore(name).get(id)),
  );
  return entry && { entry, content: readContent(content), bin };
}

/**
 * Writes a draft. If someone else wrote the notebook since the draft's revision, both are kept:
 * the draft becomes a new notebook, and the entry that comes back has another id.
 * @param {Draft} draft
 */
export async function saveNotebook(draft) {
  const entry = await makingRoom(() => write(draft));
  announceWrite(entry.id);
  return entry;
}

/** Outputs can be made again, so they give way to anything else. @template T @param {() => Promise<T>} attempt */
const makingRoom = (attempt) =>
  attempt().catch(async (error) => {
    if (!isFull(error)) throw error;
    await dropAllOutputs();
    return attempt();
  });

/** @param {Draft} draft @returns {Promise<Entry>} */
async function write({ id, revision, writer, content, bin }) {
  const transaction = (await database()).transaction(STORES, "readwrite");
  const [entries, contents, bins] = STORES.map((name) => transaction.objectStore(name));
  const put = async () => {
    /** @type {Entry | undefined} */
    const stored = await entries.get(id);
    if (stored && stored.revision !== revision && stored.writer !== writer) {
      id = newId();
      content = { ...content, title: `${titleOf(content)} (conflicting copy)` };
    }
    const next = (stored?.revision ?? revision) + 1;
    const entry = { id, title: titleOf(content), modified: writeTime(), revision: next, writer };
    if (bin)
      await bins.put(
        bin.filter(({ cell }) => cell.text.trim()),
        id,
      );
    await contents.put(content, id);
    await entries.put(entry);
    return entry;
  };
  return (await Promise.all([put(), transaction.done]))[0];
}

/** @param {Content} content */
const saveAsNew = (content) => saveNotebook({ id: newId(), revision: 0, writer: newId(), content });

/**
 * Stores what a file holds, unless a stored notebook is the same already.
 * @param {Content} content
 * @returns {Promise<Stored & {isNew: boolean}>}
 */
export async function addNotebook(content) {
  const title = titleOf(content);
  for (const { id } of (await listNotebooks()).filter((entry) => entry.title === title)) {
    // One that a newer release stored cannot be read, and is not this one.
    const stored = await loadNotebook(id).catch(() => undefined);
    if (stored && matchesFile(stored.content, content)) return { ...stored, isNew: false };
  }
  return { entry: await saveAsNew(content), content, bin: [], isNew: true };
}

/** @param {Content} content */
export async function duplicateNotebook(content) {
  const taken = new Set((await listNotebooks()).map(({ title }) => title));
  let title = `${titleOf(content)} (copy)`;
  for (let number = 2; taken.has(title); number += 1)
    title = `${titleOf(content)} (copy ${number})`;
  await saveAsNew({ ...content, title });
}

/** @param {string} id @param {string} title */
export async function renameNotebook(id, title) {
  const stored = await loadNotebook(id);
  if (!stored) return;
  const content = { ...stored.content, title };
  await saveNotebook({ id, revision: stored.entry.revision, writer: newId(), content });
}

/**
 * Puts a notebook in the bin, or takes it out. Its content is not touched either way.
 * @param {string} id
 * @param {boolean} deleted
 */
export async function setDeleted(id, deleted) {
  await makingRoom(async () => {
    const { store, done } = (await database()).transaction("entries", "readwrite");
    const mark = async () => {
      const entry = await store.get(id);
      if (entry) await store.put({ ...entry, deleted: deleted ? Date.now() : undefined });
    };
    await Promise.all([mark(), done]);
  });
  announceWrite(id);
}

/**
 * Deleted notebooks, and the deleted cells of the others, the last deleted first.
 * @returns {Promise<{entry: Entry, deleted: number, cell?: BinnedCell["cell"]}[]>}
 */
export async function listBin() {
  const db = await database();
  const found = await Promise.all(
    (await allEntries()).map(async (entry) => {
      if (entry.deleted) return [{ entry, deleted: entry.deleted }];
      /** @type {BinnedCell[]} */
      const bin = (await db.get("bins", entry.id)) ?? [];
      return bin.map(({ cell, deleted }) => ({ entry, deleted, cell }));
    }),
  );
  return found.flat().sort((a, b) => b.deleted - a.deleted);
}

/**
 * Erases the notebooks and the deleted cells that a test picks. It needs no room in the store.
 * @param {(thing: {id?: string, deleted?: number}) => boolean} picks
 */
async function erase(picks) {
  const names = [...STORES, "outputs"];
  const transaction = (await database()).transaction(names, "readwrite");
  const stores = names.map((name) => transaction.objectStore(name));
  const [entries, , bins] = stores;
  /** @param {Entry} entry */
  const clean = async (entry) => {
    if (picks(entry)) return Promise.all(stores.map((store) => store.delete(entry.id)));
    /** @type {BinnedCell[]} */
    const bin = (await bins.get(entry.id)) ?? [];
    const spared = bin.filter((cell) => !picks(cell));
    if (!spared.length) return bins.delete(entry.id);
    return spared.length < bin.length && bins.put(spared, entry.id);
  };
  /** @type {Entry[]} */
  const all = await entries.getAll();
  await Promise.all([...all.map(clean), transaction.done]);
  for (const { id } of all) announceWrite(id);
}

/** What was deleted after the user looked into the bin stays. @param {number} until */
export const emptyBin = (until) => erase(({ deleted = Infinity }) => deleted <= until);

/** @param {string} id */
export const eraseNotebook = (id) => erase((thing) => thing.id === id);
