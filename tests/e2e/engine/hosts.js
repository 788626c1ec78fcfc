/** Static hosts on loopback that a test controls, and sites and wheels to put on them. */

import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, readdir, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, relative } from "node:path";
import { promisify } from "node:util";
import { strToU8, zipSync } from "fflate";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export class Host {
  /** By path, without the first slash. A function answers the request itself. */
  files = new Map();
  requests = [];
  down = false;
  #server = createServer((request, response) => this.#answer(request, response));

  async start() {
    this.#server.on("upgrade", (request, socket) => {
      this.requests.push(request);
      socket.destroy();
    });
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.name = `127.0.0.1:${this.#server.address().port}`;
    this.url = `http://${this.name}/`;
    return this;
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  #answer(request, response) {
    if (this.down) return request.socket.destroy();
    this.requests.push(request);
    const path = request.url.slice(1).replace(/(^|\/)$/, "$1index.html");
    const file = this.files.get(path);
    response.setHeader("Access-Control-Allow-Origin", "*");
    response.setHeader("Cache-Control", "no-store");
    if (typeof file === "function") return file(response);
    response.writeHead(file ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "text/plain" });
    response.end(file);
  }
}

/** The files that `build.py` writes when it is given these options. */
export async function buildSite(...options) {
  const folder = await mkdtemp(join(tmpdir(), "hornbook-site-"));
  const python = process.env.PYTHON ?? "python3";
  await promisify(execFile)(python, ["build.py", "--out", folder, ...options]);
  const files = new Map();
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) files.set(relative(folder, path), await readFile(path));
  }
  await rm(folder, { recursive: true });
  return files;
}

/** A pure-Python wheel with one module. */
export function wheel(name, source) {
  const info = `${name}-1.0.dist-info`;
  const content = zipSync({
    [`${name}.py`]: strToU8(source),
    [`${info}/METADATA`]: strToU8(`Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0\n`),
    [`${info}/WHEEL`]: strToU8("Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"),
    [`${info}/RECORD`]: strToU8(""),
  });
  return { name, file: `${name}-1.0-py3-none-any.whl`, content };
}
