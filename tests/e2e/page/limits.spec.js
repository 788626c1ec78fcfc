/** Each limit that the manual states. */

import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { zipSync } from "fflate";
import { data, expect, html, program, query, swinb, test } from "./page.js";

const TOO_LARGE = Buffer.alloc(20_000_001, "a");

/** A zip whose directory says that its one file is this large. */
function zipClaiming(size) {
  const zip = Buffer.from(zipSync({ "a.swinb": Buffer.from(swinb()) }, { level: 0 }));
  zip.writeUInt32LE(size, zip.lastIndexOf("PK\x01\x02") + 24);
  return zip;
}

test("a file past a limit is refused with that limit, and the open notebook stays", async ({
  app,
}) => {
  await app.open(program("a."));
  for (const [name, content, cause] of [
    ["large.pl", TOO_LARGE, "the limit is 20 MB"],
    ["large.csv", TOO_LARGE, "the limit is 20 MB"],
    ["long.swinb", swinb(...Array(5001).fill(query("a."))), "5,001 cells, and the limit is 5,000"],
    ["all.zip", zipClaiming(500_000_001), "the limit is 500 MB"],
  ]) {
    // By path, as handing the browser this many bytes takes seconds.
    const path = test.info().outputPath(name);
    await writeFile(path, content);
    await app.page.locator("input[type=file]").first().setInputFiles(path);
    await expect(app.alert()).toContainText(new RegExp(`${name}.*${cause}`));
  }
  expect(await app.names()).toEqual(["p1"]);
});

test("a URL that holds too much is refused", async ({ app, host }) => {
  host.files["/large.pl"] = TOO_LARGE;
  await app.menu("Open from a URL");
  await app.page.keyboard.type(`http://${host.name}/large.pl\n`);
  await expect(app.alert()).toContainText("more than 20 MB");
});

test("a URL that does not answer is given up", async ({ app }) => {
  await app.page.route("**/slow.pl", () => {});
  await app.page.evaluate(() => {
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    AbortSignal.timeout = (delay) => timeout(delay === 30_000 ? 1 : delay);
  });
  await app.visit("./#url=slow.pl");
  await expect(app.alert()).toContainText("cannot be reached");
});

test("Share offers only the file where a browser would not open the link", async ({ app }) => {
  await app.open(data("noise", randomBytes(760_000).toString("base64")));
  await app.button("Share").click();
  await expect(app.page.getByRole("dialog")).toContainText("too long for a link");
  await expect(app.page.getByRole("dialog").getByRole("button")).toHaveText(["Download the file"]);
});

test("a formula past the limit stays text", async ({ app }) => {
  await app.open(
    html(`<p>\\(${"x".repeat(5001)}\\)</p>`),
    html(`<p>\\(${"x".padEnd(5000)}\\)</p>`),
  );
  await expect(app.output("htm2").locator(".katex")).toBeVisible();
  await expect(app.output("htm1").locator(".math")).toHaveCount(0);
});

test("a layout that takes too long is given up, and the next drawing works", async ({ live }) => {
  await live.open(program(":- use_rendering(graphviz)."), query("G = digraph([a->b])."));
  await live.page.evaluate(() => {
    const { setTimeout } = window;
    window.setTimeout = (action, delay, ...rest) => {
      if (delay !== 30_000) return setTimeout(action, delay, ...rest);
      window.setTimeout = setTimeout;
      return queueMicrotask(() => action(...rest));
    };
  });
  await live.runAll();
  await expect(live.output("q1")).toContainText("no layout after 30 s");
  await live.runAll();
  await expect(live.output("q1").locator("svg text")).toHaveText(["a", "b"]);
});
