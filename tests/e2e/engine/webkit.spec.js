import { expect, test } from "@playwright/test";
import { program, python, query, swinb } from "../page/page.js";
import { ALL_BLOCKED, LOOK_FOR_THE_PAGE, escapes, inNewWorker } from "./escapes.js";
import { Host } from "./hosts.js";
import { WebKit, hasWebKit } from "./webkit.js";

const notebook = (leak) =>
  swinb(
    program("heads : 0.25."),
    query("prob(heads, P), mc_sample(heads, 1000, _)."),
    query("numlist(1, 300000, _L), length(_L, N)."),
    query('X = dot("digraph { first -> second }").'),
    python(LOOK_FOR_THE_PAGE),
    python(
      `${inNewWorker(escapes(leak))}\nheard = []\nresult.then(lambda e: heard.append(e.data))`,
    ),
    python(`try:
    request = js.XMLHttpRequest.new(); request.open("GET", "${leak}", False); request.send()
except Exception:
    print("refused")`),
    python("print('started', flush=True)\nwhile True: pass"),
    python("print(*heard)"),
  );

function openFile(text) {
  const input = document.querySelector("input[type=file]");
  const chosen = new DataTransfer();
  chosen.items.add(new File([text], "smoke.swinb"));
  input.files = chosen.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

function press(name, within = "") {
  const named = (button) => (button.ariaLabel ?? button.textContent.trim()) === name;
  [...document.querySelectorAll(`${within} button`)].find(named).click();
}

test("in WebKit, a notebook runs, draws and stops, and Python stays in its sandbox", async ({
  baseURL,
}) => {
  test.skip(!hasWebKit, "WebKitWebDriver or Xvfb is not on PATH");
  const [browser, host] = [new WebKit(), await new Host().start()];
  const textOf = (selector) =>
    browser.evaluate((s) => document.querySelector(s)?.textContent ?? null, selector);
  const appears = (selector) => expect.poll(() => textOf(selector)).not.toBeNull();
  const output = (name) => expect.poll(() => textOf(`[data-name=${name}] .output`));
  // WebKit cannot await in a cell, so a later run of another cell reads a promise's result.
  const runUntil = (name, text) =>
    expect(async () => {
      await browser.evaluate(press, "Run cell", `[data-name=${name}]`);
      await appears(`[data-name=${name}]:is([data-state=done], [data-state=error])`);
      expect(await textOf(`[data-name=${name}] .output`)).toContain(text);
    }).toPass({ timeout: 10_000 });
  try {
    await browser.start();
    await browser.visit(`${baseURL}#new`);
    await appears(".cm-content");
    await browser.evaluate(() => caches.open("kept").then(() => true));
    await browser.evaluate(openFile, notebook(`${host.url}leak`));
    await appears("html[data-kernel=ready] [data-name=py5]");
    await browser.evaluate(press, "Run all");
    await output("q1").toContain("P = 0.25");
    await output("q2").toContain("N = 300000");
    await appears("[data-name=q3] .output svg text");
    await output("py1").toContain("null []");
    await output("py3").toContain("refused");
    await output("py4").toContain("started");
    await browser.evaluate(press, "Stop");
    await output("py4").toContain("Stopped");
    await runUntil("py5", ALL_BLOCKED);
    expect(host.requests).toEqual([]);
    expect(await browser.evaluate(() => caches.has("planted"))).toBe(false);

    const look = `heard = []\nimport js
js.caches.has("planted").then(heard.append, lambda _: heard.append(False))`;
    await browser.evaluate(openFile, swinb(python(look), python("print(heard)")));
    await appears("html[data-kernel=ready] .notebook:not(:has([data-name=py5])) [data-name=py2]");
    await browser.evaluate(press, "Run all");
    await appears("[data-name=py2][data-state=done]");
    await runUntil("py2", "[False]");
  } finally {
    await browser.close();
    host.close();
  }
});
