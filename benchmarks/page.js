/**
 * Usage: node benchmarks/page.js [ROUNDS] [NETWORK.bif]
 *
 * Times the page in Chromium on loopback: start-up, transfer, Stop, restart, typing and exploring.
 * The network is meant to be `alarm`, from bnlearn's repository.
 */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { chromiumOptions } from "../buildtools/browsers.js";
import { App, markdown, program, python, query } from "../tests/e2e/page/page.js";
import { timeNetwork, timeSliders } from "./page/exploring.js";

const ROUNDS = Number(process.argv[2] ?? 3);
const NETWORK = process.argv[3];

/** Label and unit of each figure. */
const FIGURES = {
  editable: ["The notebook can be edited, first visit", "ms"],
  readable: ["Its outputs and chart can be read, first visit", "ms"],
  cold: ["First answer, first visit", "ms"],
  warm: ["First answer, next visit", "ms"],
  transfer: ["Transfer up to the first answer", "MB"],
  offline: ["Transfer with all that offline use needs", "MB"],
  stopProlog: ["Stop, in Prolog", "ms"],
  stopSampling: ["Stop, while sampling", "ms"],
  stopPython: ["Stop, in Python", "ms"],
  restart: ["From a crash to the next answer", "ms"],
  open: ["Opening 300 cells", "ms"],
  typing: ["Key to next frame among 300 cells, median", "ms"],
  typingSlow: ["The same, 95th percentile", "ms"],
  slider: ["A slider, to an exact answer and its chart", "ms"],
  sampled: ["A slider, to a sampled model's first estimate", "ms"],
  click: ["A click on a network's state, to every marginal", "ms"],
  drag: ["A step of one of its probabilities, to every marginal", "ms"],
};

const samples = Object.fromEntries(Object.keys(FIGURES).map((name) => [name, []]));
const quantile = (values, q) => values.toSorted((a, b) => a - b)[Math.floor(q * values.length)];

/** Runs in the page: `when` gives the time at which a selector first matches, or a test holds. */
function installStopwatch() {
  globalThis.when = (wanted) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(look);
      function look() {
        if (!(wanted.call ? wanted() : document.querySelector(wanted))) return;
        observer.disconnect();
        resolve(performance.now());
      }
      observer.observe(document, {
        subtree: true,
        childList: true,
        attributes: true,
        characterData: true,
      });
      look();
    });
  globalThis.press = (name) => {
    const named = (button) => (button.ariaLabel ?? button.textContent.trim()) === name;
    [...document.querySelectorAll("button")].find(named).click();
    return performance.now();
  };
  globalThis.startUp = globalThis.when(".cm-content").then(async (editable) => {
    const drawn = globalThis.when(".output .chart svg");
    globalThis.press("Run all");
    const answer = await globalThis.when("[data-kind=query][data-state=done]");
    return { editable, answer, readable: await drawn };
  });
}

/** Counts the bytes on the wire, which also sees what workers and service workers fetch. */
async function countingRelay(target) {
  const relay = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    server.on("data", (bytes) => (relay.megabytes += bytes.length / 1e6));
    for (const socket of [client, server]) socket.on("error", () => {}).unref();
    client.pipe(server).pipe(client);
  });
  await once(relay.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(relay, { megabytes: 0, url: `http://127.0.0.1:${relay.address().port}/` });
}

async function visit(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  return { page, ...(await page.evaluate(() => globalThis.startUp)) };
}

async function timeStartUp(context, relay) {
  relay.megabytes = 0;
  const first = await visit(context, relay.url);
  samples.editable.push(first.editable);
  samples.readable.push(first.readable);
  samples.cold.push(first.answer);
  samples.transfer.push(relay.megabytes);
  await first.page.waitForFunction(() => navigator.serviceWorker.controller);
  samples.offline.push(relay.megabytes);
  await first.page.close();
  await delay(3000); // the closed tab's processes must be gone, as on a later day
  const next = await visit(context, relay.url);
  samples.warm.push(next.answer);
  await next.page.locator("html:not([data-busy])").waitFor();
  return new App(next.page);
}

