/** The page as a user meets it, and the two fixtures that the page's tests share. */

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

export { expect };

const escape = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const fenced = (language, text) => escape(`\`\`\`${language}\n${text}\n\`\`\``);
const cell = (kind, attributes, body) =>
  `<div class="nb-cell ${kind}" ${attributes}>\n${body}\n</div>`;

// Cells get their usual names in order: p1, q1, q2, md1, htm1, py1, data1.
export const program = (text, attributes = 'data-background="true"') =>
  cell("program", attributes, escape(text));
export const query = (text, attributes = "") => cell("query", attributes, escape(text));
export const markdown = (text) => cell("markdown", "", escape(text));
export const html = (markup) => cell("html", "", markup);
export const python = (text) => cell("markdown", 'data-kind="python"', fenced("python", text));
export const data = (predicate, text) =>
  cell("markdown", `data-kind="data" data-predicate="${predicate}"`, fenced("csv", text));
export const swinb = (...cells) =>
  `<div class="notebook" data-seed="1">\n${cells.join("\n")}\n</div>\n`;

export class App {
  constructor(page) {
    this.page = page;
  }

  async visit(address = "./") {
    await this.page.goto(address);
    await this.page.locator(".cell").first().waitFor();
    return this;
  }

  /** Another tab of the same browser. */
  async newTab(address) {
    return new App(await this.page.context().newPage()).visit(address);
  }

  async choose(name, content) {
    const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
    await this.page.locator("input[type=file]").first().setInputFiles(file);
  }

  async openFile(name, content) {
    const before = await this.page.locator("main > .notebook").elementHandle();
    await this.choose(name, content);
    await before.waitForElementState("hidden");
  }

  open(...cells) {
    return this.openFile("test.swinb", swinb(...cells));
  }

  async openAndRun(...cells) {
    await this.open(...cells);
    await this.runAll();
  }

  async runAll() {
    await this.button("Run all").click();
    await expect(
      this.page.locator('.cell:not([data-state="done"], [data-state="error"])'),
    ).toHaveCount(0, { timeout: 90_000 });
  }

  async run(name) {
    await this.cell(name).getByRole("button", { name: "Run cell" }).click();
  }

  button = (name) => this.page.getByRole("button", { name, exact: true });
  cell = (name) => this.page.locator(`[data-name="${name}"]`);
  output = (name) => this.cell(name).locator(".output");
  editor = (name) => this.cell(name).locator(".cm-content");
  alert = () => this.page.getByRole("alert");
  library = () => this.page.getByRole("navigation");
  names = () =>
    this.page.locator("[data-name]").evaluateAll((cells) => cells.map((cell) => cell.dataset.name));

  /** The number bound to a variable, read as an outside script would. */
  async number(name, variable) {
    const text = await this.output(name).textContent();
    expect(text).toContain(`${variable} = `);
    return Number(text.match(new RegExp(`\\b${variable} = (\\S+)`))[1]);
  }

  async type(name, text) {
    await this.editor(name).click();
    await this.page.keyboard.press("Control+End");
    await this.page.keyboard.type(text);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async menu(item) {
    await this.button("Menu").click();
    await this.page.getByRole("menu").getByText(item).click();
  }

  /** Chooses from the menu of one of the user's notebooks. */
  async inLibrary(title, item) {
    const has = this.page.getByText(title, { exact: true });
    await this.library().getByRole("listitem").filter({ has }).getByRole("button").click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  titles = () => this.library().locator('a[href^="#notebook="] > span');

  async idle() {
    await expect(this.page.locator('[data-state="running"]')).toHaveCount(0, { timeout: 90_000 });
  }

  /** The point in the middle of a word of a cell's text. */
  middleOf(name, word) {
    return this.editor(name).evaluate((editor, word) => {
      const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
      while (!walker.nextNode().data.includes(word));
      const [range, start] = [new Range(), walker.currentNode.data.indexOf(word)];
      range.setStart(walker.currentNode, start);
      range.setEnd(walker.currentNode, start + word.length);
      const { x, y, width, height } = range.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }, word);
  }

  async expectAccessible() {
    const axe = new AxeBuilder({ page: this.page }).setLegacyMode().options({ iframes: false });
    const { violations } = await axe.analyze();
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    expect(serious.map(({ id, nodes }) => [id, nodes.map((node) => node.html)])).toEqual([]);
  }

  async saved() {
    await expect(this.page.getByText("Saved in this browser", { exact: true })).toBeVisible();
  }

  /** The bytes of the file that `action` makes the browser download. */
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return readFile(await download.path());
  }

  async downloadText(action) {
    return String(await this.download(action));
  }

  async shareLink() {
    await this.button("Share").click();
    await expect(this.page.getByText("Link copied")).toBeVisible();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

/** Runs in the page: every write fails until `window.restoreStorage()`. */
export function fillStorage() {
  const { put } = IDBObjectStore.prototype;
  window.restoreStorage = () => (IDBObjectStore.prototype.put = put);
  IDBObjectStore.prototype.put = () => {
    throw new DOMException("No room", "QuotaExceededError");
  };
}

const CONTEXT = { serviceWorkers: "block", permissions: ["clipboard-read", "clipboard-write"] };

/** Keeps the engine loading for ever: it takes seconds to start, and editing must not need it. */
export const holdEngine = (context) => context.route("**/runtime/**", () => {});

/** A page in a browser that has never seen the site. An uncaught error there fails the test. */
async function newApp(browser, { engine, ...options }) {
  const baseURL = process.env.HORNBOOK_URL;
  const context = await browser.newContext({ ...CONTEXT, baseURL, ...options });
  if (!engine) await holdEngine(context);
  const app = new App(await context.newPage());
  app.errors = [];
  context.on("weberror", (error) => app.errors.push(error.error().stack));
  return app;
}

export const test = base.extend({
  /** Makes pages in fresh browsers, not yet at any address. */
  freshApp: async ({ browser }, use) => {
    const apps = [];
    await use(async (options = {}) => apps[apps.push(await newApp(browser, options)) - 1]);
    for (const { page } of apps) await page.context().close();
    expect(apps.flatMap(({ errors }) => errors)).toEqual([]);
  },

  /** A first visit, with no engine. */
  app: async ({ freshApp }, use) => use(await (await freshApp()).visit()),

  /** Another host, on loopback. It serves what is put in `files`, and lists its `visits`. */
  // eslint-disable-next-line no-empty-pattern
  host: async ({}, use) => {
    const host = { files: {}, visits: [] };
    const server = createServer(({ url }, response) => {
      host.visits.push(url);
      response.writeHead(url in host.files ? 200 : 404, { "access-control-allow-origin": "*" });
      response.end(host.files[url]);
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    host.name = `127.0.0.1:${server.address().port}`;
    await use(host);
    server.closeAllConnections();
    server.close();
  },

  sharedApp: [
    async ({ browser }, use) => {
      const app = await newApp(browser, { engine: true });
      await use(await app.visit());
      await app.page.context().close();
    },
    { scope: "worker" },
  ],

  /** A page with a running engine, which tests take turns to open their notebooks in. */
  live: async ({ sharedApp }, use) => {
    await use(sharedApp);
    expect(sharedApp.errors.splice(0)).toEqual([]);
  },
});
