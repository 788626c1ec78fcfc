import { expect, program, python, query, test } from "../page/page.js";

async function runAndStop(app, name) {
  await app.run(name);
  await expect(app.output(name)).toContainText("started");
  await app.button("Stop").click();
}

test("Stop ends any kind of run and keeps Python's variables", async ({ live }) => {
  const endless = (text) => python(`print("started", flush=True)\n${text}`);
  await live.open(
    program("spin :- spin.\nstubborn :- catch(spin, _, stubborn)."),
    python("import asyncio, time, numpy\nkept = 'still here'"),
    python("kept"),
    endless("while True: pass"),
    endless("time.sleep(600)"),
    endless("await asyncio.sleep(600)"),
    endless("await asyncio.sleep(0)\nwhile True: pass"),
    endless("await asyncio.sleep(0)\ntime.sleep(600)"),
    endless("while True: numpy.sort(numpy.random.random(20_000))"),
    query("writeln(started), flush_output, spin."),
    query("writeln(started), flush_output, stubborn."),
    query("writeln(started), flush_output, sleep(600)."),
  );
  await live.run("py1");
  for (const name of ["py3", "py4", "py5", "py6", "py7", "py8", "q1", "q2", "q3"]) {
    await runAndStop(live, name);
    await expect(live.output(name), name).toContainText("Stopped");
  }
  await live.run("py2");
  await expect(live.output("py2")).toContainText("still here");
});

test("the heartbeat enforces a time limit", async ({ live }) => {
  await live.openAndRun(query("catch(call_with_time_limit(0.2, (repeat, fail)), Error, true)."));
  await expect(live.output("q1")).toContainText("Error = time_limit_exceeded");
});

test("a cell that ignores Stop is ended by a restart", async ({ live }) => {
  await live.open(python("print('started', flush=True)\nsum(range(10**12))"), query("X = 1."));
  await runAndStop(live, "py1");
  await expect(live.output("py1")).toContainText("did not respond to Stop");
  await live.run("q1");
  await expect(live.output("q1")).toContainText("X = 1");
});

for (const [death, text, cause] of [
  ["crashes", "t = ()\nfor _ in range(10**6): t = (t,)\nhash(t)", "call stack"],
  ["vanishes", "import js\njs.close()\nawait js.Promise.new(lambda *_: 0)", "stopped responding"],
]) {
  test(`a kernel that ${death} restarts by itself, and the next cell runs`, async ({ live }) => {
    await live.openAndRun(python(text), query("X is 6 * 7."));
    await expect(live.output("py1")).toContainText(new RegExp(`kernel died.*${cause}`));
    await expect(live.output("q1")).toContainText("X = 42");
  });
}

test("an engine that cannot be loaded says why, and can be tried again", async ({ freshApp }) => {
  const app = await freshApp({ engine: true });
  const once = (handler) => app.page.route("**/pyodide.asm.wasm", handler, { times: 1 });
  await once((route) => route.abort());
  await app.visit("./#new");
  await expect(app.alert()).toContainText("pyodide.asm.wasm could not be fetched");
  await once((route) => route.fulfill({ body: "<p>Log in to use this network</p>" }));
  await app.button("Try again").click();
  await expect(app.alert()).toContainText(/could not be loaded.*WebAssembly/);
  await app.openAndRun(query("X = 1."));
  await expect(app.output("q1")).toContainText("X = 1");
});

test("the stack guard makes Python's deep structures safe", async ({ live }) => {
  const chains = `
class Link:
    def __init__(self, rest): self.rest = rest
def generator(rest): yield rest
def chain(link):
    rest = None
    for _ in range(50_000): rest = link(rest)
    return rest
for link in [lambda r: (r,), lambda r: [r], lambda r: {0: r}, lambda r: lambda: r, Link, generator]:
    chain(link)
def through_map(_): return list(map(through_map, [0]))
def through_next(): yield next(through_next())
nest = lambda: chain(lambda r: (r,))
for deep in [lambda: repr(nest()), lambda: nest() == nest(), lambda: through_map(0), lambda: next(through_next())]:
    try: deep()
    except RecursionError: print("caught")`;
  await live.openAndRun(python(chains));
  await expect(live.output("py1")).toHaveText("caught caught caught caught");
});
