/** Keeps the open notebook saved, and in step with other tabs that have it open. */

import { watchStore } from "./database.js";
import { dropDraft, keepDraft } from "./rescue.js";
import { loadNotebook, newId, saveNotebook } from "./store.js";

/** @import { Notebook } from "../notebook/notebook.js" */
/** @import { Entry } from "./store.js" */

/**
 * @typedef {object} Listeners
 * @property {(state: "saving" | "saved" | "failed" | "deleted" | "erased", error?: unknown) => void} onState
 * @property {(id: string) => void} onStored The notebook has a new id: its first, or a copy's.
 * @property {() => void} onConflict Another tab wrote first, so this tab's version became a copy.
 */

const RETRY_DELAY = 5_000;
/** An edit is written at once, but a burst of typing only this often. */
const WRITE_INTERVAL = 250;
/** "Saved" waits for a pause, or it would flicker with every word. */
const SETTLE_DELAY = 400;

export class Autosave {
  #notebook;
  #listeners;
  #writer = newId();
  #revision;
  #edits = 0;
  #savedEdits = 0;
  #savedBin;
  #failed = false;
  #adopting = false;
  #timer = 0;
  #settling = 0;
  #lastWrite = -WRITE_INTERVAL;
  #writing = Promise.resolve();
  #closed = new AbortController();

  /**
   * @param {Notebook} notebook
   * @param {Entry | undefined} entry Absent for a notebook that is stored at its first edit.
   * @param {Listeners} listeners
   */
  constructor(notebook, entry, listeners) {
    this.id = entry?.id ?? newId();
    this.stored = Boolean(entry);
    this.#revision = entry?.revision ?? 0;
    this.#notebook = notebook;
    this.#savedBin = notebook.bin;
    this.#listeners = listeners;
    notebook.subscribe(() => this.#adopting || this.touch());

    const { signal } = this.#closed;
    signal.onabort = watchStore((id) => id === this.id && this.#follow());
    addEventListener("pagehide", () => this.#rescue(), { signal });
    addEventListener("beforeunload", (event) => this.#rescue() || event.preventDefault(), {
      signal,
    });
    document.addEventListener("visibilitychange", () => this.flush(), { signal });
  }

  get unsaved() {
    return this.#edits > this.#savedEdits;
  }

  /** Notes that there is something to save. */
  touch() {
    this.#edits += 1;
    if (!this.#failed) this.#listeners.onState("saving");
    clearTimeout(this.#settling);
    this.#flushIn(this.#lastWrite + WRITE_INTERVAL - performance.now());
  }

  /** Saves now. It never rejects: `unsaved` says whether it worked. */
  flush() {
    return (this.#writing = this.#writing.then(() => this.#write()));
  }

  close() {
    clearTimeout(this.#settling);
    clearTimeout(this.#timer);
    this.#closed.abort();
  }

  /** @param {number} delay */
  #flushIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.flush(), delay);
  }

  #draft() {
    const { bin } = this.#notebook;
    return {
      ...(bin !== this.#savedBin && { bin }),
      id: this.id,
      revision: this.#revision,
      writer: this.#writer,
      content: this.#notebook.content(),
    };
  }

  async #write() {
    if (!this.unsaved || this.#closed.signal.aborted) return;
    const edits = this.#edits;
    this.#lastWrite = performance.now();
    try {
      const draft = this.#draft();
      const entry = await saveNotebook(draft);
      this.#savedBin = draft.bin ?? this.#savedBin;
      const conflict = entry.id !== this.id;
      this.id = entry.id;
      this.#revision = entry.revision;
      this.#savedEdits = edits;
      this.#failed = false;
      if (conflict || !this.stored) this.#listeners.onStored(entry.id);
      this.stored = true;
      if (conflict) {
        this.#notebook.setDetails({ title: entry.title });
        this.#listeners.onConflict();
      }
      if (this.unsaved) return;
      dropDraft(this.#writer);
      this.#settling = window.setTimeout(() => this.#listeners.onState("saved"), SETTLE_DELAY);
    } catch (error) {
      this.#failed = true;
      this.#listeners.onState("failed", error);
      this.#flushIn(RETRY_DELAY);
    }
  }

  /** @returns {boolean} Whether the page can go away with nothing lost. */
  #rescue() {
    return !this.unsaved || (keepDraft(this.#draft()) && !this.#failed);
  }

  /** Shows what another tab saved, unless this one has edits of its own under way. */
  async #follow() {
    if (this.unsaved || !this.stored) return;
    const edits = this.#edits;
    const stored = await loadNotebook(this.id).catch(() => null);
    if (stored === null || edits !== this.#edits || this.#closed.signal.aborted) return;
    clearTimeout(this.#settling);
    this.#listeners.onState(!stored ? "erased" : stored.entry.deleted ? "deleted" : "saved");
    if (!stored) return;
    const { entry, content, bin } = stored;
    if (entry.revision > this.#revision) {
      this.#revision = entry.revision;
      this.#adopting = true;
      this.#notebook.adopt(content, bin);
      this.#adopting = false;
    } else if (bin.length < this.#notebook.bin.length) {
      this.#notebook.bin = bin;
    }
    this.#savedBin = this.#notebook.bin;
  }
}
