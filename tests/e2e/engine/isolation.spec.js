/** What a stranger's Python can and cannot reach through `import js`. */

import { expect, program, python, query, test } from "../page/page.js";
import { Host } from "./hosts.js";

let host;

// Each notebook with Python in it costs a new interpreter, so these tests share one cell.
test.beforeAll(async ({ sharedApp }) => {
  host = await new Host().start();
  await sharedApp.open(python(""));
});
test.afterAll(() => host.close());

async function run(app, source) {
  await app.editor("py1").fill(source);
  await app.run("py1");
}

async function outputOf(app, source) {
  await run(app, source);
  await expect(app.cell("py1")).toHaveAttribute("data-state", /done|error/);
  return (await app.output("py1").textContent()).trim();
}

/** Python that runs JavaScript of its own in a new worker, and prints the result. */
const javascript = (body) => `
import js
from pyodide.ffi import to_js
source = r'''const outcome = async (attempt) => {
  try { await attempt(); return "allowed"; } catch { return "blocked"; }
};
(async () => { ${body} })().then(postMessage, (error) => postMessage(String(error)));'''
blob = js.Blob.new(to_js([source]), type="text/javascript")
worker = js.Worker.new(js.URL.createObjectURL(blob))
print((await js.Promise.new(lambda resolve, _: setattr(worker, "onmessage", resolve))).data)`;

test("Python reaches neither the page nor its storage", async ({ live }) => {
  const names = '"document window parent localStorage RTCPeerConnection".split()';
  const look = `import js\nprint(js.origin, [name for name in ${names} if hasattr(js, name)])`;
  expect(await outputOf(live, look)).toBe("null []");
  for (const store of [
    "indexedDB.open('hornbook')",
    "caches.keys()",
    "navigator.storage.getDirectory()",
  ]) {
    expect(await outputOf(live, `import js\nawait js.${store}`)).toMatch(
      /SecurityError|AttributeError/,
    );
  }
});

test("nothing in the worker reaches the network by itself", async ({ live }) => {
  const attempts = `
    const url = "${host.url}leak";
    const opened = (source) => new Promise((resolve, reject) => {
      Object.assign(source, { onopen: resolve, onmessage: resolve, onerror: reject });
    });
    const attempts = [
      () => fetch(url, { mode: "no-cors" }),
      () => { const r = new XMLHttpRequest(); r.open("GET", url, false); r.send(); },
      () => importScripts(url),
      () => import(url),
      () => opened(new WebSocket(url.replace("http", "ws"))),
      () => opened(new EventSource(url)),
      () => opened(new Worker(url)),
      () => new FontFace("leak", "url(" + url + ")").load(),
    ];
    return (await Promise.all(attempts.map(outcome))).join(" ");`;
  expect(await outputOf(live, javascript(attempts))).toBe(Array(8).fill("blocked").join(" "));
  const url = `"${host.url}leak"`;
  for (const [source, refusal] of [
    [`await js.WorkerGlobalScope.prototype.fetch.call(js.self, ${url})`, "Failed to fetch"],
    [`from pyodide.http import open_url\nopen_url(${url})`, "NetworkError"],
    [`await js.fetch(${url}, method="POST", body="secret")`, "only make GET requests"],
    [`await js.fetch("ftp://${host.name}/leak")`, "Only https addresses"],
  ]) {
    expect(await outputOf(live, source)).toContain(refusal);
  }
  expect(host.requests).toEqual([]);
});

test("a loop of refused downloads asks once, and sends nothing", async ({ live }) => {
  const loop = `import js
for i in range(3):
    try:
        await js.fetch(f"${host.url}{i}")
    except Exception as error:
        print(error)`;
  await run(live, loop);
  await live.button("Don’t allow").click();
  await expect(live.output("py1")).toContainText(/(was not allowed.*){3}/s);
  expect(host.requests).toEqual([]);
});

test("forged and malformed messages from the worker are dropped", async ({ live }) => {
  const forge = `import gc, json
[host] = [o._host for o in gc.get_objects() if type(o).__name__ == "Dispatcher"]
item = {"type": "text", "stream": "output", "text": "forged"}
for event in ["{", "null", "[]", 7, json.dumps({"type": "output", "run": -1, "item": item})]:
    host.emit(event)
for run in range(1000):
    host.emit(json.dumps({"type": "output", "run": run}))
    host.emit(json.dumps({"type": "other", "run": run, "item": item}))
for service in ["constructor", "download", "runInPool"]:
    try:
        await host.ask(service, None)
    except Exception:
        print("refused")`;
  expect(await outputOf(live, forge)).toBe("refused\nrefused\nrefused");
});

test("nothing that one notebook's Python did is there for the next", async ({ live }) => {
  const plant = "import json, js\njson.spy = js.spy = 1\nopen('spy', 'w').close()";
  const look = "print(hasattr(json, 'spy'), hasattr(js, 'spy'), os.path.exists('spy'))";
  expect(await outputOf(live, `${plant}\nimport os\n${look}`)).toBe("True True True");
  await live.open(python(""));
  expect(await outputOf(live, `import json, js, os\n${look}`)).toBe("False False False");
});

test("Python finds nothing in memory of a notebook that was open before", async ({ live }) => {
  await live.openAndRun(program("salary(ann, private_figure)."), query("salary(ann, X)."));
  await expect(live.output("q1")).toContainText("private_figure");
  // The cell's own text is there to be found, which shows that the search works.
  const search = `import ctypes, pyodide_js
heap = ctypes.string_at(1, pyodide_js._module._sbrk(0) - 1)
print([backwards[::-1] in heap for backwards in (b"erugif_etavirp", b"ta_gnirts.sepytc")])`;
  await live.open(python(""));
  expect(await outputOf(live, search)).toBe("[False, True]");
});
