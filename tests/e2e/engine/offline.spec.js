import { test } from "@playwright/test";
import { App, expect, python, query } from "../page/page.js";
import { Host, buildChangedSite, buildSite } from "./hosts.js";

let host, first, second;

test.beforeAll(async () => {
  host = await new Host().start();
  first = await buildSite();
  second = await buildChangedSite({
    "web/render/graphviz-worker.js": "self.release = 2;",
    "pyengine/hornbook/__init__.py": "RELEASE = 2",
  });
});

test.afterAll(() => host.close());

function deploy(release) {
  host.files = new Map([...release].map(([path, content]) => [`site/${path}`, content]));
  host.down = false;
}

const scriptOf = (release) => String(release.get("index.html")).match(/module.* src="(.*?)"/)[1];
const expectRelease = ({ page }, release) =>
  expect(page.locator("script[type=module]")).toHaveAttribute("src", scriptOf(release));
const storedReleases = ({ page }) => page.evaluate(async () => (await caches.keys()).length);

async function firstVisit(context) {
  deploy(first);
  const app = await new App(await context.newPage()).visit(`${host.url}site/#new`);
  await app.page.waitForFunction(() => navigator.serviceWorker.controller);
  return app;
}

/** Has the browser look for a new release, and returns how its installation ended. */
function update({ page }) {
  return page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    while (!["activated", "redundant"].includes(installing.state)) {
      await new Promise((resolve) => (installing.onstatechange = resolve));
    }
    return installing.state;
  });
}

/** Graphviz is loaded on first use, so this needs a file that the page has not yet asked for. */
async function expectToDraw(app) {
  await app.openAndRun(query('X = dot("digraph { a -> b }").'));
  await expect(app.output("q1").locator("svg text")).toHaveText(["a", "b"]);
}

test("after one visit, all of it works offline; and it never asks another host", async ({
  context,
}) => {
  const hosts = new Set();
  context.on("request", (request) => hosts.add(new URL(request.url()).host));
  const app = await firstVisit(context);
  host.down = true;
  await app.page.reload();
  await expectToDraw(app);
  await app.openAndRun(python("import micropip, numpy\nprint(numpy.arange(4).sum())"));
  await expect(app.output("py1")).toHaveText("6");
  expect([...hosts].filter(Boolean)).toEqual([host.name]);
});

test("an update never mixes releases", async ({ context }) => {
  const old = await firstVisit(context);

  await test.step("a release with a missing file is not used offline", async () => {
    deploy(second);
    host.files.delete(`site/${scriptOf(second).slice(2)}`);
    expect(await update(old)).toBe("redundant");
    host.down = true;
    await old.page.reload();
    await expectRelease(old, first);
  });

  await test.step("an open tab keeps its release, while a new tab gets the next", async () => {
    await expect(old.page.locator("html")).toHaveAttribute("data-kernel", "ready");
    deploy(second);
    expect(await update(old)).toBe("activated");
    host.down = true;
    const fresh = await old.newTab(`${host.url}site/#new`);
    await expectRelease(fresh, second);
    await expectToDraw(fresh);
    await expectToDraw(old);
    const release = python("import hornbook\ngetattr(hornbook, 'RELEASE', 1)");
    for (const [index, app] of [old, fresh].entries()) {
      await app.openAndRun(release);
      await expect(app.output("py1")).toHaveText(String(index + 1));
    }
    await fresh.page.close();
  });

  await test.step("the old release goes once no tab needs it", async () => {
    expect(await storedReleases(old)).toBe(2);
    await old.page.reload();
    await expectRelease(old, second);
    await expect.poll(() => storedReleases(old)).toBe(1);
  });
});
