/** Debian's WebKitGTK, Safari's engine, driven over WebDriver on a display of its own. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, readdir, readlink } from "node:fs/promises";
import { createServer } from "node:net";
import { expect } from "@playwright/test";
import { findOnPath } from "../../../buildtools/browsers.js";

export const hasWebKit = Boolean(findOnPath("WebKitWebDriver") && findOnPath("Xvfb"));

export class WebKit {
  #processes = [];
  #address = "";

  async start() {
    const display = this.#spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"]);
    const DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
    const port = await freePort();
    const env = {
      ...process.env,
      DISPLAY,
      NO_AT_BRIDGE: "1",
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    };
    const driver = this.#spawn("WebKitWebDriver", [`--port=${port}`], env);
    await expect.poll(() => listens(driver.pid, port)).toBe(true);
    this.#address = `http://127.0.0.1:${port}/session`;
    const { sessionId } = await this.#send("POST", "", { capabilities: {} });
    this.#address += `/${sessionId}`;
    return this;
  }

  visit(url) {
    return this.#send("POST", "/url", { url });
  }

  evaluate(script, ...args) {
    return this.#send("POST", "/execute/sync", {
      script: `return (${script})(...arguments)`,
      args,
    });
  }

  async close() {
    if (this.#address) await this.#send("DELETE", "").catch(() => {});
    for (const child of this.#processes) child.kill();
  }

  #spawn(command, args, env) {
    const child = spawn(command, args, { env, stdio: ["ignore", "pipe", "ignore"] });
    this.#processes.unshift(child);
    return child;
  }

  async #send(method, path, body) {
    const response = await fetch(this.#address + path, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebDriver: ${value.error}: ${value.message}`);
    return value;
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** The driver says nothing when it is ready, and another process could have taken the port. */
async function listens(pid, port) {
  const folder = `/proc/${pid}/fd`;
  const link = (name) => readlink(`${folder}/${name}`).catch(() => "");
  const sockets = await Promise.all((await readdir(folder)).map(link));
  const rows = (await readFile(`/proc/${pid}/net/tcp`, "utf8")).split("\n");
  return rows.some((row) => {
    const [, local, , , , , , , , inode] = row.trim().split(/\s+/);
    return sockets.includes(`socket:[${inode}]`) && parseInt(local.split(":")[1], 16) === port;
  });
}
