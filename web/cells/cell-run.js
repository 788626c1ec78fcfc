/** Runs one cell, and shows how that goes: its state, progress, output, and whether that is stale. */

import { button, h } from "../dom.js";
import { count, duration, plural } from "../format.js";
import { hasFlag } from "../notebook/content.js";
import { Output } from "./output.js";
import { ProgressView } from "./reports.js";

/** @import { Item } from "../kernel/protocol.js" */
/** @import { Cell } from "../notebook/content.js" */
/** @import { CellList } from "./cell-list.js" */
/** @import { Ending, RunOptions } from "./engine.js" */

const MORE_ANSWERS = [1, 10, 100, 1000];
const TABLE_CHUNK = 10;

export class CellRun {
  progress = new ProgressView();
  status = h("span", { class: "cell-status" });
  runs = { times: 0, text: "" };
  stale = false;
  #cell;
  #element;
  #list;
  /** @type {(string | number)[] | null} What the output was made from. */
  #inputs = null;
  #timing = "";
  /** Goes up when the output is thrown away, so that a run still under way stops writing to it. */
  #generation = 0;
  #waiting = false;

  /**
   * @param {Cell} cell
   * @param {HTMLElement} element
   * @param {CellList} list
   */
  constructor(cell, element, list) {
    this.#cell = cell;
    this.#element = element;
    this.#list = list;
    this.output = new Output({
      get name() {
        return cell.name;
      },
      width: () => this.output.element.clientWidth - 32,
      fetchRest: (id) => list.engine.rest(id),
      reveal: (place) => list.reveal(place),
      runGoal: (goal) => this.#runGoal(goal),
      addCell(fields) {
        list.select(cell, "cell");
        list.insert(fields, "below", "cell");
      },
    });
  }

  reset() {
    this.#generation += 1;
    this.#inputs = null;
    this.#waiting = false;
    this.output.clear();
    this.progress.hide();
    this.#setState("idle", "");
    this.checkStale();
  }

