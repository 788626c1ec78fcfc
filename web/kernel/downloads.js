/**
 * The kernel's only way to the network: plain GET requests, made by the page, to hosts that the
 * user has agreed to. Packages of Pyodide's distribution are checked against its lock file.
 */

import { fetchHosted, loadRuntime, manifest } from "./runtime.js";

/** @typedef {(question: {host: string, packages: string[]}) => Promise<boolean>} AskConsent */
/** @typedef {{status: number, type: string, body: Blob}} Download */
/** @typedef {{name: string, file_name: string, sha256: string}} LockedPackage */

const MOST_FILES = 100;
const LONGEST_ADDRESS = 2000;
/** What the Fetch standard lets through with no preflight request, which indexes do not answer. */
const MEDIA_TYPES = /^[\w*+,./;= -]{1,128}$/;
const LOOPBACK = ["localhost", "127.0.0.1"];

export class Downloads {
  #askConsent;
  /** @type {Map<string, Promise<boolean>>} The user's answer for each origin. */
  #consent = new Map();
  /** Questions are put one at a time. */
  #asking = Promise.resolve(false);
  #controller = new AbortController();

  /** @param {AskConsent} askConsent */
  constructor(askConsent) {
    this.#askConsent = askConsent;
  }

  /**
   * @param {any} request From the worker: the `urls` of files that belong together, asked about as
   *   one, and the media types to `accept`, by which a package index chooses its format.
   * @returns {Promise<Download[]>}
   */
  async fetchAll(request) {
    const { urls: addresses, accept } = request ?? {};
    const { signal } = this.#controller;
    if (!Array.isArray(addresses) || addresses.length > MOST_FILES) {
      throw new Error(`At most ${MOST_FILES} files can be downloaded at once.`);
    }
    const urls = addresses.map(readAddress);
    const locked = await lockedPackages();
    const remote = urls.filter((url) => !hostedPath(url));
    for (const origin of new Set(remote.map((url) => url.origin))) {
      const names = remote
        .filter((url) => url.origin === origin)
        .map((url) => locked.get(url.href)?.name ?? fileName(url));
      await Promise.race([this.#requireConsent(origin, names, signal), aborted(signal)]);
    }
    const types = typeof accept === "string" && MEDIA_TYPES.test(accept) ? accept : "*/*";
    const options = { signal, headers: { accept: types } };
    return Promise.all(urls.map((url) => download(url, locked.get(url.href), options)));
  }

  /** Ends the downloads under way, and the questions not yet put. */
  abort() {
    this.#controller.abort(new Error("The download was stopped."));
    this.#controller = new AbortController();
  }

  /** A refusal holds for one run, so that a loop cannot nag and a second run can ask again. */
  forgetRefusals() {
    for (const [origin, answer] of this.#consent) {
      answer.then((agreed) => {
        if (!agreed && this.#consent.get(origin) === answer) this.#consent.delete(origin);
      });
    }
  }

  forgetConsent() {
    this.#consent.clear();
  }

  /** @param {string} origin @param {string[]} packages @param {AbortSignal} signal */
  async #requireConsent(origin, packages, signal) {
    const { host } = new URL(origin);
    if (!this.#consent.has(origin)) {
      const ask = () => !signal.aborted && this.#askConsent({ host, packages });
      this.#asking = this.#asking.then(ask).catch(() => false);
      this.#consent.set(origin, this.#asking);
    }
    if (!(await this.#consent.get(origin))) {
      throw new Error(`Downloading from ${host} was not allowed.`);
    }
  }
}

/** @param {unknown} address */
function readAddress(address) {
  if (typeof address === "string" && address.length <= LONGEST_ADDRESS && URL.canParse(address)) {
    const url = new URL(address);
    const local = url.protocol === "http:" && LOOPBACK.includes(url.hostname);
    if ((url.protocol === "https:" || local) && !url.username && !url.password) return url;
  }
  throw new Error("Only https addresses without a password can be downloaded.");
}

/** @param {URL} url */
function fileName(url) {
  return url.pathname.split("/").findLast(Boolean)?.slice(0, 80) ?? "its home page";
}

/** The site's own copy of a file of the distribution, if it has one. @param {URL} url */
function hostedPath(url) {
  const name = fileName(url);
  const hosted = url.href === manifest.distribution + name && Object.hasOwn(manifest.hosted, name);
  return hosted ? manifest.hosted[name] : null;
}

/** @returns {Promise<Map<string, LockedPackage>>} By address. */
async function lockedPackages() {
  const { files } = await loadRuntime();
  /** @type {LockedPackage[]} */
  const packages = Object.values(JSON.parse(await files["pyodide-lock.json"].text()).packages);
  return new Map(packages.map((entry) => [manifest.distribution + entry.file_name, entry]));
}

/**
 * @param {URL} url
 * @param {LockedPackage | undefined} locked
 * @param {RequestInit} options
 * @returns {Promise<Download>}
 */
async function download(url, locked, options) {
  const path = hostedPath(url);
  const result = path
    ? { status: 200, type: "application/zip", body: await fetchHosted(path) }
    : await fetchRemote(url, options);
  if (locked && result.status !== 200) {
    throw new Error(`${url.host} does not have ${locked.file_name} (HTTP ${result.status}).`);
  }
  if (locked && !(await hasDigest(result.body, locked.sha256))) {
    throw new Error(`${locked.file_name} does not match its checksum, so it was not installed.`);
  }
  return result;
}

/** @param {URL} url @param {RequestInit} options */
async function fetchRemote(url, options) {
  try {
    const response = await fetch(url, {
      ...options,
      credentials: "omit",
      referrerPolicy: "no-referrer",
      // A redirect could lead to a host that the user was not asked about.
      redirect: "error",
    });
    const type = response.headers.get("content-type") ?? "";
    return { status: response.status, type, body: await response.blob() };
  } catch (cause) {
    options.signal?.throwIfAborted();
    const hint =
      "Check the connection; the host must allow cross-origin requests and not redirect.";
    throw new Error(`${url.host} could not be reached. ${hint}`, { cause });
  }
}

/**
 * Uses fetch's integrity check because `crypto.subtle` is missing on plain HTTP.
 * @param {Blob} blob
 * @param {string} hex
 */
async function hasDigest(blob, hex) {
  const digest = hex.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16)));
  const url = URL.createObjectURL(blob);
  try {
    return (await fetch(url, { integrity: `sha256-${btoa(digest)}` })).ok;
  } catch {
    return false;
  } finally {
    URL.revokeObjectURL(url);
  }
}

/** @param {AbortSignal} signal */
function aborted(signal) {
  return new Promise((_, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}
