/**
 * The worker's `fetch`, which asks the page, and the loading of Pyodide's packages through it.
 */

import { expand } from "./pyodide.js";

/** @import { PyodideAPI } from "pyodide" */
/** @import { Download } from "../downloads.js" */

export class Packages {
  #distribution;
  #download;
  /** @type {Map<string, Blob>} Files that have arrived, by address, until Pyodide reads them. */
  #arrived;

  /**
   * @param {Record<string, Blob>} files The start-up files, by name.
   * @param {string} distribution
   * @param {(request: {urls: string[], accept?: string | null}) => Promise<Download[]>} download
   */
  constructor(files, distribution, download) {
    this.#distribution = distribution;
    this.#download = download;
    this.#arrived = new Map(Object.keys(files).map((name) => [distribution + name, files[name]]));
  }

  /** @param {RequestInfo | URL} resource @param {RequestInit} [options] */
  async fetch(resource, options) {
    const { url, method, headers } = new Request(resource, options);
    if (method !== "GET") throw new TypeError("A notebook can only make GET requests.");
    const blob = this.#arrived.get(url);
    this.#arrived.delete(url);
    if (blob && url.endsWith(".pack")) return expand(blob);
    // WebAssembly compiles as a stream only from its own type, which no other file here minds.
    if (blob) return new Response(blob, { headers: { "content-type": "application/wasm" } });
    const accept = headers.get("accept");
    const [{ status, type, body }] = await this.#download({ urls: [url], accept });
    return new Response(body.size ? body : null, { status, headers: { "content-type": type } });
  }

  /**
   * Installs the package of the distribution that has this module, and those that it needs.
   * @param {PyodideAPI} pyodide
   * @param {string} module
   * @returns {Promise<string>} Why that could not be done, or else nothing.
   */
  async provide(pyodide, module) {
    const locked = pyodide.lockfile.packages;
    const wanted = Object.values(locked).find(({ imports }) => imports.includes(module));
    if (!wanted) {
      return `If it is a pure-Python package, install it first: import micropip; await micropip.install("${module}")`;
    }
    const needed = new Set([wanted]);
    for (const { depends } of needed) {
      for (const name of depends) needed.add(locked[name.toLowerCase().replace(/[_.]/g, "-")]);
    }
    const urls = [...needed]
      .filter(({ name }) => !(name in pyodide.loadedPackages))
      .map((entry) => this.#distribution + entry.file_name);
    try {
      const downloads = await this.#download({ urls });
      downloads.forEach(({ body }, i) => this.#arrived.set(urls[i], body));
    } catch (error) {
      return /** @type {Error} */ (error).message;
    }
    /** @type {string[]} Pyodide reports a failure here, and does not reject. */
    const errors = [];
    const errorCallback = (/** @type {string} */ line) => errors.push(line);
    await pyodide.loadPackage(wanted.name, { messageCallback() {}, errorCallback });
    return errors.join(" ");
  }
}
