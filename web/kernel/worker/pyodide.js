/** Starts Pyodide from the blobs that the page sent, with NumPy and the engine installed. */

/** @import { PyodideAPI } from "pyodide" */

/**
 * @param {Record<string, Blob>} files
 * @param {string} distribution The address under which the worker's `fetch` finds the files.
 * @returns {Promise<PyodideAPI>}
 */
export async function startPyodide(files, distribution) {
  const [loader, runtime] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => {
      const url = URL.createObjectURL(new Blob([files[name]], { type: "text/javascript" }));
      return import(/* @vite-ignore */ url);
    }),
  );
  const failure = failureToInstantiate();
  const loading = loader.loadPyodide({
    indexURL: distribution,
    packageBaseUrl: distribution,
    createPyodideModule: runtime.default,
    env: { MPLBACKEND: "agg" },
  });
  const pyodide = await Promise.race([loading, failure]);
  // `loadPackage` would also compile each of NumPy's extensions now, needed or not.
  for (const name of Object.keys(files).filter((name) => name.endsWith(".whl"))) {
    const extractDir = pyodide._api.sitePackages;
    pyodide.unpackArchive(await files[name].arrayBuffer(), "zip", { extractDir });
    pyodide.loadedPackages[name.split("-")[0]] = "default channel";
  }
  return pyodide;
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
