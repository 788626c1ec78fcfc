/**
 * Stop and the engine's heartbeat, without SharedArrayBuffer, which needs special headers.
 *
 * A busy worker reads no messages, but it can test whether a blob URL is still alive with a
 * synchronous request. So a second thread owns one URL for each call and revokes it for Stop.
 */

import threadSource from "./signal-thread.js?raw";

const SIGINT = 2;
const SIGALRM = 14;
const INTERVAL_MS = 100;

/**
 * CPython polls after a number of calls and loop turns. Its own 50 costs plain Python a tenth of
 * its speed, and is too many where each turn is a long NumPy call, so the number follows the pace.
 */
const QUICK_TURNS = 250;
const SLOW_TURNS = 4;
const SLOW_MS = 5;

export class Signals {
  /** Signals wait while this is above zero. */
  holds = 0;

  #thread = new Worker(URL.createObjectURL(new Blob([threadSource], { type: "text/javascript" })));
  /** @type {string | null} Alive until Stop. */
  #token = null;
  #nextCheck = Infinity;
  #lastPoll = 0;

  /** @param {MessagePort} pagePort */
  constructor(pagePort) {
    this.#thread.postMessage(null, [pagePort]);
  }

  /** Takes the place of the shared memory where Pyodide looks for a signal. @param {any} pyodide */
  attach(pyodide) {
    const runtime = pyodide._module;
    const countdown = runtime.__Py_emscripten_signal_clock >>> 2;
    const get = () => {
      const now = Date.now();
      runtime.HEAP32[countdown] = now - this.#lastPoll < SLOW_MS ? QUICK_TURNS : SLOW_TURNS;
      this.#lastPoll = now;
      return now < this.#nextCheck || this.holds > 0 ? 0 : this.#nextSignal();
    };
    pyodide.setInterruptBuffer(Object.defineProperty({}, 0, { get, set() {} }));
  }

  /** Arms the signals for one call. @param {number} id */
  async begin(id) {
    const reply = new Promise((resolve) => (this.#thread.onmessage = resolve));
    this.#thread.postMessage(id);
    this.#token = (await reply).data;
    this.#nextCheck = Date.now() + INTERVAL_MS;
  }

  end() {
    this.#nextCheck = Infinity;
  }

  /** Stop has been dealt with in another way. */
  dismissStop() {
    this.#token = null;
  }

  #nextSignal() {
    const stopped = this.#token !== null && !isAlive(this.#token);
    this.#nextCheck = Date.now() + INTERVAL_MS;
    if (stopped) this.dismissStop();
    return stopped ? SIGINT : SIGALRM;
  }
}

/** @param {string} url */
function isAlive(url) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}
