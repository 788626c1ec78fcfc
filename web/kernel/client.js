/**
 * The page's side of the kernel: a queue of requests, Stop, and a restart when the kernel dies.
 */

import { Downloads } from "./downloads.js";
import { Pool } from "./pool.js";
import { Sandbox } from "./sandbox.js";

/** @import { KernelEvent, RequestBody } from "./protocol.js" */
/** @import { AskConsent } from "./downloads.js" */

/**
 * `restarting` means that Python's variables and open queries are gone.
 * @typedef {"loading" | "ready" | "busy" | "restarting" | "failed"} Status
 */

/**
 * How a request ended: with its `done` event, before it began, or with the kernel's death.
 * @typedef {{state: "finished"} | {state: "dropped"} | {state: "lost", reason: string}} Outcome
 */

/**
 * @typedef {object} Job
 * @property {RequestBody & {run: number}} request
 * @property {(event: KernelEvent) => void} onEvent
 * @property {(outcome: Outcome) => void} settle
 * @property {boolean} [stopped]
 */

const ENTRY = "from hornbook_web.notebook import Service";
const EVENT_TYPES = ["output", "progress", "done"];
const OTHER_NOTEBOOK = "Another notebook was opened.";
const STOP_IGNORED =
  "The cell did not respond to Stop, so the kernel was restarted. Run the Python cells again.";
// Longer than the gap between two cells of Run all.
const PAUSE_MS = 300;
const LONG_PAUSE_MS = 1500;
const STOP_PATIENCE_MS = 3000;

export class KernelClient {
  /** @type {Status} */
  status = "loading";
  /** How often the kernel has been replaced. */
  life = 0;

  #onStatus;
  #downloads;
  #pool;
  #sandbox;
  #started = false;
  #warm = false;
  #hasSampled = false;
  #ranPython = false;
  #knowsCells = false;
  #knowsEarlierNotebook = false;
  #runs = 0;
  /** @type {Job[]} */
  #queue = [];
  /** @type {Job | null} */
  #job = null;

  /**
   * Starts loading the kernel at once.
   * @param {object} [options]
   * @param {(status: Status, reason?: string) => void} [options.onStatus]
   * @param {AskConsent} [options.askConsent] Without it, nothing is downloaded from other hosts.
   * @param {number} [options.workers] The most workers that one query may use.
   */
  constructor({ onStatus = () => {}, askConsent = async () => false, workers } = {}) {
    this.#onStatus = onStatus;
    this.#downloads = new Downloads(askConsent);
    this.#pool = new Pool(workers);
    this.#sandbox = this.#start();
  }

