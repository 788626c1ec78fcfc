/** The real sandbox and kernel client, with no notebook around them, for `driver.js` to call. */

import { KernelClient } from "../../web/kernel/client.js";
import { Sandbox } from "../../web/kernel/sandbox.js";
import entry from "./script_service.py?raw";

/** @type {Promise<Sandbox> | undefined} */
let interpreter;
/** @type {KernelClient | undefined} */
let kernel;

/** @returns {Promise<Sandbox>} */
function startInterpreter() {
  return new Promise((resolve, reject) => {
    const sandbox = new Sandbox({
      entry,
      onReady: () => resolve(sandbox),
      onDeath: (cause) => {
        interpreter = undefined;
        reject(new Error(cause));
      },
    });
  });
}

globalThis.harness = {
  /** Runs Python source in an interpreter that lives on between calls. */
  async python({ seconds, ...script }) {
    const sandbox = await (interpreter ??= startInterpreter());
    const timer = setTimeout(() => {
      interpreter = undefined;
      sandbox.close(`out of time after ${seconds} s`);
    }, seconds * 1000);
    try {
      return JSON.parse(await sandbox.call("run", JSON.stringify(script), globalThis.printText));
    } finally {
      clearTimeout(timer);
    }
  },

  /** Sends a request as the notebook does, and presses Stop once its time is up. */
  async request({ request, seconds, workers }) {
    kernel ??= new KernelClient({ workers });
    const events = [];
    const timer = setTimeout(() => kernel.stop(), seconds * 1000);
    const outcome = await kernel.request(request, (event) => events.push(event));
    clearTimeout(timer);
    if (outcome.state !== "finished") throw new Error(outcome.reason ?? "out of time");
    return events;
  },
};
