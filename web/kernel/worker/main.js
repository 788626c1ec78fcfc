/**
 * The worker: starts Pyodide and serves the page's calls. It has no network, so its files arrive
 * as blobs. The other end of its messages is `../sandbox.js`.
 */

import { Packages } from "./packages.js";
import { startPyodide } from "./pyodide.js";
import { Signals } from "./signals.js";
import { installStackGuard } from "./stack-guard.js";

/**
 * @typedef {object} Boot
 * @property {Record<string, Blob>} files
 * @property {string} distribution
 * @property {string} entry
 * @property {Record<string, unknown>} settings
 */

/** With stack switching, Python can wait for a promise in the middle of a synchronous call. */
const CAN_WAIT = "Suspending" in WebAssembly;

/** @param {MessageEvent<Boot>} event */
self.onmessage = ({ data, ports: [port, signalPort] }) => {
  self.onmessage = null;
  const server = new Server(port, new Signals(signalPort));
  server.start(data).catch((error) => server.die(error));
};

class Server {
  /** @type {Map<number, {resolve: (value: any) => void, reject: (error: Error) => void}>} */
  #questions = new Map();
  #lastQuestion = 0;
  #currentCall = 0;
  /** Settles when the calls so far have ended. */
  #calls = Promise.resolve();
  /** @type {any} Python's `hornbook_web.dispatch.Dispatcher`. */
  #dispatcher;

  /** @param {MessagePort} port @param {Signals} signals */
  constructor(port, signals) {
    this.port = port;
    this.signals = signals;
    port.onmessage = ({ data }) => this.#receive(data);
  }

  /** @param {Boot} boot */
  async start({ files, distribution, entry, settings }) {
    const packages = new Packages(files, distribution, (what) => this.#ask("download", what));
    self.fetch = (resource, options) => packages.fetch(resource, options);
    const pyodide = await startPyodide(files, distribution);
    /** @type {any} */ (pyodide)._api.on_fatal = (/** @type {Error} */ error) => this.die(error);
    installStackGuard(pyodide);
    this.signals.attach(pyodide);

    // The Host protocol in hornbook_web/host.py describes this object.
    const host = {
      settings: JSON.stringify(settings),
      can_wait: CAN_WAIT,
      emit: (/** @type {string} */ value) => this.#send("event", this.#currentCall, value),
      ask: (/** @type {string} */ name, /** @type {any} */ value) => this.#ask(name, plain(value)),
      provide: (/** @type {string} */ module) => packages.provide(pyodide, module),
      hold_signals: (/** @type {number} */ change) => void (this.signals.holds += change),
    };
    // What the imports make is never garbage, so the collector need not look at it, now or later.
    const collector = pyodide.pyimport("gc");
    collector.disable();
    this.#dispatcher = pyodide.pyimport("hornbook_web.dispatch").Dispatcher(host, entry);
    collector.freeze();
    collector.enable();
    this.#send("ready");
  }

  /** @param {unknown} error */
  die(error) {
    this.#send("fatal", 0, lastLine(error));
  }

  /** @param {string} type @param {number} [id] @param {unknown} [value] */
  #send(type, id, value) {
    this.port.postMessage({ type, id, value });
  }

  /** @param {string} name @param {unknown} value @returns {Promise<any>} */
  #ask(name, value) {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastQuestion;
      this.#questions.set(id, { resolve, reject });
      this.port.postMessage({ type: "ask", id, name, value });
    });
  }

  /** @param {any} message */
  #receive({ type, id, method, argument, value, error }) {
    if (type === "call") {
      this.#calls = this.#calls.then(() => this.#call(id, method, argument));
    } else if (type === "answer") {
      const question = this.#questions.get(id);
      this.#questions.delete(id);
      if (error === undefined) question?.resolve(value);
      else question?.reject(new Error(error));
    } else if (type === "interrupt" && id >= this.#currentCall) {
      // Python is asleep, or this message would not be read: a signal would miss its task.
      this.signals.holds++;
      if (this.#dispatcher?.cancel()) this.signals.dismissStop();
      this.signals.holds--;
    }
  }

  /** @param {number} id @param {string} method @param {unknown} argument */
  async #call(id, method, argument) {
    this.#currentCall = id;
    await this.signals.begin(id);
    try {
      const call = this.#dispatcher.call;
      const value = await (CAN_WAIT
        ? call.callPromising(method, argument)
        : call(method, argument));
      this.signals.end();
      this.#send("return", id, plain(value));
    } catch (error) {
      this.signals.end();
      this.#send("raise", id, lastLine(error));
    }
  }
}

/** Python's bytes as a Uint8Array; anything else that crosses is already plain. @param {any} value */
function plain(value) {
  return value?.toJs ? value.toJs() : value;
}

/** The end of a Python traceback is its message. @param {any} error */
function lastLine(error) {
  return String(error?.message ?? error)
    .trim()
    .split("\n")
    .pop();
}
