/** One open notebook: its cells on the page, its runs and its saving. */

import { builtData } from "./built.js";
import { CellList } from "./cells/cell-list.js";
import { Engine } from "./cells/engine.js";
import { messageOf } from "./format.js";
import { fingerprint } from "./notebook/fingerprint.js";
import { Notebook } from "./notebook/notebook.js";
import { Autosave } from "./storage/autosave.js";
import { isFull } from "./storage/database.js";
import { OutputKeeper } from "./storage/keeper.js";
import { listNotebooks, setDeleted } from "./storage/store.js";
import { saveAsSwinb } from "./ui/exports.js";
import { hideBanner, showBanner, toast } from "./ui/notices.js";

/** @import { KernelClient } from "./kernel/client.js" */
/** @import { BinnedCell } from "./notebook/bin.js" */
/** @import { Content } from "./notebook/content.js" */
/** @import { Entry } from "./storage/store.js" */

/**
 * A notebook on its way to the page.
 * @typedef {object} Opening
 * @property {Content} content
 * @property {string} address The fragment that leads to it.
 * @property {Entry} [entry] If it is one of the user's own.
 * @property {BinnedCell[]} [bin] Its deleted cells.
 * @property {string} [published] Where it is from, if it stays as it is there and editing makes a copy.
 * @property {string} [example] Its name in the gallery.
 * @property {unknown} [storageError] Why it could not be stored.
 */

const SAVE_STATES = {
  saving: "Saving…",
  saved: "Saved in this browser",
  failed: "Not saved",
  deleted: "In the bin",
  erased: "Not saved: erased",
};

export class Session {
  busy = false;
  saveStatus = "";
  #opening;
  #keeper;

  /**
   * @param {Opening} opening
   * @param {KernelClient} kernel
   * @param {object} listeners
   * @param {() => void} listeners.onChange Something that the page shows about the session has changed.
   * @param {(name: string) => void} listeners.onUndelete The user wants a cell back, maybe from elsewhere.
   */
  constructor(opening, kernel, { onChange, onUndelete }) {
    const { content, address, entry, bin, published, storageError } = (this.#opening = opening);
    this.address = address;
    this.notebook = new Notebook(content, bin);
    const engine = new Engine(kernel, this.notebook, (busy) => {
      this.busy = busy;
      onChange();
    });
    const publishedKey = published ? fingerprint(JSON.stringify(content)) : "";
    /** @type {OutputKeeper} */
    const keeper = new OutputKeeper(
      () => (this.autosave.stored ? this.autosave.id : publishedKey || this.autosave.id),
      () => this.list.runs.outputs(),
    );
    this.#keeper = keeper;
    this.list = new CellList(this.notebook, engine, (live) =>
      live ? keeper.saveSoon() : keeper.save(),
    );
    this.notebook.subscribe((change) => {
      onChange();
      for (const { name, text } of change.type === "cells" ? change.binned : [])
        toast(`Deleted ${name}.${text.trim() ? " It is in the bin." : ""}`, {
          label: "Undo",
          action: () => onUndelete(name),
        });
    });
    this.autosave = new Autosave(this.notebook, entry, {
      onState: (state, error) => {
        this.#showState(state, error);
        onChange();
      },
      onStored: (id) => {
        if (published && this.address === address)
          toast("Your edits go to your own copy, under “Your notebooks”.");
        this.address = `#notebook=${id}`;
        keeper.saveSoon();
        onChange();
      },
      onConflict: () => {
        const message =
          "Another tab changed this notebook at the same time. Both versions are kept: this one is now a copy.";
        showBanner("notebook", "warning", message);
      },
    });
    if (entry) this.#showState(entry.deleted ? "deleted" : "saved");
    else if (published) this.saveStatus = `${published} · editing makes a copy`;
    // The user should know before typing anything that it would not be kept.
    if (storageError) this.#warnUnsaved(storageError);
    else listNotebooks().catch((error) => this.#warnUnsaved(error));
  }

  /** Call once the cells are in the page. */
  start() {
    const { published, example } = this.#opening;
    const stranger = Boolean(published && !example);
    this.list.start();
    const built = example ? () => builtData(`outputs-${example}`) : undefined;
    this.#keeper.load((kept) => this.list.runs.resume(kept, stranger), built);
    if (stranger && this.notebook.cells.some(({ kind }) => kind === "python")) {
      const message =
        "This notebook has Python cells. They wait until you run them, in a sandbox with no access to your notebooks or the network.";
      showBanner("notebook", "info", message);
    }
  }

  close() {
    this.#keeper.close();
    this.autosave.close();
    this.list.destroy();
    hideBanner("notebook");
    hideBanner("storage");
  }

  /** @param {keyof typeof SAVE_STATES} state @param {unknown} [error] */
  #showState(state, error) {
    this.saveStatus = SAVE_STATES[state];
    if (state === "failed") {
      this.#warnUnsaved(error);
    } else if (state === "deleted") {
      const offer = { label: "Restore", action: () => setDeleted(this.autosave.id, false) };
      showBanner("storage", "warning", "This notebook is in the bin. An edit restores it.", offer);
    } else if (state === "erased") {
      const offer = { label: "Keep it", action: () => this.autosave.touch() };
      showBanner("storage", "warning", "This notebook was erased. Only this tab has it.", offer);
    } else {
      hideBanner("storage");
    }
  }

  /** @param {unknown} error */
  #warnUnsaved(error) {
    const cause = isFull(error)
      ? "this browser's storage is full. Delete a notebook and empty the bin"
      : `this browser's storage is blocked (${messageOf(error)}). Allow it`;
    const offer = {
      label: "Download the file",
      action: () => saveAsSwinb(this.notebook.content()),
    };
    const message = `Your work is not being saved: ${cause}, or download the file.`;
    showBanner("storage", "error", message, offer);
  }
}
