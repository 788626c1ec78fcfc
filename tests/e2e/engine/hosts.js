/** Static hosts on loopback that a test controls, and sites and wheels to put on them. */

import { execFile } from "node:child_process";
import { once } from "node:events";
import { appendFile, cp, mkdtemp, readFile, readdir, rm, symlink } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, relative, resolve } from "node:path";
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
    if (typeof file === "function") return file(response, request);
    response.writeHead(file ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "text/plain" });
    response.end(file);
  }
}

/** The files that `build.py` writes when it is given these options. */
export const buildSite = (...options) => buildIn(".", options);

/** Builds a copy of the project in which each of these files has one more line. */
export async function buildChangedSite(lines) {
  const copy = await mkdtemp(join(tmpdir(), "hornbook-copy-"));
  const shared = [".venv", "node_modules"];
  const leftOut =
    /^(\.git|\.venv|node_modules|test-results|dist|\.\w+_cache|\.cache\/(site|bundle)-.*)$/;
  // A changed engine has the build run the gallery again, so the copy has only its first notebook.
  const isWanted = (path) => !leftOut.test(path) && !/^examples\/(?!welcome)/.test(path);
  await cp(".", copy, { recursive: true, filter: isWanted });
  for (const name of shared) await symlink(resolve(name), join(copy, name));
  for (const [path, line] of Object.entries(lines)) await appendFile(join(copy, path), `${line}\n`);
  return buildIn(copy, []).finally(() => rm(copy, { recursive: true }));
}

async function buildIn(cwd, options) {
  const folder = await mkdtemp(join(tmpdir(), "hornbook-site-"));
  const python = process.env.PYTHON ?? "python3";
  await promisify(execFile)(python, ["build.py", "--out", folder, ...options], { cwd });
  const files = new Map();
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) files.set(relative(folder, path), await readFile(path));
  }
  await rm(folder, { recursive: true });
  return files;
}

/** The real wheel of `compiled-wheel.txt`, from the package index. */
export async function compiledWheel() {
  const folder = await mkdtemp(join(tmpdir(), "hornbook-wheel-"));
  const { info } = JSON.parse(await readFile("node_modules/pyodide/pyodide-lock.json"));
  await promisify(execFile)(process.env.PYTHON ?? ".venv/bin/python", [
    ..."-m pip download --no-deps --only-binary :all:".split(" "),
    ...["--platform", `pyemscripten_${info.abi_version}_${info.arch}`, "--dest", folder],
    ...["--python-version", info.python, "-r", "tests/e2e/engine/compiled-wheel.txt"],
  ]);
  const [file] = await readdir(folder);
  const content = await readFile(join(folder, file));
  await rm(folder, { recursive: true });
  return { name: file.split("-")[0], file, content };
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
