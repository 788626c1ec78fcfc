/**
 * A cell's `.output`. Blocks end in a line break, so that its text reads the same with no styles:
 * outside scripts look there for `E = 0.51`.
 */

import { button, h } from "../dom.js";
import { messageOf } from "../format.js";
import { isPicture, renderPicture } from "../render/picture.js";
import { renderTable } from "../render/table.js";
import { exportedRows, shownRows } from "./answer-rows.js";
import { allowScrolling, cutNotice } from "./long-text.js";
import { renderMessage, renderTraceback } from "./messages.js";
import { panelsIn } from "./panel.js";
import { renderReport, renderReports } from "./reports.js";
import { hasView, renderView, updateViews } from "./views.js";

/** @import { Answer, Binding, Item, Picture, Place, Text } from "../kernel/protocol.js" */
/** @import { Context, Services } from "./views.js" */

/** @param {string} stream @param {string} text */
const textBlock = (stream, text) =>
  h("pre", { class: stream === "error" ? "text stderr" : "text" }, String(text));

export class Output {
  element = h("div", { class: "output" });
  /** Something that the run gave could not be shown. */
  failed = false;
  /** @type {Item[]} */
  #items = [];
  /** @type {Element[]} Pictures that stand in for the next ones until those are drawn. */
  #held = [];
  /** @type {ReturnType<typeof panelsIn>} Those of the last answer, until the next one is shown. */
  #panels = [];
  /** How many rows the table of answers had when it was last drawn. */
  #rowsDrawn = 0;
  /** @type {Promise<unknown>[]} */
  #drawing = [];
  /** @type {{stream: string, block: HTMLElement} | null} The text that later text joins. */
  #open = null;
  #tabled = false;
  /** @type {HTMLElement | null} */
  #footer = null;
  /** @type {Context} */
  #context;

