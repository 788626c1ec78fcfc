/**
 * Usage: node precompile.js STANDARD_LIBRARY JOBS
 *
 * JOBS is JSON: a list of `{source, target, earlier}`. Each target is the zip file `source` with
 * bytecode in place of Python's text. Bytecode belongs to one version of Python, so this runs
 * `precompile.py` in the very Pyodide that the site ships. Files that have not changed since the
 * pack `earlier` are taken from there.
 *
 * A `.pack` is a zip file that is compressed as a whole, with gzip. That is smaller than a wheel,
 * and the browser expands it natively while Python is still starting.
 */

import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { loadPyodide } from "pyodide";

const [stdLibURL, jobs] = process.argv.slice(2);
// With a fixed hash seed, the same source gives the same bytes. Columns are no use without source.
const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" };
const pyodide = await loadPyodide({ stdLibURL, env });
pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));

try {
  for (const { source, target, earlier } of JSON.parse(jobs)) {
    const memo = `earlier-${basename(target)}`;
    const folder = basename(target).startsWith("python_stdlib") ? "stdlib" : "purelib";
    pyodide.FS.writeFile("in.zip", readFileSync(source));
    if (earlier) pyodide.FS.writeFile(memo, gunzipSync(readFileSync(earlier)));
    pyodide.globals.get("precompile")("in.zip", "out.zip", memo, folder, target.endsWith(".whl"));
    const archive = pyodide.FS.readFile("out.zip");
    writeFileSync(target, target.endsWith(".pack") ? gzipSync(archive, { level: 7 }) : archive);
  }
} catch (error) {
  // Node would print Pyodide's megabyte of minified source above the message.
  console.error(/** @type {Error} */ (error).message);
  process.exit(1);
}
