/** The last outputs of the notebooks run here. They can be made again, so a failure is no news. */

import { database } from "./database.js";

const MOST_NOTEBOOKS = 60;

/** @param {string} key A notebook's id, or a published notebook's fingerprint. @returns {Promise<unknown>} */
export async function loadOutputs(key) {
  try {
    return JSON.parse((await (await database()).get("outputs", key)).json);
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {string} json */
export async function saveOutputs(key, json) {
  try {
    const db = await database();
    await db.put("outputs", { key, json, kept: Date.now() });
    const oldestFirst = await db.getAllKeysFromIndex("outputs", "kept");
    for (const old of oldestFirst.slice(0, -MOST_NOTEBOOKS)) await db.delete("outputs", old);
  } catch {
    // The outputs before these stay, and show as stale where they are.
  }
}

export async function dropAllOutputs() {
  await (await database()).clear("outputs");
}
