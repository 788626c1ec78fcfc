/**
 * The document of the sandboxed frame. The build reads this too: a `srcdoc` frame inherits the
 * page's content security policy, which must therefore allow the script by its hash.
 */

/**
 * Starts the worker and hands it the page's ports. The frame never listens to the worker.
 * With no origin, WebKit needs a blob to start it from, and Chromium then refuses a module worker.
 */
export const FRAME_SCRIPT = `
onmessage = ({ source, data, ports }) => {
  if (source !== parent) return;
  onmessage = null;
  const url = URL.createObjectURL(
    new Blob(['"use strict";', data.source], { type: "text/javascript" }));
  self.worker = new Worker(url);
  self.worker.postMessage(data.boot, ports);
};`;

/** The worker inherits this policy, under which it can reach nothing but its own blobs. */
const FRAME_POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:",
  "worker-src blob:",
  "connect-src blob:",
].join("; ");

export const FRAME_HTML =
  `<meta http-equiv="Content-Security-Policy" content="${FRAME_POLICY}">` +
  `<script>${FRAME_SCRIPT}</script>`;
