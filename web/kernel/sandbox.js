/**
 * One Python interpreter, in a worker inside a frame that has no origin, storage or network.
 *
 * The page calls methods of a Python object, and the worker may ask for the services that the page
 * gave it. Notebooks run arbitrary Python there, so every message from the worker is checked.
 */

import { FRAME_HTML } from "./frame.js";
import { discardRuntime, loadRuntime, manifest } from "./runtime.js";

/** @typedef {string | Uint8Array | undefined} Payload */

/**
 * @typedef {object} Options
 * @property {string} entry Python source that defines `Service(host)`, whose methods `call` reaches.
 * @property {Record<string, unknown>} [settings] Plain data for the service, as `host.settings`.
 * @property {Record<string, (argument: unknown) => Promise<unknown>>} [services]
 * @property {() => void} onReady
 * @property {(cause: string) => void} onDeath Also called if it never starts, but not by `close`.
 */

/**
 * @typedef {object} Call
 * @property {(value: Payload) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(text: string) => void} onEvent
 */

const LONGEST_EVENT = 1 << 27;
const LONGEST_REASON = 500;
const PING_MS = 500;
// Counting pings rather than seconds forgives a computer that slept or a tab that was frozen.
const PINGS_UNTIL_DEAD = 10;

export class Sandbox {
  #options;
  #frame = document.createElement("iframe");
  #messages = new MessageChannel();
  /** Reaches the signal thread, which answers while the worker computes. */
  #signals = new MessageChannel();
  /** @type {Map<number, Call>} */
  #calls = new Map();
  #lastCall = 0;
  #ready = false;
  #closed = false;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #pinger;

  /** @param {Options} options */
  constructor(options) {
    this.#options = options;
    this.#messages.port1.onmessage = ({ data }) => this.#receive(data ?? {});
    this.#boot().catch((error) => this.#die(error.message));
  }

  /**
   * Calls a method of the service, once it is ready. The worker takes calls one at a time.
   * @param {string} method
   * @param {Payload} [argument]
   * @param {(text: string) => void} [onEvent] Gets what the method passes to `host.emit`.
   * @returns {Promise<Payload>}
   */
  call(method, argument, onEvent = () => {}) {
    return new Promise((resolve, reject) => {
      if (this.#closed) return reject(new Error("the kernel is closed"));
      const id = ++this.#lastCall;
      this.#calls.set(id, { resolve, reject, onEvent });
      this.#messages.port1.postMessage({ type: "call", id, method, argument });
    });
  }

  /** Raises KeyboardInterrupt in the calls made so far, and never in a later one. */
  interrupt() {
    const message = { type: "interrupt", id: this.#lastCall };
    this.#signals.port1.postMessage(message);
    this.#messages.port1.postMessage(message);
  }

  /** Removing the frame ends its worker sooner than `Worker.terminate` does. */
  close(cause = "the kernel is closed") {
    this.#closed = true;
    clearInterval(this.#pinger);
    this.#messages.port1.close();
    this.#signals.port1.close();
    this.#frame.remove();
    for (const call of this.#calls.values()) call.reject(new Error(cause));
    this.#calls.clear();
  }

  async #boot() {
    const frame = Object.assign(this.#frame, { hidden: true, title: "Kernel", srcdoc: FRAME_HTML });
    frame.sandbox.add("allow-scripts");
    const loaded = new Promise((resolve) => frame.addEventListener("load", resolve));
    // Outside the body, where no redrawing of the page can move the frame and so reload it.
    document.documentElement.append(frame);
    const [{ source, files }] = await Promise.all([loadRuntime(), loaded]);
    if (this.#closed) return;
    const { entry, settings = {} } = this.#options;
    const boot = { files, distribution: manifest.distribution, entry, settings };
    const ports = [this.#messages.port2, this.#signals.port2];
    frame.contentWindow?.postMessage({ source, boot }, "*", ports);
    this.#watch();
  }

  /** A browser that kills the frame's process, as for lack of memory, tells nobody. */
  #watch() {
    let unanswered = 0;
    this.#signals.port1.onmessage = () => (unanswered = 0);
    this.#pinger = setInterval(() => {
      const patience = this.#ready ? PINGS_UNTIL_DEAD : 6 * PINGS_UNTIL_DEAD;
      if (++unanswered > patience) this.#die("it stopped responding");
      else this.#signals.port1.postMessage({ type: "ping" });
    }, PING_MS);
  }

  /** @param {string} cause */
  #die(cause) {
    if (this.#closed) return;
    if (!this.#ready) discardRuntime();
    this.close(cause);
    this.#options.onDeath(cause);
  }

  /** @param {{type?: unknown, id?: unknown, name?: unknown, value?: unknown}} message */
  #receive({ type, id, name, value }) {
    if (this.#closed) return;
    const text = typeof value === "string" ? value : "";
    if (type === "fatal") return this.#die(text.slice(0, LONGEST_REASON));
    if (type === "ready" && !this.#ready) {
      this.#ready = true;
      return this.#options.onReady();
    }
    if (typeof id !== "number") return;
    if (type === "ask" && typeof name === "string") return void this.#answer(id, name, value);

    const call = this.#calls.get(id);
    if (!call) return;
    if (type === "event") {
      if (text.length > LONGEST_EVENT) return this.#die("it sent more output than a page can hold");
      return call.onEvent(text);
    }
    this.#calls.delete(id);
    if (type === "return") call.resolve(value instanceof Uint8Array ? value : text);
    else call.reject(new Error(text.slice(0, LONGEST_REASON)));
  }

  /** @param {number} id @param {string} name @param {unknown} argument */
  async #answer(id, name, argument) {
    const { services = {} } = this.#options;
    const port = this.#messages.port1;
    try {
      if (!Object.hasOwn(services, name)) throw new Error(`There is no service named ${name}.`);
      port.postMessage({ type: "answer", id, value: await services[name](argument) });
    } catch (error) {
      port.postMessage({ type: "answer", id, error: /** @type {Error} */ (error).message });
    }
  }
}
