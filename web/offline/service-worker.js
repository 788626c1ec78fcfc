/**
 * Serves the site offline, a whole release at a time.
 *
 * Every file but the page itself is named by its content, so a page can only ever ask for files of
 * its own release. A release is stored completely or not at all, and the ones before it are kept
 * until no open page can need them.
 */

/* global RELEASE */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const PAGE = `${scope}index.html`;
// Several sites can share one origin, as on GitHub Pages.
const CACHE_PREFIX = `hornbook ${scope} `;
const CACHE = CACHE_PREFIX + RELEASE.version;
const PAGE_PATIENCE_MS = 2000;

const digests = new Map(Object.entries(RELEASE.files).map(([path, sum]) => [scope + path, sum]));
const optional = new Set(RELEASE.optional.map((path) => scope + path));

worker.addEventListener("install", (event) => event.waitUntil(storeRelease()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (event) => event.waitUntil(dropOldReleases(event.data.opened)));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  if (request.mode !== "navigate") return event.respondWith(serveFile(request));
  if ([scope, PAGE].includes(request.url.split(/[?#]/)[0])) event.respondWith(servePage());
});

async function storeRelease() {
  const cache = await caches.open(CACHE);
  const stores = [...digests].map(async ([url, integrity]) => {
    const kept = url === PAGE ? undefined : await caches.match(url, { ignoreVary: true });
    // The digest makes a deployment that is half done, or already replaced, fail to install.
    const response = kept ?? (await fetch(url, { integrity, cache: cacheMode(url) }));
    await cache.put(url, response);
  });
  await Promise.all(stores);
  await worker.skipWaiting();
}

/** @param {string} url @returns {RequestCache} */
function cacheMode(url) {
  return url === PAGE ? "no-cache" : "default";
}

/** The newest page if the network brings it in time, and otherwise the stored one. */
async function servePage() {
  const stored = await caches.match(PAGE, { cacheName: CACHE, ignoreVary: true });
  const fresh = fetch(scope, { cache: "no-cache", redirect: "manual" });
  if (!stored) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, PAGE_PATIENCE_MS));
  const response = await Promise.race([fresh.catch(() => null), late]);
  return response?.ok || response?.type === "opaqueredirect" ? response : stored;
}

/** @param {Request} request */
async function serveFile(request) {
  const stored = await caches.match(request.url, { ignoreVary: true });
  if (stored) return stored;
  const response = await fetch(request);
  if (response.ok && optional.has(request.url)) {
    const cache = await caches.open(CACHE);
    await cache.put(request.url, response.clone()).catch(() => {});
  }
  return response;
}

/** @param {string | string[]} opened The files that tell the release of a page that has just opened. */
async function dropOldReleases(opened) {
  const pages = await worker.clients.matchAll({ includeUncontrolled: true });
  const alone = pages.filter((page) => page.url.startsWith(scope)).length === 1;
  if (!alone || ![opened].flat().every((url) => digests.has(url))) return;
  // Caches are listed oldest first; a later one is a release that is still being stored.
  const names = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX));
  const cache = await caches.open(CACHE);
  for (const url of optional) {
    const kept = await caches.match(url, { ignoreVary: true });
    if (kept) await cache.put(url, kept);
  }
  const older = names.slice(0, Math.max(names.indexOf(CACHE), 0));
  await Promise.all(older.map((name) => caches.delete(name)));
}
