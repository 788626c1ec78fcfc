/** Everything that the cells of one notebook ask of the kernel: runs in turn, checks and help. */

import { kernelCells, parametersOf } from "../notebook/scope.js";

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
 * @property {AbortSignal} signal Stops this run alone.
 * @property {() => void} [onStart]
 * @property {(item: Item) => void} onItem
 * @property {(progress: Progress) => void} onProgress
 * @property {(ending: Ending) => void} [onEnd] Called before the next run starts.
 */

/** @typedef {Pick<RunRequest, "goal" | "limit" | "skip">} RunOptions */

/** @type {Ending} */
const DROPPED = { status: "dropped", seconds: 0 };

export class Engine {
  /** Stop was pressed, and the run under way has yet to end. */
  stopping = false;
  #kernel;
  #notebook;
  #onBusy;
  #runs = 0;
  #stops = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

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

  /** Changes when the kernel is replaced, which forgets the texts that it had cut. */
  get life() {
    return this.#kernel.life;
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
    const turn = this.#queue.then(async () => {
      const wanted =
        stops === this.#stops && !watcher.signal.aborted && this.#notebook.cells.includes(cell);
      const ending = wanted ? await this.#runNow(cell, options, watcher) : DROPPED;
      this.stopping = false;
      watcher.onEnd?.(ending);
      return ending;
    });
    this.#queue = turn.catch(() => {});
    try {
      return await turn;
    } finally {
      if ((this.#runs -= 1) === 0) this.#onBusy(false);
    }
  }

  stop() {
    this.#stops += 1;
    this.stopping = this.#runs > 0;
    if (this.stopping) this.#kernel.stop();
  }

  /** @param {Cell} cell */
  async check(cell) {
    const { diagnostics = [] } = await this.#ask({ type: "check", ...this.#about(cell) });
    return diagnostics.filter(({ place }) => place?.cell === cell.name);
  }

  /**
   * What the cells in scope define, unless the kernel could not say so at once.
   * @param {Cell} cell
   * @returns {Promise<PredicateHelp[] | undefined>}
   */
  async ownPredicates(cell) {
    if (this.#runs || this.#kernel.status !== "ready") return undefined;
    return (await this.#ask({ type: "scope", ...this.#about(cell) })).predicates;
  }

  /** A data cell's facts as Prolog text, if it can be read. @param {Cell} cell */
  async facts(cell) {
    const { text } = await this.#ask({ type: "facts", ...this.#about(cell) });
    return typeof text === "string" ? text : undefined;
  }

  /** The whole of a text that was cut. @param {number} id @param {number | undefined} life */
  async rest(id, life) {
    const { text } = life === this.life ? await this.#ask({ type: "rest", id }) : {};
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
   * @returns {Promise<Ending>}
   */
  async #runNow(cell, options, { signal, onStart, onItem, onProgress }) {
    let ending = DROPPED;
    onStart?.();
    const given = { seed: this.#notebook.seed, parameters: parametersOf(cell) };
    const outcome = await this.#kernel.request(
      { type: "run", ...given, ...options, ...this.#about(cell) },
      (event) => {
        if (event.type === "output") onItem(event.item);
        else if (event.type === "progress") onProgress(event);
        else ending = event;
      },
      signal,
    );
    if (outcome.state !== "lost") return ending;
    onItem({ type: "diagnostic", severity: "error", message: outcome.reason, place: null });
    return { status: "error", seconds: 0 };
  }
}
