/** Graphviz drawings, one at a time, in a worker that starts on first use. */

const TIME_LIMIT_SECONDS = 30;

/** @type {Worker | undefined} */
let worker;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * @param {string} source In the DOT language.
 * @param {string} engine
 * @returns {Promise<string>} SVG that is not yet sanitised.
 */
export function layOutGraph(source, engine) {
  const drawing = queue.then(() => ask(source, engine));
  queue = drawing.catch(() => {});
  return drawing;
}

/**
 * @param {string} source
 * @param {string} engine
 * @returns {Promise<string>}
 */
function ask(source, engine) {
  worker ??= new Worker(new URL("./graphviz-worker.js", import.meta.url), { type: "module" });
  const current = worker;
  return new Promise((resolve, reject) => {
    /** Graphviz may be left broken by a failure, so the next drawing gets a new worker. @param {string} reason */
    const fail = (reason) => {
      clearTimeout(timer);
      current.terminate();
      worker = undefined;
      reject(new Error(`Graphviz: ${reason}`));
    };
    const tooSlow = `no layout after ${TIME_LIMIT_SECONDS} s. Draw a smaller graph.`;
    const timer = setTimeout(fail, TIME_LIMIT_SECONDS * 1000, tooSlow);
    current.onerror = () => fail("it could not be loaded.");
    current.onmessage = ({ data }) => {
      clearTimeout(timer);
      if (data.error) fail(data.error);
      else resolve(data.svg);
    };
    current.postMessage({ source, engine });
  });
}
