import { manifest } from "../kernel/runtime.js";

const REST_MS = 2000;

/** On a first visit the download would compete with the first query. */
const rest = () => new Promise((resolve) => setTimeout(resolve, REST_MS));

/**
 * Keeps this release of the site for use without a network. Call it once the page has what it
 * needs, since it downloads the rest. Where there are no service workers it does nothing.
 */
export async function workOffline() {
  try {
    if (!navigator.serviceWorker.controller) await rest();
    const registration = await navigator.serviceWorker.register("service-worker.js");
    const runtime = manifest.startup.map((name) => new URL(manifest.hosted[name], location.href));
    registration.active?.postMessage({ opened: [import.meta.url, ...runtime.map(String)] });
  } catch {
    // Plain HTTP, a private window or a full disk: the site still works while it is online.
  }
}
