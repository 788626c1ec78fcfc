import { randomBytes } from "node:crypto";
import { deflateSync } from "node:zlib";
import { data, expect, markdown, program, query, swinb, test } from "./page.js";

const linkTo = (bytes, version = 1) =>
  `./#share=${version}.${deflateSync(bytes).toString("base64url")}`;

test("a link gives a fresh browser the same data and digits, and reaches no server", async ({
  live,
  freshApp,
}) => {
  await live.open(
    data("bias", "p\n0.3"),
    program("heads:P :- bias(P)."),
    query("mc_sample(heads, 9973, P)."),
  );
  await live.button("New seed").click();
  await live.runAll();
  const link = await live.shareLink();
  await live.press("Escape");

  const other = await freshApp({ engine: true });
  const requests = [];
  other.page.on("request", (request) => requests.push(request.url()));
  await other.visit(link);
  await other.runAll();
  expect(await other.number("q1", "P")).toBe(await live.number("q1", "P"));
  expect(new URL(link).search).toBe("");
  const { origin } = new URL(link);
  expect(requests.filter((url) => url.startsWith("http") && !url.startsWith(origin))).toEqual([]);
});

test("a link of format 1 opens as published, also after its copy was edited", async ({ app }) => {
  const cells = [{ name: "q7", kind: "query", text: "X = 'é'.", attributes: {} }];
  const link = linkTo(
    JSON.stringify({ version: 1, title: "Sent", seed: 5, attributes: {}, cells }),
  );
  await app.visit(link);
  await app.type("q7", " % mine");
  await app.saved();
  await app.visit(link);
  await expect(app.editor("q7")).toHaveText("X = 'é'.");
  await expect(app.page.getByLabel("Seed", { exact: true })).toHaveValue("5");
  await expect(app.library().getByRole("link", { name: "Sent" })).toHaveCount(1);
});

test("a link too long for mail says so, and offers the file", async ({ app }) => {
  const noise = randomBytes(9000).toString("hex");
  await app.open(data("noise", noise));
  await app.shareLink();
  await expect(app.page.getByRole("dialog")).toContainText("too long for mail and chat");
  expect(await app.downloadText(() => app.button("Download the file").click())).toContain(noise);
});

test("a link that is cut off, too large, too new or no notebook is refused with its cause", async ({
  app,
}) => {
  const link = await app.shareLink();
  for (const [address, cause] of [
    [link.slice(0, -3), "cut off"],
    [linkTo(Buffer.alloc(100_000_000)), "more than 20 MB"],
    [link.slice(0, link.length / 2), "cut off"],
    [linkTo("{}", 99), "newer Hornbook"],
    [linkTo('{"cells": [null]}'), "not a notebook"],
  ]) {
    await app.visit(address);
    await expect(app.alert()).toContainText(cause);
  }
  await expect(app.page.getByRole("heading", { level: 1 })).toContainText("Welcome");
});

test("a notebook opens from a URL, and a link to another host asks first", async ({
  app,
  host,
}) => {
  const address = `http://${host.name}/remote.swinb`;
  host.files["/remote.swinb"] = swinb(markdown("# Remote"));
  await app.visit(`./#url=${address}`);
  await expect(app.page.getByRole("dialog")).toContainText(host.name);
  await app.button("Cancel").click();
  expect(host.visits).toEqual([]);

  await app.menu("Open from a URL");
  await app.page.keyboard.type(`${address}\n`);
  await expect(app.output("md1")).toHaveText("Remote");

  await app.visit("./#url=missing.swinb");
  await expect(app.alert()).toContainText("404");
});
