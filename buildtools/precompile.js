/**
 * Usage: node precompile.js STANDARD_LIBRARY ARCHIVE...
 *
 * Rewrites each archive with bytecode in place of source. Bytecode belongs to one version of
 * Python, so this runs `precompile.py` in the very Pyodide that the site ships.
 */

import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [stdLibURL, ...archives] = process.argv.slice(2);
// With a fixed hash seed, the same source gives the same bytes. Columns are no use without source.
const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" };
const pyodide = await loadPyodide({ stdLibURL, env });
pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));

try {
  for (const archive of archives) {
    pyodide.FS.writeFile("in.zip", readFileSync(archive));
    pyodide.globals.get("precompile")("in.zip", "out.zip", archive.endsWith(".whl"));
    writeFileSync(archive, pyodide.FS.readFile("out.zip"));
  }
} catch (error) {
  // Node would print Pyodide's megabyte of minified source above the message.
  console.error(/** @type {Error} */ (error).message);
  process.exit(1);
}
