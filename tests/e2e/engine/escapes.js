/** Ways out of the sandbox that a Python cell might try, for each browser's tests. */

const NAMES = '"document window parent localStorage RTCPeerConnection".split()';

/** Python that prints `null []`. */
export const LOOK_FOR_THE_PAGE = `import js
print(js.origin, [name for name in ${NAMES} if hasattr(js, name)])`;

/** Python that starts JavaScript of its own in a new worker, which sets `result` in the end. */
export const inNewWorker = (body) => `
import js
from pyodide.ffi import to_js
source = r'''const outcome = async (attempt) => {
  try { await attempt(); return "allowed"; } catch { return "blocked"; }
};
(async () => { ${body} })().then(postMessage, (error) => postMessage(String(error)));'''
blob = js.Blob.new(to_js([source]), type="text/javascript")
worker = js.Worker.new(js.URL.createObjectURL(blob))
result = js.Promise.new(lambda resolve, _: setattr(worker, "onmessage", resolve))`;

/** JavaScript that tries the network and the stores, and returns `ALL_BLOCKED`. */
export const escapes = (url) => `
  const url = "${url}";
  const opened = (source) => new Promise((resolve, reject) => {
    Object.assign(source, { onopen: resolve, onmessage: resolve, onsuccess: resolve, onerror: reject });
  });
  const attempts = [
    () => fetch(url, { mode: "no-cors" }),
    () => { const r = new XMLHttpRequest(); r.open("GET", url, false); r.send(); },
    () => importScripts(url),
    () => import(url),
    () => opened(new WebSocket(url.replace("http", "ws"))),
    () => opened(new EventSource(url)),
    () => opened(new Worker(url)),
    () => new FontFace("leak", "url(" + url + ")").load(),
    () => opened(indexedDB.open("hornbook")),
    // WebKit has caches for a frame with no origin, but they are not the page's.
    async () => (await caches.open("planted"), await caches.has("kept")) || Promise.reject(),
    () => navigator.storage.getDirectory(),
  ];
  return (await Promise.all(attempts.map(outcome))).join(" ");`;

export const ALL_BLOCKED = Array(11).fill("blocked").join(" ");
