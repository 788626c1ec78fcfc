/** What a stranger's Python can and cannot reach through `import js`. */

import { expect, program, python, query, test } from "../page/page.js";
import { ALL_BLOCKED, LOOK_FOR_THE_PAGE, escapes, inNewWorker } from "./escapes.js";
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

test("Python reaches neither the page nor its storage", async ({ live }) => {
  expect(await outputOf(live, LOOK_FOR_THE_PAGE)).toBe("null []");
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
  const attempts = `${inNewWorker(escapes(`${host.url}leak`))}\nprint((await result).data)`;
  expect(await outputOf(live, attempts)).toBe(ALL_BLOCKED);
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
gc.unfreeze()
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
