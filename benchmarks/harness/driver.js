/**
 * Usage: node driver.js URL. Opens the harness's page in Chromium and serves `browser.py`: a JSON
 * command on each line of standard input, and its reply on a line of standard output.
 */

import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { chromiumOptions } from "../../buildtools/browsers.js";

const url = process.argv[2];
const send = (reply) => console.log(JSON.stringify(reply));
const browser = await chromium.launch(chromiumOptions);
const page = await browser.newPage();
await page.exposeFunction("printText", (text) => send({ print: text }));
await page.goto(url);

/** The peers get a page of their own: they need `eval`, which the product's policy forbids. */
async function openPeerPage() {
  const peerPage = await browser.newPage();
  peerPage.on("console", (message) => console.error(message.text()));
  await peerPage.context().route(`${url}peers/**`, (route) => {
    const name = route.request().url().slice(`${url}peers/`.length);
    if (!name) return route.fulfill({ contentType: "text/html", body: "" });
    return route.fulfill({ path: fileURLToPath(new URL(name, import.meta.url)) });
  });
  await peerPage.goto(`${url}peers/`);
  return peerPage;
}

/** Runs in the peers' page. */
function askPeer(command) {
  const workers = (globalThis.workers ??= {});
  if (command.fresh) workers[command.peer]?.terminate();
  if (command.fresh || !workers[command.peer]) workers[command.peer] = new Worker("peer-worker.js");
  const worker = workers[command.peer];
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      worker.terminate();
      delete workers[command.peer];
      resolve({ error: `out of time after ${command.seconds} s` });
    }, command.seconds * 1000);
    worker.onmessage = ({ data }) => (clearTimeout(timer), resolve(data));
    worker.postMessage(command);
  });
}

let peerPage;
const commands = {
  python: (script) => page.evaluate((s) => globalThis.harness.python(s), script),
  // One string crosses much faster than Playwright's own encoding of many events.
  request: async (request) => {
    const send = async (text) => JSON.stringify(await globalThis.harness.request(JSON.parse(text)));
    return { value: JSON.parse(await page.evaluate(send, JSON.stringify(request))) };
  },
  peer: async (command) => (peerPage ??= await openPeerPage()).evaluate(askPeer, command),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { command, ...fields } = JSON.parse(line);
  send(
    await commands[command](fields).catch((error) => ({
      error: error.message.split("\n")[0].replace("page.evaluate: Error: ", ""),
    })),
  );
}
await browser.close();
