/** A worker that runs another Prolog for the browser, loaded from this folder's npm packages. */

/* global importScripts, SWIPL, pl */

let swipl;
let output = "";

const peers = {
  async swipl({ program, goal, files }) {
    if (!swipl) {
      importScripts("node_modules/swipl-wasm/dist/swipl/swipl-bundle.js");
      const print = (line) => (output += line + "\n");
      swipl = await SWIPL({ arguments: ["-q"], print, printErr: console.error });
    }
    for (const [path, text] of Object.entries({ ...files, "/program.pl": program })) {
      swipl.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")) || "/");
      swipl.FS.writeFile(path, text);
    }
    const solve = (Text) => {
      const wrapper = "term_string(_G, Text), catch(_G, _E, (term_string(_E, Error))), nl";
      const result = swipl.prolog.query(wrapper, { Text }).once();
      const error = result.message ?? result.Error?.v;
      if (typeof error === "string") throw new Error(error);
      return result.success;
    };
    if (program) solve("consult('/program.pl')");
    return timed(() => solve(goal));
  },

  async tau({ program, goal }) {
    if (!self.pl) {
      self.window = self;
      const modules = ["core", "lists", "random", "statistics", "format"];
      importScripts(...modules.map((name) => `node_modules/tau-prolog/modules/${name}.js`));
    }
    const session = pl.create(Number.MAX_SAFE_INTEGER);
    session.streams.user_output.stream.put = (text) => ((output += text), true);
    const step = (method, ...text) =>
      new Promise((resolve, reject) => {
        const error = (term) => reject(new Error(String(term)));
        const callbacks = { success: () => resolve(true), fail: () => resolve(false), error };
        session[method](...text, { ...callbacks, url: false, script: false, file: false });
      });
    await step("consult", program);
    await step("query", `${goal}.`);
    return timed(() => step("answer"));
  },
};

async function timed(solve) {
  output = "";
  const start = performance.now();
  const success = await solve();
  return { success, seconds: (performance.now() - start) / 1000, output: output.trimEnd() };
}

self.onmessage = ({ data }) =>
  peers[data.peer](data).then(
    (value) => self.postMessage({ value }),
    (error) => self.postMessage({ error: error.message }),
  );
