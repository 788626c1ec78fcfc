/**
 * More interpreters for the chunks of a long sampling run. Tasks and results are bytes that only
 * Python reads. Each worker is a sandbox like the kernel's, with no services at all.
 */

import { Sandbox } from "./sandbox.js";

/** @typedef {{bytes: Uint8Array, resolve: (result: unknown) => void, reject: (error: Error) => void}} Task */

const ENTRY = "from hornbook_web.pool import Service";
const MOST_CORES = 8;
const IDLE_MS = 120_000;
const GIGABYTES_A_WORKER = 2; // of the device, for a worker that may never be needed

export class Pool {
  /** @type {Set<Sandbox>} */
  #workers = new Set();
  /** @type {Sandbox[]} */
  #idle = [];
  /** @type {Task[]} */
  #tasks = [];
  /** @type {Promise<void>[]} */
  #hired = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #idleTimer;

  /** @param {number} cores How many to use, of which the kernel's own worker takes one. */
  constructor(cores = Math.min(navigator.hardwareConcurrency, MOST_CORES)) {
    this.cores = cores;
  }

  /** Starts the workers, if they are not running; resolves when one can take a task. */
  start(cores = this.cores) {
    clearTimeout(this.#idleTimer);
    while (this.#hired.length < cores - 1) this.#hired.push(this.#hire());
    return Promise.any(this.#hired);
  }

  /** A worker takes seconds to start, which a long run would otherwise spend on one core. */
  startAhead() {
    const { deviceMemory = 0 } = /** @type {{deviceMemory?: number}} */ (navigator);
    this.start(Math.min(this.cores, Math.floor(deviceMemory / GIGABYTES_A_WORKER))).catch(() => {});
    this.#closeWhenIdle();
  }

  /** @param {unknown} bytes */
  async run(bytes) {
    if (!(bytes instanceof Uint8Array)) throw new Error("A task must be bytes.");
    if (!this.#workers.size) throw new Error("The pool has no workers.");
    return new Promise((resolve, reject) => {
      this.#tasks.push({ bytes, resolve, reject });
      this.#dispatch();
    });
  }

  /** Ends the work of a request that is over. The workers stay for a while, for the next one. */
  cancel() {
    if (!this.#workers.size) return;
    this.#rejectTasks();
    for (const worker of this.#workers) worker.interrupt();
    this.#closeWhenIdle();
  }

  #closeWhenIdle() {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.close(), IDLE_MS);
  }

  close() {
    clearTimeout(this.#idleTimer);
    for (const worker of this.#workers) this.#dismiss(worker);
  }

  /** @returns {Promise<void>} */
  #hire() {
    return new Promise((resolve, reject) => {
      const worker = new Sandbox({
        entry: ENTRY,
        onReady: () => {
          this.#idle.push(worker);
          this.#dispatch();
          resolve();
        },
        onDeath: (cause) => {
          this.#dismiss(worker);
          reject(new Error(cause));
        },
      });
      this.#workers.add(worker);
    });
  }

  /** @param {Sandbox} worker */
  #dismiss(worker) {
    worker.close();
    this.#workers.delete(worker);
    this.#idle = this.#idle.filter((other) => other !== worker);
    if (this.#workers.size) return;
    this.#hired = [];
    this.#rejectTasks();
  }

  #rejectTasks() {
    for (const task of this.#tasks.splice(0)) task.reject(new Error("The task was cancelled."));
  }

  async #dispatch() {
    if (!this.#idle.length || !this.#tasks.length) return;
    const [worker] = this.#idle.splice(0, 1);
    const [task] = this.#tasks.splice(0, 1);
    await worker.call("run", task.bytes).then(task.resolve, task.reject);
    if (this.#workers.has(worker)) this.#idle.push(worker);
    this.#dispatch();
  }
}
