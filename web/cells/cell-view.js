/** One cell on the page. Outside scripts rely on its `data-name`, `data-state` and `.output`. */

import { Play } from "lucide";
import { debounce, h } from "../dom.js";
import { draggableProbabilities } from "../editor/dragging.js";
import { Editor } from "../editor/editor.js";
import { prologHelp, pythonHelp } from "../editor/help.js";
import { KINDS, hasFlag, isBulky, isProse } from "../notebook/content.js";
import { renderProse } from "../render/prose.js";
import { iconButton } from "../ui/icons.js";
import { CellRun } from "./cell-run.js";
import { ownPredicates } from "./own-predicates.js";
import { settingsFor } from "./settings.js";

/** @import { Place } from "../kernel/protocol.js" */
/** @import { Cell, Kind } from "../notebook/content.js" */
/** @import { CellList } from "./cell-list.js" */
/** @import { Setting } from "./settings.js" */

const CHECK_DELAY = 500;
const MOST_CHECKED = 200_000;
const PREVIEW_DELAY = 150;

export class CellView {
  #list;
  /** @type {Editor | undefined} Made when it is first needed: a long notebook has hundreds. */
  #editor;
  /** @type {Setting[]} */
  #settings = [];
  /** @type {{kind?: Kind, name?: string, prose?: string}} What is on the page now. */
  #shown = {};
  #heading = h("div", { class: "cell-heading" });
  #source = h("div", { class: "source" });
  #runButton = iconButton(Play, "Run cell", () => this.run(), "run");
  #checkSoon = debounce(() => this.check(), CHECK_DELAY);
  #previewSoon = debounce(() => this.#showProse(), PREVIEW_DELAY);
  #checking = false;

  /** @param {Cell} cell @param {CellList} list */
  constructor(cell, list) {
    this.cell = cell;
    this.#list = list;
    this.element = h("div", { class: "cell", role: "group", tabindex: -1, "data-state": "idle" });
    this.runner = new CellRun(cell, this.element, list);
    const { form, output, progress } = this.runner;
    output.element.addEventListener("dblclick", () => isProse(cell) && this.edit());
    const card = h(
      "div",
      { class: "card" },
      this.#heading,
      this.#source,
      form.element,
      output.element,
      progress.element,
    );
    this.element.append(this.#runButton, card);
    this.update();
  }

  /** Brings the page up to date with the cell. */
  update() {
    const { kind, name, text } = this.cell;
    if (kind !== this.#shown.kind || name !== this.#shown.name) this.#rebuild();
    for (const setting of this.#settings) setting.update();
    this.runner.form.update();
    this.element.classList.toggle("bulky", isBulky(this.cell));
    this.runner.output.setTabled(kind === "query" && hasFlag(this.cell, "tabled"));
    if (this.#editor) this.#editor.setText(text);
    else if (!this.#source.hidden)
      this.#source.replaceChildren(h("pre", { class: "waiting-editor" }, text));
    this.#showProse();
  }

  #rebuild() {
    const { kind, name, text } = this.cell;
    const { label } = KINDS[kind];
    this.#shown = { kind, name };
    Object.assign(this.element.dataset, { kind, name });
    this.element.ariaLabel = `${label} cell ${name}`;
    this.#settings = settingsFor(this.cell, this.#list);
    this.#heading.replaceChildren(
      h("span", { class: "kind" }, label),
      h("span", { class: "name" }, name),
      ...this.#settings.map(({ element }) => element),
      this.runner.status,
    );
    this.runner.reset();
    this.#list.runs.provenance.lose(this.cell);
    this.#editor?.underline([]);
    this.#configureEditor();
    const folded = kind === "data" ? text : kind === "program" && isBulky(this.cell);
    this.#showSource(!isProse(this.cell) && !folded);
  }

  /** @param {boolean} visible */
  #showSource(visible) {
    this.#source.hidden = !visible;
    this.element.classList.toggle("reading", !visible && isProse(this.cell));
  }

  #showProse() {
    const { kind, text } = this.cell;
    if ((kind !== "markdown" && kind !== "html") || text === this.#shown.prose) return;
    this.#shown.prose = text;
    this.runner.output.element.replaceChildren(renderProse(kind, text));
  }

  /** Makes the editor, unless there is one or it would be out of sight. */
  mount() {
    if (this.#editor || this.#source.hidden) return;
    this.#source.replaceChildren();
    this.#editor = new Editor(this.#source, this.cell.text, {
      onChange: (text) => {
        this.#list.notebook.setText(this.cell, text);
        if (isProse(this.cell)) this.#previewSoon();
        else this.#checkSoon();
      },
      onLeave: (direction) => this.#list.step(direction, "editor"),
    });
    this.#configureEditor();
  }

  get #isProlog() {
    return this.cell.kind === "program" || this.cell.kind === "query";
  }

  #configureEditor() {
    const { kind, name } = this.cell;
    const { cell } = this;
    const help = [
      this.#isProlog ? prologHelp(() => ownPredicates(cell, this.#list)) : [],
      kind === "python" ? pythonHelp() : [],
      kind === "program"
        ? draggableProbabilities((settled) => this.#list.runs.follow(cell, settled))
        : [],
    ];
    this.#editor?.configure(kind, `Text of ${KINDS[kind].label} cell ${name}`, help);
  }

  /** Puts the cursor in the editor. @param {Place} [place] */
  edit(place) {
    this.#showSource(true);
    this.mount();
    if (place) this.#editor?.reveal(place);
    else this.#editor?.focus();
  }

  /** @param {Place | null} place @param {Place | null} [end] */
  light(place, end) {
    if (place) this.mount();
    this.#editor?.light(place, end);
  }

  get breakpoints() {
    return (this.#editor?.breakpoints ?? []).map((line) => ({ cell: this.cell.name, line }));
  }

  toggleSource() {
    if (this.#source.hidden) this.edit();
    else this.#showSource(false);
  }

  /** Puts the focus on the cell as a whole, where single keys are commands. */
  focus() {
    this.element.focus({ preventScroll: true });
    if (isProse(this.cell)) this.#read();
  }

  #read() {
    this.#showProse();
    if (this.element.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    this.#showSource(false);
  }

  async run() {
    if (!isProse(this.cell) && this.cell.text.trim()) return this.runner.start();
    if (isProse(this.cell)) this.#read();
    else this.runner.reset();
    this.element.dataset.state = "done";
  }

  /** Underlines what is wrong. A check that waits behind a long run is not joined by more. */
  async check() {
    const { cell } = this;
    if (this.#checking || !this.#editor || !this.#isProlog || !this.element.isConnected) return;
    const { text, kind } = cell;
    this.#checking = true;
    // Reading megabytes at each pause in the typing would keep the engine from anything else.
    const wanted = text.trim() && text.length <= MOST_CHECKED;
    const diagnostics = await (wanted ? this.#list.engine.check(cell) : []);
    this.#checking = false;
    if (text === cell.text && kind === cell.kind) this.#editor.underline(diagnostics);
    else this.#checkSoon();
  }

  destroy() {
    this.#editor?.destroy();
  }
}
