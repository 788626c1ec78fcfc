/** Starts Pyodide from the blobs that the page sent, with NumPy and the engine installed. */

import { unzipSync } from "fflate";

/** @import { PyodideAPI } from "pyodide" */

const STANDARD_LIBRARY = "python_stdlib.pack";

/**
 * @param {Record<string, Blob>} files
 * @param {string} distribution The address under which the worker's `fetch` finds the files.
 * @returns {Promise<PyodideAPI>}
 */
export async function startPyodide(files, distribution) {
  // Pyodide turns down a worker that has this, though it needs only `import()`, which all have.
  Object.assign(self, { importScripts: undefined });
  const packs = Object.keys(files)
    .filter((name) => name.endsWith(".pack") && name !== STANDARD_LIBRARY)
    .map(async (name) => ({ name, archive: await expand(files[name]).arrayBuffer() }));
  const [loader, runtime] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => {
      const url = URL.createObjectURL(new Blob([files[name]], { type: "text/javascript" }));
      return import(/* @vite-ignore */ url);
    }),
  );
  const failure = failureToInstantiate();
  const loading = loader.loadPyodide({
    indexURL: distribution,
    stdLibURL: distribution + STANDARD_LIBRARY,
    packageBaseUrl: distribution,
    createPyodideModule: runtime.default,
    env: { MPLBACKEND: "agg" },
  });
  const pyodide = await Promise.race([loading, failure]);
  // `loadPackage` would also compile each of NumPy's extensions now, needed or not.
  for (const { name, archive } of await Promise.all(packs)) {
    install(pyodide, unzipSync(new Uint8Array(archive)));
    pyodide.loadedPackages[name.split("-")[0]] = "default channel";
  }
  return pyodide;
}

/** The zip file in a pack: see `buildtools/precompile.js`. @param {Blob} pack */
export function expand(pack) {
  return new Response(pack.stream().pipeThrough(new DecompressionStream("gzip")));
}

/** @param {any} pyodide @param {Record<string, Uint8Array>} files By path. */
function install({ FS, _api: { sitePackages } }, files) {
  const folders = new Set(Object.keys(files).map((path) => path.replace(/[^/]*$/, "")));
  for (const folder of folders) FS.mkdirTree(`${sitePackages}/${folder}`);
  for (const [path, bytes] of Object.entries(files)) {
    if (!path.endsWith("/")) FS.writeFile(`${sitePackages}/${path}`, bytes, { canOwn: true });
  }
}

/** Pyodide only logs a damaged file or a lack of memory here, and then waits for ever. */
function failureToInstantiate() {
  const { instantiateStreaming } = WebAssembly;
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (source, imports) => {
      const instance = instantiateStreaming(source, imports);
      instance.catch(reject);
      return instance;
    };
  });
}
