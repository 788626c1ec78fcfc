/** What one of an answer's buttons opens. It stays open, and follows, while a value moves. */

import { button, h } from "../dom.js";
import { updateViews } from "./views.js";

/** @import { Action, Item } from "../kernel/protocol.js" */
/** @import { Context } from "./views.js" */

/** @typedef {(items: Item[], context: Context) => (Node | string)[]} Render */

/** A goal that took longer would hold up the answer that it belongs to. */
const QUICK = 1000;

/** @type {WeakMap<Element, Panel>} */
const panels = new WeakMap();

/** @param {Element} output */
export const panelsIn = (output) =>
  [...output.querySelectorAll(".panel:not(.panel *)")].flatMap((each) => panels.get(each) ?? []);

export class Panel {
  element = h("div", { class: "panel", hidden: true });
  #action;
  #render;
  #context;
  /** @type {string | undefined} The goal that clicks in the panel have put for the action's. */
  #clicked;
  /** @type {Item[]} */
  #items = [];
  #asked = 0;
  #isQuick = false;

  /** @param {Action} action @param {Render} render @param {Context} context */
  constructor(action, render, context) {
    this.#action = action;
    this.#render = render;
    const followWith = (/** @type {string} */ goal) => void (this.#clicked = goal);
    this.#context = /** @type {Context} */ (Object.assign(Object.create(context), { followWith }));
    this.toggle = button(action.label, () => this.#flip(), "button small");
    this.toggle.ariaExpanded = "false";
    panels.set(this.element, this);
  }

  /** If it is open, takes the place of a newer answer's panel, and catches up. @param {Panel} newer */
  succeed(newer) {
    if (this.element.hidden || !this.#isQuick || newer.#action.kind !== this.#action.kind) return;
    if (newer.#action.goal !== this.#action.goal) this.#clicked = undefined;
    [this.#action, this.#render] = [newer.#action, newer.#render];
    newer.toggle.replaceWith(this.toggle);
    newer.element.replaceWith(this.element);
    this.#ask(true);
  }

  #flip() {
    const isOpen = Boolean(this.element.hidden);
    this.element.hidden = !isOpen;
    this.toggle.ariaExpanded = String(isOpen);
    this.element.replaceChildren(isOpen ? h("div", { class: "quiet" }, "Working…") : "");
    [this.#items, this.#clicked, this.#isQuick] = [[], undefined, false];
    this.#asked += 1;
    if (isOpen) this.#ask(false);
  }

  /** @param {boolean} follows */
  async #ask(follows) {
    const [asked, started] = [++this.#asked, performance.now()];
    this.element.ariaBusy = String(follows);
    const { items, note, isOutdated } = await this.#context.runGoal(
      this.#clicked ?? this.#action.goal,
    );
    // While the value is still moving, a newer answer is on its way.
    if (asked !== this.#asked || (follows && isOutdated)) return;
    this.element.ariaBusy = "false";
    this.#isQuick = performance.now() - started < QUICK;
    if (!updateViews(this.#items, items)) {
      const remark = note ? h("span", { class: "quiet" }, note) : "";
      this.element.replaceChildren(h("div", {}, ...this.#render(items, this.#context), remark));
    }
    this.#items = items;
  }
}