  async start() {
    if (this.#waiting) return;
    // Holding the height keeps the page from jumping while the output is away.
    const height = this.#inputs ? this.output.element.offsetHeight : 0;
    this.reset();
    this.output.element.style.minHeight = height ? `${height}px` : "";
    const chunk = Math.floor(Number(this.#cell.attributes["data-chunk"]));
    const usual = hasFlag(this.#cell, "tabled") ? TABLE_CHUNK : 1;
    await this.#fetch({ limit: chunk >= 1 && chunk < Infinity ? chunk : usual });
  }

  /** Marks the output if anything that it was made from has changed since. */
  checkStale() {
    const inputs = this.#inputs;
    const now = inputs && this.#list.inputsOf(this.#cell);
    const stale = Boolean(
      now && (now.length !== inputs.length || now.some((value, index) => value !== inputs[index])),
    );
    if (stale === this.stale) return;
    this.stale = stale;
    this.#element.toggleAttribute("data-stale", stale);
    this.#showStatus();
  }

  /** Python's variables and facts are gone. */
  forgetPython() {
    if (this.#cell.kind !== "python" || !this.#inputs) return;
    this.runs = { times: this.runs.times + 1, text: "" };
    this.#inputs = [];
  }

  /** @param {"idle" | "running" | "done" | "error"} state @param {string} timing */
  #setState(state, timing) {
    this.#element.dataset.state = state;
    this.#element.toggleAttribute("data-waiting", this.#waiting);
    this.#timing = timing;
    this.#showStatus();
  }

  #showStatus() {
    const title = "Something that this depends on has changed. Run it again.";
    // A program is loaded afresh by each query, so only what it shows can be out of date.
    const shown =
      this.stale && (this.#cell.kind !== "program" || this.output.element.hasChildNodes());
    this.status.replaceChildren(
      shown ? h("span", { class: "badge caution", title }, "Stale") : this.#timing,
    );
  }

  /** @param {RunOptions} options */
  async #fetch(options) {
    const generation = this.#generation;
    /** @template T @param {(value: T) => void} listener @returns {(value?: any) => void} */
    const whileCurrent = (listener) => (value) =>
      generation === this.#generation && listener(value);
    this.#waiting = true;
    this.#setState("running", "Waiting");
    let clock = 0;
    const ending = await this.#list.engine.run(this.#cell, options, {
      onStart: whileCurrent(() => {
        this.#waiting = false;
        this.runs = { times: this.runs.times + 1, text: this.#cell.text };
        this.#inputs ??= this.#list.inputsOf(this.#cell);
        this.#setState("running", "Running");
        const started = performance.now();
        const tick = () =>
          this.#setState(
            "running",
            `Running, ${Math.round((performance.now() - started) / 1000)} s`,
          );
        clock = window.setInterval(whileCurrent(tick), 1000);
      }),
      onItem: whileCurrent((/** @type {Item} */ item) => this.output.append(item)),
      onProgress: whileCurrent((progress) => this.progress.show(progress)),
    });
    clearInterval(clock);
    if (generation !== this.#generation) return;
    this.#waiting = false;
    this.progress.hide();
    const dropped = ending.status === "dropped";
    // More answers that Stop kept from being fetched can still be asked for.
    const footer = this.#footer(dropped ? { ...ending, more: true } : ending);
    if (dropped && !options.skip) this.reset();
    else await this.output.finish(footer);
    if (generation === this.#generation) this.#conclude(ending);
    this.output.element.style.minHeight = "";
  }

  /** @param {Ending} ending */
  #conclude({ status, seconds }) {
    const failed = status === "error" || this.output.failed;
    const timing = status === "dropped" ? "" : duration(Number(seconds));
    this.#setState(failed ? "error" : "done", timing);
    this.#list.afterRun(this.#cell, failed);
  }

  /** @param {Ending} ending */
  #footer({ status, more }) {
    const shown = this.output.answers.length;
    if (status === "stopped") return h("div", { class: "note" }, "Stopped.\n");
    if (this.#cell.kind !== "query") return null;
    if (status === "false") {
      return shown
        ? h("div", { class: "note" }, "No more answers.\n")
        : h("div", { class: "binding verdict false" }, "false", "\n");
    }
    if (!more) return null;
    const buttons = MORE_ANSWERS.map((limit) => {
      const next = button(
        limit === 1 ? "Next answer" : count(limit),
        () => this.#more(limit),
        "button small",
      );
      if (limit > 1) next.ariaLabel = `Next ${plural(limit, "answer")}`;
      return next;
    });
    return h(
      "div",
      { class: "tools more" },
      buttons.flatMap((each) => [each, " "]),
    );
  }

  /** @param {number} limit */
  async #more(limit) {
    const skip = this.output.answers.length;
    this.#element.focus({ preventScroll: true });
    this.checkStale();
    // Answers from before a change and after it do not belong in one list.
    if (this.stale) {
      this.reset();
      await this.#fetch({ limit: skip + limit });
    } else {
      this.output.removeFooter();
      await this.#fetch({ limit, skip });
    }
    if (document.activeElement !== this.#element) return;
    const again = this.output.element.querySelectorAll(".more button")[MORE_ANSWERS.indexOf(limit)];
    if (again instanceof HTMLElement) again.focus();
  }

  /** Runs a button's goal in this cell's scope. @param {string} goal */
  async #runGoal(goal) {
    /** @type {Item[]} */
    const items = [];
    this.checkStale();
    if (this.stale) return { items, note: "This answer is stale. Run the cell again first." };
    const { status } = await this.#list.engine.run(
      this.#cell,
      { goal },
      {
        onStart: () => {},
        onItem: (item) => items.push(item),
        onProgress: (progress) => this.progress.show(progress),
      },
    );
    this.progress.hide();
    const stopped = status === "stopped" || status === "dropped";
    return { items, note: stopped ? "Stopped." : status === "false" ? "There is no answer." : "" };
  }
}