async function timeStopAndRestart(app) {
  await app.open(
    program("height(X) : gaussian(X, 0, 1)."),
    query("repeat, fail."),
    query("mc_expectation(height(X), 10000000000, X, _)."),
    query("X = 1."),
    python("while True: pass"),
    python("t = ()\nfor _ in range(10**5): t = (t,)\nhash(t)"),
  );
  // A notebook with Python gets a fresh engine.
  await app.run("q3");
  await app.idle();
  for (const [figure, name] of Object.entries({
    stopProlog: "q1",
    stopPython: "py1",
    stopSampling: "q2",
  })) {
    await app.run(name);
    await app.page.waitForTimeout(700 + 100 * Math.random());
    const stop = async (selector) => -globalThis.press("Stop") + (await globalThis.when(selector));
    samples[figure].push(
      await app.page.evaluate(stop, `[data-name=${name}]:not([data-state=running])`),
    );
  }
  const restart = app.page.evaluate(async () => {
    const [crashed] = await Promise.all([
      globalThis.when("[data-name=py2][data-state=error]"),
      globalThis.when("[data-name=q3][data-state=running]"),
    ]);
    return (await globalThis.when("[data-name=q3][data-state=done]")) - crashed;
  });
  await app.run("py2");
  await app.run("q3");
  samples.restart.push(await restart);
}

async function timeTyping(app) {
  const section = (_, i) => [
    markdown(`## Part ${i}\n\nSome *prose* about =step${i}/2=.`),
    program(`step${i}(X, Y) : 0.5 :-\n    member(X, [a, b, c]),\n    Y = f(X).`, ""),
    query(`prob(step${i}(a, _), P).`),
  ];
  const start = performance.now();
  await app.open(...Array.from({ length: 100 }, section).flat());
  await app.page.locator(".cm-content").first().waitFor();
  samples.open.push(performance.now() - start);
  await app.cell("p50").scrollIntoViewIfNeeded();
  await app.type("p50", "\n");
  await app.page.evaluate(() => {
    globalThis.delays = [];
    const painted = (event) => () => globalThis.delays.push(performance.now() - event.timeStamp);
    addEventListener("keydown", (e) => requestAnimationFrame(() => setTimeout(painted(e))), true);
  });
  await app.page.keyboard.type("another(X, Y) :- step1(X, Z), step2(Z, Y), X \\== Y.", {
    delay: 60,
  });
  const delays = await app.page.evaluate(() => globalThis.delays);
  samples.typing.push(quantile(delays, 0.5));
  samples.typingSlow.push(quantile(delays, 0.95));
}

/** Each round is a new user, with a profile on disk as a real one has. */
async function round(relay) {
  const profile = await mkdtemp(join(tmpdir(), "hornbook-profile-"));
  const context = await chromium.launchPersistentContext(profile, chromiumOptions);
  try {
    await context.addInitScript(`if (self === top) (${installStopwatch})()`);
    const app = await timeStartUp(context, relay);
    const moves = {
      ...(await timeSliders(app)),
      ...(NETWORK && (await timeNetwork(app, NETWORK))),
    };
    for (const [name, times] of Object.entries(moves)) samples[name].push(...times);
    await timeStopAndRestart(app);
    await timeTyping(app);
  } finally {
    await context.close();
    await rm(profile, { recursive: true });
  }
}

const build = fileURLToPath(new URL("../build.py", import.meta.url));
const server = spawn(process.env.PYTHON ?? "python3", [build, "serve", "--port", "0"], {
  stdio: ["ignore", "pipe", "inherit"],
});
try {
  const url = new URL(String(await once(server.stdout, "data")).match(/http\S+/)[0]);
  // The server compresses each file on its first request; a real host has done so beforehand.
  const release = await (await fetch(`${url}service-worker.js`)).text();
  const { files } = JSON.parse(release.match(/\{.*\}/)[0]);
  for (const path of Object.keys(files)) await (await fetch(url + path)).arrayBuffer();
  const relay = await countingRelay(url);
  for (let i = 0; i < ROUNDS; i++) await round(relay);
} finally {
  server.kill();
}

console.log(`| Median of ${ROUNDS} | Measured |\n|---|--:|`);
for (const [name, [label, unit]] of Object.entries(FIGURES)) {
  const value = quantile(samples[name], 0.5)?.toFixed(unit === "MB" ? 1 : 0);
  if (value) console.log(`| ${label} | ${value} ${unit} |`);
}
