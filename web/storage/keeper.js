/** Keeps the open notebook's outputs, apart from its text and never in the way of saving that. */

import { latestOnly } from "../latest.js";
import { readKept, writeKept } from "../notebook/kept.js";
import { loadOutputs, saveOutputs } from "./outputs.js";

/** @import { KeptOutput } from "../notebook/kept.js" */

const PAUSE = 300;

export class OutputKeeper {
  #key;
  #outputs;
  #timer = 0;
  #closed = false;
  /** Nothing is written before the old outputs have been read. @type {Promise<unknown> | undefined} */
  #loading;
  #write = latestOnly(async () => {
    await this.#loading;
    await saveOutputs(this.#key(), writeKept(this.#outputs()));
  });

  /**
   * @param {() => string} key
   * @param {() => [name: string, output: KeptOutput][]} outputs
   */
  constructor(key, outputs) {
    this.#key = key;
    this.#outputs = outputs;
  }

  /**
   * @param {(kept: Map<string, KeptOutput>) => void} show
   * @param {() => Promise<unknown>} [built] The outputs that were published with the notebook.
   */
  load(show, built) {
    const reading = Promise.all([loadOutputs(this.#key()), built?.().catch(() => {})]);
    this.#loading = reading.then((both) => {
      const [own, published] = both.map(readKept);
      if (!this.#closed) show(own.size ? own : published);
    });
  }

  save() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!this.#closed) this.#write(null);
  }

  /** For outputs that follow a slider. */
  saveSoon() {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.save(), PAUSE);
  }

  close() {
    if (this.#timer) this.save();
    this.#closed = true;
  }
}
