/**
 * Usage: node record.js JOBS PACK...
 *
 * Runs the engine in the very Pyodide that the site ships, so that what is recorded is what a
 * visitor would get. JOBS is JSON: a list of `{notebook, target}`. Each target gets the outputs of
 * that `.swinb` file or, if there is none, the reference.
 */

import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { loadPyodide } from "pyodide";
import { installStackGuard } from "../web/kernel/worker/stack-guard.js";
import { firstAnswers, isProse } from "../web/notebook/content.js";
import { writeKept } from "../web/notebook/kept.js";
import { Provenance } from "../web/notebook/provenance.js";
import { kernelCells, parametersOf } from "../web/notebook/scope.js";
import { readSwinb } from "../web/notebook/swinb.js";

/** @import { DoneEvent, KernelEvent } from "../web/kernel/protocol.js" */
/** @import { KeptOutput } from "../web/notebook/kept.js" */

const [jobs, stdLibURL, ...packs] = process.argv.slice(2);
const pyodide = await loadPyodide({ stdLibURL });
installStackGuard(pyodide);
const extractDir = pyodide.pyimport("sysconfig").get_path("purelib");
for (const pack of packs) {
  const bytes = pack.endsWith(".pack") ? gunzipSync(readFileSync(pack)) : readFileSync(pack);
  pyodide.unpackArchive(new Uint8Array(bytes), "zip", { extractDir });
}

/** What the page would keep after Run all. @param {string} path */
async function outputsOf(path) {
  const { JSDOM } = await import("jsdom");
  globalThis.DOMParser ??= new JSDOM().window.DOMParser;
  const notebook = readSwinb(readFileSync(path, "utf8").replaceAll("\r\n", "\n"));
  const provenance = new Provenance(notebook);
  /** @type {KernelEvent[]} */
  const events = [];
  const emit = (/** @type {string} */ text) => events.push(JSON.parse(text));
  const kernel = pyodide.pyimport("hornbook.notebook.kernel").Kernel(emit);
  const cells = notebook.cells.filter((cell) => !isProse(cell) && cell.text.trim());
  const outputs = cells.map((cell) => {
    const record = provenance.begin(cell);
    const given = {
      seed: notebook.seed,
      limit: firstAnswers(cell),
      parameters: parametersOf(cell),
    };
    const about = { cells: kernelCells(notebook.cells, cell), cell: cell.name };
    kernel.handle(JSON.stringify({ type: "run", run: 0, ...given, ...about }));
    const done = /** @type {DoneEvent} */ (events.pop());
    const items = events
      .splice(0)
      .flatMap((event) => (event.type === "output" ? [event.item] : []));
    record(done);
    const ending = { status: done.status, more: done.more };
    const output = { items, ending, run: provenance.runOf(cell) };
    return /** @type {[string, KeptOutput]} */ ([cell.name, output]);
  });
  return writeKept(outputs);
}

const reference = () =>
  pyodide.pyimport("json").dumps(pyodide.pyimport("hornbook.notebook.reference").reference());

try {
  for (const { notebook, target } of JSON.parse(jobs))
    writeFileSync(target, notebook ? await outputsOf(notebook) : reference());
} catch (error) {
  // Node would print Pyodide's megabyte of minified source above the message.
  console.error(/** @type {Error} */ (error).message);
  process.exit(1);
}
