/** Runs one cell, and shows how that goes: its state, progress, output, and whether that is stale. */

import { h } from "../dom.js";
import { duration } from "../format.js";
import { firstAnswers } from "../notebook/content.js";
import { MORE_ANSWERS, renderFooter } from "./footer.js";
import { Output } from "./output.js";
import { ParameterForm } from "./parameters.js";
import { ProgressView } from "./progress.js";

/** @import { Item } from "../kernel/protocol.js" */
/** @import { Cell } from "../notebook/content.js" */
/** @import { KeptOutput } from "../notebook/kept.js" */
/** @import { CellList } from "./cell-list.js" */
/** @import { Ending, RunOptions } from "./engine.js" */

/**
 * A run from the moment that it is asked for. A `live` one leaves the old output until it ends.
 * @typedef {{control: AbortController, live: boolean, started: number, estimates: boolean}} Attempt
 */

/** When a value moves on, a run for the old one gets this long to finish. */
const PATIENCE = 400;
/** A query that is not exact follows a dragged probability only if it takes less than this. */
const QUICK_SECONDS = 1;
const EXACT = ["probability", "network"];

const BADGES = {
  stale: ["badge caution", "Stale", "Something that this depends on has changed. Run it again."],
  earlier: ["badge earlier", "Earlier run", "This output was kept from an earlier visit."],
};

export class CellRun {
  status = h("span", { class: "cell-status" });
  stale = false;
  /** The output is from an earlier visit. */
  earlier = false;
  #cell;
  #element;
  #list;
  /** @type {Attempt | null} */
  #waiting = null;
  /** @type {Attempt | null} Until its pictures are drawn. */
  #running = null;
  /** @type {KeptOutput["ending"] | null} Of the output that is shown. */
  #ending = null;
  /** @type {number | undefined} The kernel's life in which the output was made. */
  #life;
  /** Stops the goals of the output's buttons when the output goes. */
  #goals = new AbortController();
  /** The output has lit a range of the notebook. */
  #lights = false;
  /** @type {{text: string, goal: string} | undefined} The goal that clicks have put for the text. */
  #clicked;

