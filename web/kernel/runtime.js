/**
 * The files of the Python runtime, as the build laid them out.
 */

import workerUrl from "./worker/main.js?worker&url";

/**
 * @typedef {object} Manifest
 * @property {string} distribution The address of Pyodide's own packages.
 * @property {Record<string, string>} hosted The path in this site of each file that it holds.
 * @property {string[]} startup The hosted files that every interpreter needs.
 */

/** @type {Manifest} */
export const manifest = JSON.parse(document.getElementById("runtime")?.textContent ?? "");

/** @type {Promise<{source: string, files: Record<string, Blob>}> | undefined} */
let loading;

/** The worker's source and the start-up files, fetched once and shared by all sandboxes. */
export function loadRuntime() {
  return (loading ??= fetchRuntime());
}

/** A start has failed, perhaps on a damaged file, so the next should fetch them again. */
export function discardRuntime() {
  loading = undefined;
}

async function fetchRuntime() {
  const paths = [workerUrl, ...manifest.startup.map((name) => manifest.hosted[name])];
  const [worker, ...blobs] = await Promise.all(paths.map(fetchHosted));
  const files = Object.fromEntries(manifest.startup.map((name, i) => [name, blobs[i]]));
  return { source: await worker.text(), files };
}

/** @param {string} path */
export async function fetchHosted(path) {
  const name = path.split("/").pop();
  const response = await fetch(path).catch(() => {
    throw new Error(`${name} could not be fetched. Check the connection.`);
  });
  if (!response.ok) throw new Error(`${name} is missing from the site (HTTP ${response.status}).`);
  return response.blob();
}
