/** Everything that the cells of one notebook ask of the kernel: runs in turn, checks and help. */

import { kernelCells } from "../notebook/scope.js";

/** @import { KernelClient } from "../kernel/client.js" */
/** @import { DoneEvent, Item, PredicateHelp, Progress, RequestBody, Result, RunRequest } from "../kernel/protocol.js" */
/** @import { Cell } from "../notebook/content.js" */
/** @import { Notebook } from "../notebook/notebook.js" */

/**
 * How a run ended. `dropped`: Stop came while it was waiting.
 * @typedef {Omit<DoneEvent, "type" | "run" | "status"> & {status: DoneEvent["status"] | "dropped"}} Ending
 */

/**
 * @typedef {object} Watcher
 * @property {() => void} onStart
 * @property {(item: Item) => void} onItem
 * @property {(progress: Progress) => void} onProgress
 */

/** @typedef {Pick<RunRequest, "goal" | "limit" | "skip">} RunOptions */

export class Engine {
  #kernel;
  #notebook;
  #onBusy;
  /** @type {PredicateHelp[]} */
  #reference = [];
  #runs = 0;
  #stops = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {WeakMap<Cell, PredicateHelp[]>} */
  #ownPredicates = new WeakMap();

  /**
   * @param {KernelClient} kernel
   * @param {Notebook} notebook
   * @param {(busy: boolean) => void} onBusy
   */
  constructor(kernel, notebook, onBusy) {
    this.#kernel = kernel;
    this.#notebook = notebook;
    this.#onBusy = onBusy;
  }

  /**
   * Runs a cell after those before it in the queue, with the text that it has by then.
   * @param {Cell} cell
   * @param {RunOptions} options
   * @param {Watcher} watcher
   * @returns {Promise<Ending>}
   */
  async run(cell, options, watcher) {
    const stops = this.#stops;
    if ((this.#runs += 1) === 1) this.#onBusy(true);
    const wanted = () => stops === this.#stops && this.#notebook.cells.includes(cell);
    const turn = this.#queue.then(() => (wanted() ? this.#runNow(cell, options, watcher) : null));
    this.#queue = turn.catch(() => {});
    try {
      return (await turn) ?? { status: "dropped", seconds: 0 };
    } finally {
      if ((this.#runs -= 1) === 0) this.#onBusy(false);
    }
  }

  stop() {
    this.#stops += 1;
    if (this.#runs) this.#kernel.stop();
  }

  /** @param {Cell} cell */
  async check(cell) {
    const { diagnostics = [] } = await this.#ask({ type: "check", ...this.#about(cell) });
    return diagnostics.filter(({ place }) => place?.cell === cell.name);
  }

  /** Every builtin and library predicate. */
  async reference() {
    if (!this.#reference.length)
      this.#reference = (await this.#ask({ type: "reference" })).predicates ?? [];
    return this.#reference;
  }

  /**
   * What a cell can call. While a query runs, the last known list serves.
   * @param {Cell} cell
   */
  async predicates(cell) {
    if (!this.#runs) {
      await this.reference();
      const { predicates } = await this.#ask({ type: "scope", ...this.#about(cell) });
      if (predicates) this.#ownPredicates.set(cell, predicates);
    }
    return [...(this.#ownPredicates.get(cell) ?? []), ...this.#reference];
  }

  /** The whole of a text that was cut. @param {number} id */
  async rest(id) {
    const { text } = await this.#ask({ type: "rest", id });
    if (typeof text !== "string")
      throw new Error("The rest is gone. Run the cell again to get it.");
    return text;
  }

  /** @param {Cell} cell */
  #about(cell) {
    return { cells: kernelCells(this.#notebook.cells, cell), cell: cell.name };
  }

  /** @param {RequestBody} request @returns {Promise<Result>} Empty if there was no reply. */
  async #ask(request) {
    /** @type {Result} */
    let result = {};
    await this.#kernel.request(request, (event) => {
      if (event.type === "done") result = event.result ?? {};
    });
    return result;
  }

  /**
   * @param {Cell} cell
   * @param {RunOptions} options
   * @param {Watcher} watcher
   * @returns {Promise<Ending | null>}
   */
  async #runNow(cell, options, { onStart, onItem, onProgress }) {
    /** @type {Ending | null} */
    let ending = null;
    onStart();
    const request = { seed: this.#notebook.seed, ...options, ...this.#about(cell) };
    const outcome = await this.#kernel.request({ type: "run", ...request }, (event) => {
      if (event.type === "output") onItem(event.item);
      else if (event.type === "progress") onProgress(event);
      else ending = event;
    });
    if (outcome.state !== "lost") return ending;
    onItem({ type: "diagnostic", severity: "error", message: outcome.reason, place: null });
    return { status: "error", seconds: 0 };
  }
}
