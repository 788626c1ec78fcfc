/** Packages come from a stand-in for Pyodide's distribution, through a site built to use it. */

import { createHash } from "node:crypto";
import { test } from "@playwright/test";
import { App, expect, python } from "../page/page.js";
import { Host, buildSite, compiledWheel, wheel } from "./hosts.js";

const base = wheel("base", "NUMBER = 21");
const double = wheel("double", "import base\nNUMBER = 2 * base.NUMBER");
const spare = wheel("spare", "NUMBER = 7");
const tampered = wheel("tampered", "NUMBER = 1");
const indexed = wheel("indexed", "NUMBER = 99");
const zoned = [wheel("pandas", "import tzdata"), wheel("tzdata", "")];

let site, mirror, app, dialog;

function lockEntry({ name, file, content }, depends = []) {
  const sha256 = createHash("sha256").update(content).digest("hex");
  const usual = { version: "1.0", install_dir: "site", package_type: "package" };
  return [name, { ...usual, name, file_name: file, sha256, imports: [name], depends }];
}

test.beforeAll(async ({ browser }) => {
  [site, mirror] = await Promise.all([new Host().start(), new Host().start()]);
  site.files = await buildSite("--distribution", mirror.url);
  const path = [...site.files.keys()].find((name) => name.endsWith("pyodide-lock.json"));
  const lock = JSON.parse(site.files.get(path));
  const compiled = await compiledWheel();
  mirror.files.set(compiled.file, compiled.content);
  const entries = [
    lockEntry(compiled, ["numpy"]),
    ...zoned.map((w) =>
      lockEntry(
        w,
        lock.packages[w.name].depends.filter((n) => n === "tzdata"),
      ),
    ),
    lockEntry(double, ["base"]),
    ...[base, spare, tampered].map((w) => lockEntry(w)),
  ];
  Object.assign(lock.packages, Object.fromEntries(entries));
  site.files.set(path, JSON.stringify(lock));

  for (const { file, content } of [base, double, spare, indexed, ...zoned])
    mirror.files.set(file, content);
  mirror.files.set(tampered.file, wheel("tampered", "NUMBER = 666").content);
  mirror.files.set("simple/indexed/index.html", (reply, { headers }) => {
    const type = "application/vnd.pypi.simple.v1+json";
    if (!headers.accept.includes(type)) return reply.writeHead(406).end();
    const files = [{ filename: indexed.file, url: mirror.url + indexed.file, hashes: {} }];
    const page = { meta: { "api-version": "1.0" }, name: "indexed", files };
    reply.writeHead(200, { "Content-Type": type }).end(JSON.stringify(page));
  });
  mirror.files.set("moved", (reply) => reply.writeHead(302, { Location: `${site.url}far` }).end());

  const context = await browser.newContext({ serviceWorkers: "block" });
  app = await new App(await context.newPage()).visit(`${site.url}#new`);
  dialog = app.page.getByRole("dialog");
});

test.afterAll(async () => {
  await app.page.context().close();
  site.close();
  mirror.close();
});

test.beforeEach(() => Object.assign(mirror, { requests: [], down: false }));

const answer = (name) => dialog.getByRole("button", { name, exact: true }).click();

test("an import asks first, takes no for an answer, and loads the package on a yes", async () => {
  await app.open(
    python("import double\ndouble.NUMBER"),
    python("try:\n    import nowhere\nexcept ImportError as error:\n    print('caught', error)"),
    python("import tampered"),
    python("import spare\nspare.NUMBER"),
    python(`from pyodide.http import pyfetch\nawait pyfetch("${mirror.url}moved")`),
  );
  await app.run("py1");
  await expect(dialog).toContainText(mirror.name);
  await expect(dialog).toContainText(/double.*base/s);
  await answer("Don’t allow");
  await expect(app.output("py1")).toContainText(`Downloading from ${mirror.name} was not allowed`);
  expect(mirror.requests).toEqual([]);

  await app.run("py1");
  await answer("Allow");
  await expect(app.output("py1")).toHaveText("42");
  expect(mirror.requests.map(({ headers }) => headers.referer)).toEqual([undefined, undefined]);

  await test.step("a module that no package has is an ordinary ImportError", async () => {
    await app.run("py2");
    await expect(app.output("py2")).toContainText(/caught No module named 'nowhere'.*micropip/);
  });

  await test.step("a file that differs from the lock file is refused", async () => {
    await app.run("py3");
    await expect(app.output("py3")).toContainText("does not match its checksum");
  });

  await test.step("a host that is down is named, and tried again on the next run", async () => {
    mirror.down = true;
    await app.run("py4");
    await expect(app.output("py4")).toContainText(`${mirror.name} could not be reached`);
    mirror.down = false;
    await app.run("py4");
    await expect(app.output("py4")).toHaveText("7");
  });

  await test.step("consent for one host does not follow a redirect to another", async () => {
    await app.run("py5");
    await expect(app.cell("py5")).toHaveAttribute("data-state", "error");
    expect(site.requests.map(({ url }) => url)).not.toContain("/far");
  });
});

test("micropip installs from an index, and each notebook has to ask for itself", async () => {
  const install = `await micropip.install("indexed", index_urls=["${mirror.url}simple"])`;
  await app.open(
    python(`import micropip\n${install}\nimport indexed\nindexed.NUMBER`),
    python("await micropip.install('spare')\nimport spare\nspare.NUMBER"),
  );
  await app.run("py1");
  await expect(dialog).toContainText(mirror.name);
  expect(mirror.requests).toEqual([]);
  await answer("Allow");
  await expect(app.output("py1")).toHaveText("99");
  await app.run("py2");
  await expect(app.output("py2")).toHaveText("7");
});

test("a compiled package works with our NumPy, and pandas brings its time zones", async () => {
  const lines = "contourpy.contour_generator(z=[[0, 0], [2, 2]]).lines(0.5)";
  await app.open(python(`import contourpy, pandas\nprint(sorted(${lines}[0].tolist()))`));
  await app.run("py1");
  await answer("Allow");
  await expect(app.output("py1")).toHaveText("[[0.0, 0.25], [1.0, 0.25]]");
});

test("Stop ends a download that hangs, and keeps Python's variables", async () => {
  mirror.files.set(spare.file, () => {});
  await app.open(python("kept = 5"), python("import spare"), python("kept"));
  await app.button("Run all").click();
  await answer("Allow");
  await expect.poll(() => mirror.requests.length).toBe(1);
  await app.button("Stop").click();
  await expect(app.output("py2")).toContainText("Stopped");
  await app.run("py3");
  await expect(app.output("py3")).toHaveText("5");
});
