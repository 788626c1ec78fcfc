/** The library: the user's notebooks, and the gallery. */

import { Ellipsis, PanelLeft, Plus, Trash2 } from "lucide";
import { button, debounce, h } from "../dom.js";
import { ago, messageOf } from "../format.js";
import { listExamples } from "../notebook/gallery.js";
import { watchStore } from "../storage/database.js";
import { askToKeep, isKept, reminderIsDue } from "../storage/persistence.js";
import { duplicateNotebook, listNotebooks, loadNotebook } from "../storage/store.js";
import { showBin } from "./bin.js";
import { askText } from "./dialogs.js";
import { icon, iconButton } from "./icons.js";
import { showMenu } from "./menu.js";
import { showBanner, toast } from "./notices.js";

/** @import { Entry } from "../storage/store.js" */
/** @import { Workspace } from "../workspace.js" */

const NARROW = matchMedia("(width < 70rem)");
const GALLERY_DELAY = 50;
const RISK = "This browser may clear your notebooks, as Safari does after a week without a visit.";

export class Sidebar {
  toggleButton = iconButton(PanelLeft, "Notebooks and gallery", () =>
    this.setOpen(Boolean(this.element.hidden)),
  );
  #workspace;
  #own = h("ul");
  #exportAll = button("Export all", () => this.#export(), "link-button");
  #risk = h("p", { class: "risk", hidden: true }, RISK, " Export them to be safe.");
  #listed = "";

  /** @param {HTMLElement} element @param {Workspace} workspace */
  constructor(element, workspace) {
    this.element = element;
    this.#workspace = workspace;
    const create = h(
      "button",
      { type: "button", class: "button", onclick: () => workspace.create() },
      icon(Plus),
      "New notebook",
    );
    const bin = iconButton(Trash2, "Bin", () => this.#attempt(() => showBin(workspace)));
    const gallery = h("div", { class: "gallery" });
    element.append(
      h("div", { class: "row" }, create, bin),
      h("div", { class: "section-heading" }, h("h2", {}, "Your notebooks"), this.#exportAll),
      this.#own,
      this.#risk,
      h("div", { class: "section-heading" }, h("h2", {}, "Gallery")),
      gallery,
    );
    // Reading every title can wait until the open notebook shows.
    setTimeout(() => {
      gallery.append(...listExamples().flatMap(galleryGroup));
      this.markCurrent();
    }, GALLERY_DELAY);
    element.addEventListener("click", ({ target }) => {
      const leaves = target instanceof Element && (target.closest("a") || create.contains(target));
      if (leaves && NARROW.matches) this.setOpen(false);
    });
    element.addEventListener(
      "keydown",
      ({ key }) => key === "Escape" && NARROW.matches && this.setOpen(false),
    );
    document
      .querySelector("main")
      ?.addEventListener("pointerdown", () => NARROW.matches && this.setOpen(false));
    NARROW.addEventListener("change", () => this.setOpen(!NARROW.matches));
    this.setOpen(!NARROW.matches);
    watchStore(debounce(() => this.#afterWrite(), 200));
    this.refresh();
  }

  /** @param {boolean} open */
  setOpen(open) {
    if (!open && this.element.contains(document.activeElement)) this.toggleButton.focus();
    this.element.hidden = !open;
    this.toggleButton.ariaExpanded = String(open);
  }

  async refresh() {
    const entries = await listNotebooks().catch(() => []);
    const listed = JSON.stringify(
      entries.map(({ id, title, modified }) => [id, title, ago(modified)]),
    );
    if (listed !== this.#listed) {
      this.#listed = listed;
      const empty = h("li", { class: "quiet" }, "What you write is saved here, in this browser.");
      this.#own.replaceChildren(
        ...(entries.length ? entries.map((entry) => this.#row(entry)) : [empty]),
      );
    }
    this.markCurrent();
    this.#risk.hidden = !entries.length || (await isKept());
  }

  async #afterWrite() {
    const asking = askToKeep();
    await this.refresh();
    // An open panel says so already.
    if (!(await asking) && this.element.hidden && reminderIsDue())
      toast(RISK, { label: "Export them", action: () => this.#export() });
  }

  #export() {
    this.#attempt(() => this.#workspace.exportAll());
  }

  markCurrent() {
    for (const each of this.element.querySelectorAll("a")) {
      each.ariaCurrent = each.hash === this.#workspace.address ? "page" : null;
    }
  }

  /** @param {Entry} entry */
  #row({ id, title, modified }) {
    const rename = async () => {
      const name = await askText("Rename notebook", {
        label: "Title",
        accept: "Rename",
        value: title,
      });
      if (name) await this.#workspace.rename(id, name);
    };
    const duplicate = async () => {
      await this.#workspace.flush();
      const stored = await loadNotebook(id);
      if (stored) await duplicateNotebook(stored.content);
    };
    const items = [
      { label: "Rename…", action: () => this.#attempt(rename) },
      { label: "Duplicate", action: () => this.#attempt(duplicate) },
      { label: "Delete", action: () => this.#attempt(() => this.#workspace.remove(id, title)) },
    ];
    const more = iconButton(Ellipsis, "Rename, duplicate or delete", () => showMenu(more, items));
    more.ariaHasPopup = "menu";
    return h("li", {}, link(`#notebook=${id}`, title, ago(modified)), more);
  }

  /** @param {() => Promise<unknown>} action */
  #attempt(action) {
    action().catch((error) =>
      showBanner("library", "error", `The browser's storage refused. ${messageOf(error)}`),
    );
  }
}

/** @param {string} href @param {string} title @param {string} detail */
const link = (href, title, detail) =>
  h("a", { href }, h("span", {}, title), h("small", { title: detail }, detail));

/** @param {ReturnType<typeof listExamples>[number]} group */
function galleryGroup({ heading, examples }) {
  const rows = examples.map(({ name, title, description }) =>
    h("li", {}, link(`#example=${name}`, title, description)),
  );
  return [h("h3", {}, heading), h("ul", {}, rows)];
}
