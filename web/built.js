/** Data that the build works out with the engine: the reference, and the gallery's outputs. */

import { fetchHosted, manifest } from "./kernel/runtime.js";

/** @param {string} name `reference`, or `outputs-` and a notebook's name. @returns {Promise<unknown>} */
export async function builtData(name) {
  const file = await fetchHosted(manifest.hosted[`${name}.json`] ?? name);
  return JSON.parse(await file.text());
}
