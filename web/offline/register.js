/**
 * Keeps this release of the site for use without a network. Call it once the page has what it
 * needs, since it downloads the rest. Where there are no service workers it does nothing.
 */
export async function workOffline() {
  try {
    const registration = await navigator.serviceWorker.register("service-worker.js");
    registration.active?.postMessage({ opened: import.meta.url });
  } catch {
    // Plain HTTP, a private window or a full disk: the site still works while it is online.
  }
}