  /**
   * Queues a request. Only the envelope of each event is checked: its fields stay untrusted.
   * @param {RequestBody} body
   * @param {(event: KernelEvent) => void} onEvent
   * @param {AbortSignal} [signal] Drops or interrupts this request alone.
   * @returns {Promise<Outcome>} Never rejects.
   */
  request(body, onEvent, signal) {
    // Retrying on every keystroke's check would hammer a host that is down.
    if (this.status === "failed" && body.type === "run") this.restart();
    if (this.status === "failed") return Promise.resolve({ state: "dropped" });
    return new Promise((settle) => {
      const job = { request: { ...body, run: ++this.#runs }, onEvent, settle };
      signal?.addEventListener("abort", () => this.#cancel(job));
      this.#queue.push(job);
      this.#advance();
    });
  }

  /** Interrupts the running request and drops those that wait. */
  stop() {
    this.#dropQueue({ state: "dropped" });
    if (this.#job) this.#cancel(this.#job);
  }

  /** @param {Job} job */
  #cancel(job) {
    if (this.#queue.includes(job)) {
      this.#queue.splice(this.#queue.indexOf(job), 1);
      job.settle({ state: "dropped" });
    }
    if (job !== this.#job || job.stopped) return;
    job.stopped = true;
    this.#sandbox.interrupt();
    this.#downloads.abort();
    setTimeout(() => {
      if (this.#job === job) this.#replace(STOP_IGNORED);
    }, STOP_PATIENCE_MS);
  }

  /** Replaces the kernel with a fresh one. */
  restart() {
    this.#dropQueue({ state: "dropped" });
    this.#replace("The kernel was restarted.");
  }

  /**
   * Keeps one notebook from the next. A Python cell can change or read anything in its interpreter,
   * so a notebook that has one shares an interpreter neither with later notebooks nor earlier ones.
   */
  forget() {
    this.#downloads.forgetConsent();
    this.stop();
    this.#knowsEarlierNotebook = this.#knowsCells;
    if (this.#ranPython) this.#replace(OTHER_NOTEBOOK, "loading");
  }

  #start() {
    return new Sandbox({
      entry: ENTRY,
      settings: { workers: this.#pool.cores },
      services: {
        download: (urls) => this.#downloads.fetchAll(urls),
        expectPool: async () => void (this.#hasSampled = true),
        startPool: () => this.#pool.start(),
        runInPool: (task) => this.#pool.run(task),
      },
      onReady: () => {
        this.#started = true;
        this.#advance();
      },
      onDeath: (cause) => {
        if (!this.#started) return this.#fail(`The engine could not be loaded: ${cause}`);
        this.#replace(`The kernel died and was restarted: ${cause}. Run the Python cells again.`);
      },
    });
  }

  /** @param {string} reason @param {Status} [status] */
  #replace(reason, status = "restarting") {
    this.life += 1;
    this.#sandbox.close();
    this.#pool.close();
    this.#downloads.abort();
    this.#job?.settle({ state: "lost", reason });
    this.#job = null;
    this.#started = this.#warm = false;
    this.#ranPython = this.#knowsCells = this.#knowsEarlierNotebook = false;
    this.#sandbox = this.#start();
    this.#setStatus(status, status === "restarting" ? reason : undefined);
  }

  /** @param {string} reason */
  #fail(reason) {
    this.#dropQueue({ state: "lost", reason });
    this.#setStatus("failed", reason);
  }

  /** @param {Outcome} outcome */
  #dropQueue(outcome) {
    for (const job of this.#queue.splice(0)) job.settle(outcome);
  }

  /** @param {Status} status @param {string} [reason] */
  #setStatus(status, reason) {
    if (status === this.status && !reason) return;
    this.status = status;
    this.#onStatus(status, reason);
  }

  async #advance() {
    if (!this.#started || this.#job) return;
    if (this.#knowsEarlierNotebook && this.#queue.some(({ request }) => hasPython(request))) {
      return this.#replace(OTHER_NOTEBOOK, "loading");
    }
    const job = (this.#job = this.#queue.shift() ?? null);
    // Checks as one types are too short and too frequent to show as work.
    this.#setStatus(job?.request.type === "run" ? "busy" : "ready");
    if (!job) return this.#warmUp();
    const outcome = await this.#serve(job, this.#sandbox);
    if (this.#job !== job) return;
    this.#job = null;
    this.#pool.cancel();
    this.#downloads.forgetRefusals();
    job.settle(outcome);
    this.#advance();
  }

  /** A pause goes to what a later query would otherwise wait for: imports, and more workers. */
  #warmUp() {
    const [sandbox, runs] = [this.#sandbox, this.#runs];
    const isStill = () => sandbox === this.#sandbox && runs === this.#runs;
    setTimeout(() => {
      if (this.#warm || !isStill()) return;
      this.#warm = true;
      sandbox.call("warm_up").catch(() => {});
    }, PAUSE_MS);
    setTimeout(() => {
      if (!this.#hasSampled || !isStill()) return;
      this.#hasSampled = false;
      this.#pool.startAhead();
    }, LONG_PAUSE_MS);
  }

  /**
   * @param {Job} job
   * @param {Sandbox} sandbox
   * @returns {Promise<Outcome>}
   */
  async #serve(job, sandbox) {
    const { request } = job;
    let finished = false;
    let cause = "it gave no reply";
    this.#knowsCells ||= "cells" in request;
    try {
      const python = pythonSource(request);
      if (python !== undefined) {
        this.#ranPython = true;
        await sandbox.call("provide_imports", python);
      }
      if (!job.stopped) {
        await sandbox.call("handle", JSON.stringify(request), (text) => {
          const event = finished ? null : readEvent(text, request.run);
          if (!event) return;
          finished = event.type === "done";
          job.onEvent(event);
        });
      }
    } catch (error) {
      cause = /** @type {Error} */ (error).message;
    }
    if (finished) return { state: "finished" };
    if (!job.stopped || this.#job !== job) {
      return { state: "lost", reason: `The kernel could not finish the request: ${cause}` };
    }
    // Stop arrived just outside the kernel's own handler.
    job.onEvent({ type: "done", run: request.run, status: "stopped", seconds: 0 });
    return { state: "finished" };
  }
}

/** @param {RequestBody} request */
function hasPython(request) {
  return "cells" in request && request.cells.some((cell) => cell.kind === "python");
}

/** The text of the Python cell that a request runs, if it runs one. @param {RequestBody} request */
function pythonSource(request) {
  if (request.type !== "run") return undefined;
  return request.cells.find((cell) => cell.name === request.cell && cell.kind === "python")?.text;
}

/**
 * @param {string} text
 * @param {number} run
 * @returns {KernelEvent | null} Null unless the text is an event of this run.
 */
function readEvent(text, run) {
  try {
    const event = JSON.parse(text);
    const complete = event.type !== "output" || typeof event.item.type === "string";
    return event.run === run && EVENT_TYPES.includes(event.type) && complete ? event : null;
  } catch {
    return null;
  }
}
