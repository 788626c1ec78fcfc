/** The bar at the top. Outside scripts rely on its file input, and on the names "Run all" and "Stop". */

import { CircleHelp, Dices, Ellipsis, FolderOpen, Link, Play, Square } from "lucide";
import { h } from "../dom.js";
import { MAX_SEED, freshSeed } from "../notebook/content.js";
import { titleOf } from "../notebook/title.js";
import { showBin } from "./bin.js";
import { askText } from "./dialogs.js";
import { saveAsProlog, saveAsReport, saveAsSwinb } from "./exports.js";
import { showHelp } from "./help.js";
import { icon, iconButton } from "./icons.js";
import { showMenu } from "./menu.js";
import { share } from "./share.js";
import { keyLabel, showShortcuts } from "./shortcuts.js";
import { themeItems } from "./theme.js";

/** @import { Session } from "../session.js" */
/** @import { Workspace } from "../workspace.js" */

const ENGINE_STATES = {
  loading: "Starting…",
  ready: "Ready",
  busy: "Running",
  restarting: "Restarting…",
  failed: "No engine",
};

export class Header {
  #workspace;
  #title = h("input", {
    class: "title",
    "aria-label": "Notebook title",
    maxlength: 200,
    autocomplete: "off",
  });
  #saved = h("span", { class: "saved" });
  #engine = h("span", { class: "engine" });
  #seed = h("input", { type: "number", min: 0, max: MAX_SEED, required: true });

  /** @param {HTMLElement} element @param {Workspace} workspace @param {HTMLElement} sidebarButton */
  constructor(element, workspace, sidebarButton) {
    this.#workspace = workspace;
    const shareButton = this.#button(Link, "Share", ({ notebook }) =>
      share(shareButton, notebook.content()),
    );
    const menu = iconButton(Ellipsis, "Menu", () =>
      workspace.with((session) => showMenu(menu, this.#menuItems(session))),
    );
    menu.ariaHasPopup = "menu";
    const reseed = iconButton(Dices, "New seed", () =>
      workspace.with(({ notebook }) => notebook.setDetails({ seed: freshSeed() })),
    );

    element.prepend(sidebarButton);
    element.append(
      h("div", { class: "identity" }, this.#title, this.#saved),
      h(
        "div",
        { class: "seed", title: "The same seed gives the same digits" },
        h("label", {}, "Seed", this.#seed),
        reseed,
      ),
      this.#engine,
      this.#button(Play, "Run all", ({ list }) => list.runs.all(), "primary"),
      this.#button(Square, "Stop", ({ list }) => list.engine.stop(), "stop"),
      shareButton,
      this.#openButton(),
      iconButton(CircleHelp, "Manual", () => showHelp(), "manual-button"),
      menu,
    );

    this.#title.addEventListener("input", () =>
      workspace.with(({ notebook }) => notebook.setDetails({ title: this.#title.value.trim() })),
    );
    this.#title.addEventListener("keydown", ({ key }) => key === "Enter" && this.#title.blur());
    this.#seed.addEventListener("change", () =>
      workspace.with(
        ({ notebook }) =>
          this.#seed.reportValidity() && notebook.setDetails({ seed: this.#seed.valueAsNumber }),
      ),
    );
    for (const input of [this.#title, this.#seed])
      input.addEventListener("blur", () => workspace.with((session) => this.show(session)));
  }

  /** @param {Session} session */
  show({ notebook, saveStatus }) {
    const title = titleOf(notebook);
    this.#fill(this.#title, title, notebook.title);
    this.#fill(this.#seed, String(notebook.seed), String(notebook.seed));
    if (this.#saved.textContent !== saveStatus) this.#saved.textContent = saveStatus;
    const pageTitle = `${title} · Hornbook`;
    if (document.title !== pageTitle) document.title = pageTitle;
  }

  /**
   * A field that is being typed in is left alone, unless its value was changed elsewhere.
   * @param {HTMLInputElement} field
   * @param {string} shown
   * @param {string} stored
   */
  #fill(field, shown, stored) {
    const changedElsewhere = shown !== field.defaultValue && stored !== field.value.trim();
    if (document.activeElement !== field || changedElsewhere) field.value = shown;
    field.defaultValue = shown;
  }

  /** @param {keyof typeof ENGINE_STATES} state */
  showEngine(state) {
    this.#engine.textContent = ENGINE_STATES[state];
    document.documentElement.dataset.kernel = state;
  }

  /**
   * @param {import("lucide").IconNode} shape
   * @param {string} label
   * @param {(session: Session) => unknown} action
   */
  #button(shape, label, action, className = "") {
    const onclick = () => this.#workspace.with(action);
    return h(
      "button",
      { type: "button", class: `button ${className}`, title: label, onclick },
      icon(shape),
      h("span", { class: "label" }, label),
    );
  }

  #openButton() {
    const onchange = () => {
      this.#workspace.openFiles([...(input.files ?? [])]);
      input.value = "";
    };
    const input = h("input", {
      type: "file",
      multiple: true,
      "aria-label": "Open",
      title: "Open a notebook, a program or data",
      onchange,
    });
    return h(
      "label",
      { class: "button open" },
      icon(FolderOpen),
      h("span", { class: "label" }, "Open"),
      input,
    );
  }

  /** @param {Session} session */
  #menuItems({ notebook, list }) {
    const openUrl = async () => {
      const address = await askText("Open from a URL", {
        label: "Address of a .swinb or .pl file",
        accept: "Fetch",
      });
      if (address) this.#workspace.openUrl(address);
    };
    const setSeed = async () => {
      const hint = "The same seed gives the same digits.";
      const seed = await askText("Set the seed", {
        label: "A whole number",
        accept: "Set",
        hint,
        value: String(notebook.seed),
        pattern: "\\d{1,9}",
      });
      if (seed) notebook.setDetails({ seed: Number(seed) });
    };
    return [
      { label: "New notebook", action: () => this.#workspace.create() },
      { label: "Open from a URL…", action: openUrl },
      null,
      {
        label: "Download as .swinb",
        hint: keyLabel("Mod+S"),
        action: () => saveAsSwinb(notebook.content()),
      },
      { label: "Download as .pl", action: () => saveAsProlog(list) },
      { label: "Download as an HTML report", action: () => saveAsReport(list) },
      null,
      { label: "Undo a change to the cells", hint: "Z", action: () => list.travel("undo") },
      { label: "Redo it", hint: "Shift+Z", action: () => list.travel("redo") },
      { label: "Bin", action: () => showBin(this.#workspace) },
      { label: "Clear outputs", action: () => list.runs.clearOutputs() },
      { label: "Set the seed…", action: setSeed },
      { label: "Restart the engine", action: () => this.#workspace.restartEngine() },
      null,
      ...themeItems(),
      null,
      { label: "Manual", action: () => showHelp() },
      { label: "Predicates", action: () => showHelp("reference") },
      { label: "Keys", hint: "?", action: showShortcuts },
    ];
  }
}