  /** @param {Services} services */
  constructor(services) {
    const render = this.render.bind(this);
    this.#context = Object.assign(Object.create(services), {
      /** A panel's context is derived from this one, and its views get that. @this {Context} @param {Item} item */
      render(item) {
        return render(item, this);
      },
    });
  }

  get items() {
    return this.#items;
  }

  get answers() {
    return this.#items.filter((item) => item.type === "answer");
  }

  clear() {
    this.failed = false;
    this.#items = [];
    this.#drawing = [];
    this.#rowsDrawn = 0;
    this.#open = null;
    this.#footer = null;
    this.element.replaceChildren();
  }

  /** @param {Item[]} items @returns {boolean} Whether the views could show them in place. */
  update(items) {
    if (!updateViews(this.#items, items)) return false;
    this.#items = items;
    this.removeFooter();
    return true;
  }

  /** Keeps a picture that is about to be redrawn from blinking, and an open panel from closing. */
  hold() {
    this.#panels = panelsIn(this.element);
    const pictures = [...this.element.querySelectorAll(".picture:not(.picture *, .panel *)")];
    this.#held = pictures.flatMap((holder) => holder.firstElementChild ?? []);
  }

  /** @param {Item} item */
  append(item) {
    this.#items.push(item);
    if (!this.#tabled || item.type !== "answer") this.#show(item);
  }

  /**
   * Ends a run, once its pictures are drawn.
   * @param {HTMLElement | null} footer
   */
  async finish(footer) {
    this.#footer = footer;
    if (this.#tabled) this.#redraw();
    else if (footer) this.element.append(footer);
    this.#held = [];
    const older = this.#panels.splice(0);
    if (older.length) panelsIn(this.element).forEach((panel, i) => older[i]?.succeed(panel));
    await Promise.all(this.#drawing.splice(0));
  }

  removeFooter() {
    this.#footer?.remove();
    this.#footer = null;
  }

  /** @param {boolean} tabled Whether the answers are rows of one table. */
  setTabled(tabled) {
    if (tabled === this.#tabled) return;
    this.#tabled = tabled;
    this.#redraw();
  }

  #redraw() {
    const scroller = () => this.element.querySelector(":scope > .answers .scroller");
    const { scrollTop = 0, scrollLeft = 0 } = scroller() ?? {};
    const { answers } = this;
    const inTable = this.#tabled && answers.some(({ bindings }) => bindings?.length);
    this.#open = null;
    this.element.replaceChildren();
    for (const item of this.#items) if (!inTable || item.type !== "answer") this.#show(item);
    if (inTable) this.element.append(this.#guarded(() => this.#answerTable(answers)));
    if (this.#footer) this.element.append(this.#footer);
    const box = scroller();
    const fresh = this.#rowsDrawn && box?.querySelector("tbody")?.rows[this.#rowsDrawn];
    this.#rowsDrawn = answers.length;
    if (!box) return;
    // The table stays where it was, unless the first new row would be out of sight.
    const hidden = fresh && fresh.offsetTop + fresh.offsetHeight > scrollTop + box.clientHeight;
    box.scrollTop = hidden ? fresh.offsetTop - box.clientHeight / 3 : scrollTop;
    box.scrollLeft = scrollLeft;
  }

  /** @param {Item} item */
  #show(item) {
    if (item.type === "parameters") return;
    if (item.type === "text") return this.#write(item);
    this.#open = null;
    this.element.append(this.render(item));
  }

  /** Adds to the block of written text, or starts one. A cut holds the text from there on. @param {Text} item */
  #write({ stream, text, cut }) {
    if (this.#open?.stream !== stream) {
      this.#open = { stream, block: textBlock(stream, "") };
      this.element.append(this.#open.block, "\n");
    }
    const { block } = this.#open;
    const piece = block.appendChild(document.createTextNode(String(text)));
    allowScrolling(block);
    if (!cut) return;
    const earlier = this.#items
      .flatMap((item) => (item.type === "text" && !item.cut ? item.text : []))
      .join("");
    this.element.append(cutNotice(cut, (rest) => (piece.data = rest), this.#context, earlier));
    this.#open = null;
  }

  /** Python can send anything as an item, and one bad item must not break the cell. @param {() => HTMLElement} render */
  #guarded(render) {
    try {
      return render();
    } catch (error) {
      return this.#failure(error);
    }
  }

  /** @param {unknown} error */
  #failure(error) {
    this.failed = true;
    return renderMessage(
      { severity: "error", message: `This cannot be shown. ${messageOf(error)}` },
      this.#context,
    );
  }

  /** @param {Item} item @param {Context} context @returns {HTMLElement} */
  render(item, context = this.#context) {
    return this.#guarded(() => {
      if (item.type === "parameters") return h("div", { hidden: true });
      if (hasView(item) || isPicture(item)) return this.#picture(item, context);
      if (item.type === "text") return textBlock(item.stream, item.text);
      if (item.type === "answer") return this.#answer(item);
      if (item.type === "diagnostic") return renderMessage(item, this.#context);
      if (item.type === "traceback") return renderTraceback(item, this.#context);
      return renderReport(item, this.#context);
    });
  }

  /** @param {Item} picture @param {Context} context */
  #picture(picture, context = this.#context) {
    const holder = h("div", { class: "picture" }, this.#held.shift());
    const draw = hasView(picture) ? renderView : renderPicture;
    const drawn = draw(/** @type {Picture} */ (picture), context).then(
      (element) => holder.replaceChildren(element),
      // A drawing of an earlier run may fail after its output was cleared.
      (error) => this.element.contains(holder) && holder.replaceChildren(this.#failure(error)),
    );
    this.#drawing.push(drawn);
    return holder;
  }

  /** @param {Answer} answer */
  #answer({ bindings, residuals, reports }) {
    const lines = [
      ...bindings.map((binding) => this.#binding(binding)),
      ...residuals.map((goal) => h("div", { class: "binding" }, String(goal), "\n")),
    ];
    return h(
      "div",
      { class: "answer" },
      lines.length ? lines : h("div", { class: "binding verdict" }, "true", "\n"),
      renderReports(reports, this.#context),
    );
  }

  /** @param {Binding} binding */
  #binding({ name, text, cut, picture, histogram }) {
    const value = h("span", {}, picture ? "" : String(text));
    const line = h("div", { class: "binding" }, h("var", {}, String(name)), " = ", value);
    allowScrolling(line);
    return h(
      "div",
      {},
      line,
      "\n",
      picture
        ? this.#picture(picture)
        : cut && cutNotice(cut, (whole) => value.replaceChildren(whole), this.#context),
      histogram && this.#onDemand("Show histogram", histogram),
    );
  }

  /** @param {string} label @param {Picture} picture */
  #onDemand(label, picture) {
    const show = () => tools.replaceWith(this.#picture(picture));
    /** @type {HTMLElement} */
    const tools = h("div", { class: "tools" }, button(label, show, "button small"), "\n");
    return tools;
  }

  /** @param {Answer[]} answers */
  #answerTable(answers) {
    const table = { ...shownRows(answers), total: answers.length };
    const element = renderTable({ type: "table", ...table }, this.#context, {
      firstRows: answers.length,
      // A number keeps its interval, its doubts and its buttons in a table too.
      remarks: answers.map(({ reports }) => renderReports(reports, this.#context)),
      exported: () => exportedRows(answers, this.#context.fetchRest),
    });
    element.classList.add("answers");
    return element;
  }
}
