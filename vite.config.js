/** Used through build.py, which names the page's folder and adds the Python runtime. */

import { createHash } from "node:crypto";
import { defineConfig } from "vite";
import { FRAME_SCRIPT } from "./web/kernel/frame.js";

const frameDigest = createHash("sha256").update(FRAME_SCRIPT).digest("base64");

/** The kernel's frame inherits this policy and narrows it, so blobs and its script are for it. */
const POLICY = [
  "default-src 'none'",
  `script-src 'self' 'wasm-unsafe-eval' blob: 'sha256-${frameDigest}'`,
  "worker-src 'self' blob:",
  "connect-src 'self' blob: https: http://127.0.0.1:* http://localhost:*",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "form-action 'none'",
  "base-uri 'none'",
].join("; ");

/** @type {import("vite").Plugin} */
const contentSecurityPolicy = {
  name: "content-security-policy",
  transformIndexHtml(html) {
    // A policy governs only what follows it, and the charset has to come first.
    const charset = /<meta charset[^>]*>/i;
    if (!charset.test(html)) throw new Error("index.html needs a <meta charset>.");
    const meta = `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />`;
    return html.replace(charset, `$&\n    ${meta}`);
  },
};

/**
 * KaTeX lists two older formats of each font, which offline use would download too.
 * @type {import("vite").Plugin}
 */
const woff2Only = {
  name: "woff2-only",
  enforce: "pre",
  transform(css, id) {
    if (!id.endsWith("katex.min.css")) return null;
    return css.replace(/,\s*url\([^)]*\.(woff|ttf)\) format\([^)]*\)/g, "");
  },
};

export default defineConfig({
  base: "./",
  logLevel: "warn",
  plugins: [contentSecurityPolicy, woff2Only],
  worker: { format: "es" },
  build: { emptyOutDir: false, reportCompressedSize: false, chunkSizeWarningLimit: 2000 },
});
