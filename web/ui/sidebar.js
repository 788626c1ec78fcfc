/** The library: the user's notebooks, and the gallery. */

import { Ellipsis, PanelLeft, Plus } from "lucide";
import { button, debounce, h } from "../dom.js";
import { ago, messageOf } from "../format.js";
import { listExamples } from "../notebook/gallery.js";
import { addNotebook, listNotebooks, loadNotebook, watchStore } from "../storage/store.js";
import { askText } from "./dialogs.js";
import { saveAllNotebooks } from "./exports.js";
import { icon, iconButton } from "./icons.js";
import { showMenu } from "./menu.js";
import { showBanner } from "./notices.js";

/** @import { Entry } from "../storage/store.js" */
/** @import { Workspace } from "../workspace.js" */

const NARROW = matchMedia("(width < 70rem)");

export class Sidebar {
  toggleButton = iconButton(PanelLeft, "Notebooks and gallery", () =>
    this.setOpen(Boolean(this.element.hidden)),
  );
  #workspace;
  #own = h("ul");
  #exportAll = button("Export all", () => this.#attempt(saveAllNotebooks), "link-button");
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
    element.append(
      create,
      h("div", { class: "section-heading" }, h("h2", {}, "Your notebooks"), this.#exportAll),
      this.#own,
      h("div", { class: "section-heading" }, h("h2", {}, "Gallery")),
      h(
        "ul",
        {},
        listExamples().map(({ name, title, description }) =>
          h("li", {}, link(`#example=${name}`, title, description)),
        ),
      ),
    );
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
    watchStore(debounce(() => this.refresh(), 200));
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
      this.#exportAll.hidden = !entries.length;
    }
    this.markCurrent();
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
      const stored = await loadNotebook(id);
      if (stored) await addNotebook({ ...stored.content, title: `${title} (copy)` });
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
  h("a", { href, title: detail }, h("span", {}, title), h("small", {}, detail));
