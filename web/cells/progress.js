/** A bar, the estimate so far, and the best result so far of a search. */

import { h } from "../dom.js";
import { count } from "../format.js";

/** @import { Item, Progress } from "../kernel/protocol.js" */

export class ProgressView {
  #bar = h("progress", { "aria-label": "Progress" });
  #text = h("span");
  #best = h("div", { class: "best" });
  #shownBest = "";
  #render;
  element = h("div", { class: "progress", hidden: true }, this.#bar, this.#text, this.#best);

  /** @param {(item: Item) => HTMLElement} render */
  constructor(render) {
    this.#render = render;
  }

  /** @param {Progress} progress */
  show({ label, done, total, unit, summary, best }) {
    if (total && Number.isFinite(done / total)) this.#bar.value = done / total;
    else this.#bar.removeAttribute("value");
    this.#text.textContent = summary ?? `${label}: ${count(Number(done))} ${unit}`;
    if (best && JSON.stringify(best) !== this.#shownBest) {
      this.#shownBest = JSON.stringify(best);
      this.#best.replaceChildren(this.#render(best));
    }
    this.element.hidden = false;
  }

  hide() {
    this.element.hidden = true;
    this.#shownBest = "";
    this.#best.replaceChildren();
  }
}