  /**
   * @param {Cell} cell
   * @param {HTMLElement} element
   * @param {CellList} list
   */
  constructor(cell, element, list) {
    this.#cell = cell;
    this.#element = element;
    this.#list = list;
    this.form = new ParameterForm(cell, list.notebook, () => this.refresh());
    this.output = new Output({
      get name() {
        return cell.name;
      },
      width: () => this.output.element.clientWidth - 32,
      fetchRest: (id) => list.engine.rest(id, this.#life),
      reveal: (place) => list.reveal(place),
      light: (place, end) => {
        this.#lights = Boolean(place);
        list.light(place, end);
      },
      followWith: (goal) => void (this.#clicked = { text: cell.text, goal }),
      breakpoints: () => list.breakpoints,
      runGoal: (goal) => this.#runGoal(goal),
      addCell(fields) {
        list.select(cell, "cell");
        list.insert(fields, "below", "cell");
      },
    });
    this.progress = new ProgressView((item) => this.output.render(item));
  }

  /** Stops whatever the cell has asked of the engine. What it shows so far stays. */
  cancel() {
    this.#waiting?.control.abort();
    this.#waiting = null;
    this.#goals.abort();
    this.#goals = new AbortController();
    this.#running?.control.abort();
  }

  reset() {
    this.cancel();
    this.#running = null;
    this.#clear();
    this.form.hide();
    this.progress.hide();
    this.#show();
  }

  /** A cell that is running is run again only if it has changed, and then when it has ended. */
  async start() {
    const { engine, runs } = this.#list;
    const underWay = this.#running && !this.#running.control.signal.aborted && !engine.stopping;
    if (this.#waiting || (underWay && !runs.provenance.isStale(this.#cell))) return;
    await this.#fetch({ limit: firstAnswers(this.#cell) }, false);
  }

  /** Runs again for a value that is moving. The run reads that value only when its turn comes. */
  async refresh() {
    if (this.#waiting) return;
    const outdated = this.#running;
    if (outdated) {
      const left = outdated.estimates ? 0 : outdated.started + PATIENCE - performance.now();
      setTimeout(() => this.#waiting && outdated.control.abort(), left);
    }
    const limit = Math.max(firstAnswers(this.#cell), this.output.answers.length);
    const { text, goal } = this.#clicked ?? {};
    const instead = text === this.#cell.text && this.form.element.hidden && { goal };
    await this.#fetch({ limit, ...instead }, true);
  }

  /** Whether the output should follow a probability while that is dragged. */
  get follows() {
    const { items, answers } = this.output;
    const types = [...items, ...answers.flatMap(({ reports }) => reports)].map(({ type }) => type);
    if (!this.#ending || !items.length || types.includes("estimate")) return false;
    const exact =
      this.#cell.kind === "program" ||
      types.some((type) => EXACT.includes(type)) ||
      items.some((item) => item.type === "table" && item.exact);
    return (
      this.#ending.status !== "stopped" && (exact || Number(this.#ending.seconds) < QUICK_SECONDS)
    );
  }

  /** @returns {KeptOutput | null} */
  get kept() {
    const run = this.#list.runs.provenance.runOf(this.#cell);
    // While a live run is under way, the output is not yet that run's.
    if (!run || !this.#ending || this.#running?.live) return null;
    return { items: this.output.items, ending: this.#ending, run };
  }

  /** Shows the output of an earlier visit, unless the cell has run in this one. @param {KeptOutput} kept */
  restore({ items, ending, run }) {
    if (this.#list.runs.provenance.runOf(this.#cell)) return;
    this.#list.runs.provenance.restore(this.#cell, run);
    this.earlier = true;
    for (const item of items) this.#take(item);
    this.#finish(ending);
    this.#show();
  }

  /** Marks the output if anything that it was made from has changed. @param {Map<Cell, boolean>} [known] */
  checkStale(known) {
    if (this.#running?.live && this.#ending) return;
    const made = this.#ending || this.#running;
    const stale = Boolean(made) && this.#list.runs.provenance.isStale(this.#cell, known);
    if (stale === this.stale) return;
    this.stale = stale;
    this.#show();
  }

  #clear() {
    this.#goals.abort();
    this.#goals = new AbortController();
    if (this.#lights) this.#list.light(null);
    this.#lights = false;
    this.#ending = null;
    this.stale = this.earlier = false;
    this.#life = undefined;
    this.output.clear();
  }

  #show() {
    const [running, ending] = [this.#running, this.#ending];
    const busy = running || this.#waiting;
    const failed = ending?.status === "error" || this.output.failed;
    const state = busy ? "running" : !ending || this.earlier ? "idle" : failed ? "error" : "done";
    this.#element.dataset.state = state;
    this.#element.toggleAttribute("data-waiting", Boolean(busy && !running));
    this.#element.toggleAttribute("data-stale", this.stale);
    // A program is loaded afresh by each query, so only what it shows can be out of date.
    const shows = this.#cell.kind !== "program" || this.output.items.length > 0;
    const badge = shows && !busy && (this.stale ? BADGES.stale : this.earlier && BADGES.earlier);
    this.status.replaceChildren(
      badge ? h("span", { class: badge[0], title: badge[2] }, badge[1]) : this.#timing(),
    );
  }

  #timing() {
    if (this.#running) {
      const seconds = Math.round((performance.now() - this.#running.started) / 1000);
      return seconds ? `Running, ${seconds} s` : "Running";
    }
    if (this.#waiting) return "Waiting";
    return this.#ending && !this.earlier ? duration(Number(this.#ending.seconds)) : "";
  }

  /** @param {Item} item */
  #take(item) {
    this.output.append(item);
    if (item.type === "parameters") this.form.show(this.output.items, false);
  }

  /** @param {RunOptions} options @param {boolean} live */
  async #fetch(options, live) {
    const { engine } = this.#list;
    const { provenance } = this.#list.runs;
    /** @type {Attempt} */
    const attempt = { control: new AbortController(), live, started: 0, estimates: false };
    const { signal } = attempt.control;
    const isShown = () => this.#running === attempt;
    /** @type {Item[]} */
    const held = [];
    /** @type {ReturnType<typeof provenance.begin> | undefined} */
    let record;
    /** @type {Promise<unknown> | undefined} */
    let drawn;
    let clock = 0;
    this.#waiting = attempt;
    this.#show();
    await engine.run(this.#cell, options, {
      signal,
      onStart: () => {
        this.#waiting = null;
        this.#running = Object.assign(attempt, { started: performance.now() });
        if (live) this.stale = provenance.isStale(this.#cell);
        if (options.skip) this.output.removeFooter();
        else record = provenance.begin(this.#cell);
        if (!options.skip && !live) this.#clearInPlace();
        if (!options.goal) this.#clicked = undefined;
        if (!live) this.#life ??= engine.life;
        clock = window.setInterval(() => this.#show(), 1000);
        this.#show();
      },
      onItem: (item) => {
        if (live) held.push(item);
        else if (isShown()) this.#take(item);
      },
      onProgress: (progress) => {
        if (!isShown() || signal.aborted) return;
        this.progress.show(progress);
        attempt.estimates ||= Boolean(progress.estimate);
        if (attempt.estimates && this.#waiting?.live) attempt.control.abort();
      },
      onEnd: (ending) => {
        clearInterval(clock);
        record?.(ending);
        if (this.#waiting === attempt) this.#waiting = null;
        if (!isShown()) return;
        const overtaken = signal.aborted && this.#waiting?.live;
        if (!overtaken) this.progress.hide();
        if (live && (overtaken || ending.status === "dropped")) return provenance.lose(this.#cell);
        if (live) this.#replaceItems(held);
        attempt.live = false;
        drawn = this.#end(ending, options);
      },
    });
    await drawn;
    if (isShown()) {
      this.#running = null;
      this.output.element.style.minHeight = "";
    }
    if (!this.#running && !this.#waiting) this.progress.hide();
    this.#show();
    if (attempt.started) this.#list.runs.afterRun(this.#cell, live);
  }

  /** Holding the height keeps the page from jumping while the output is away. */
  #clearInPlace() {
    const { element } = this.output;
    const height = this.#ending ? element.offsetHeight : 0;
    this.#clear();
    element.style.minHeight = height ? `${height}px` : "";
  }

  /** @param {Item[]} items */
  #replaceItems(items) {
    if (!this.output.update(items)) {
      this.output.hold();
      this.#clearInPlace();
      for (const item of items) this.#take(item);
    }
    this.stale = this.earlier = false;
    this.#life = this.#list.engine.life;
  }

  /** @param {Ending} ending @param {RunOptions} options */
  async #end({ status, more, seconds }, { skip }) {
    if (status === "dropped" && !skip) return;
    const cutShort = status === "stopped" || status === "dropped";
    const { items, answers } = this.output;
    if (!cutShort) this.form.show(items, true);
    // Answers that Stop kept from being fetched can still be asked for.
    if (cutShort) await this.#finish({ status: "stopped", more: answers.length > 0, seconds });
    else await this.#finish({ status, more, seconds });
  }

  /** @param {KeptOutput["ending"]} ending */
  #finish(ending) {
    this.#ending = ending;
    const answers = this.#cell.kind === "query" ? this.output.answers.length : null;
    return this.output.finish(renderFooter(ending, answers, (limit) => this.#more(limit)));
  }

  /** @param {number} limit */
  async #more(limit) {
    if (this.#waiting || this.#running) return;
    const skip = this.output.answers.length;
    this.#element.focus({ preventScroll: true });
    this.checkStale();
    // Answers from before a change and after it do not belong in one list.
    const afresh = this.stale || this.earlier;
    await this.#fetch(afresh ? { limit: skip + limit } : { limit, skip }, false);
    if (document.activeElement !== this.#element) return;
    const again = this.output.element.querySelectorAll(".more button")[MORE_ANSWERS.indexOf(limit)];
    if (again instanceof HTMLElement) again.focus();
  }

  /** Runs a button's goal in this cell's scope. @param {string} goal */
  async #runGoal(goal) {
    /** @type {Item[]} */
    const items = [];
    this.checkStale();
    if (this.stale)
      return { items, note: "This answer is stale. Run the cell again first.", isOutdated: true };
    const { status } = await this.#list.engine.run(
      this.#cell,
      { goal },
      {
        signal: this.#goals.signal,
        onItem: (item) => items.push(item),
        onProgress: (progress) => this.progress.show(progress),
        onEnd: () => this.#running || this.progress.hide(),
      },
    );
    const stopped = status === "stopped" || status === "dropped";
    const note = stopped ? "Stopped." : status === "false" ? "There is no answer." : "";
    return { items, note, isOutdated: stopped };
  }
}
