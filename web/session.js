/** One open notebook: its cells on the page, its runs and its saving. */

import { CellList } from "./cells/cell-list.js";
import { Engine } from "./cells/engine.js";
import { messageOf } from "./format.js";
import { Notebook } from "./notebook/notebook.js";
import { Autosave } from "./storage/autosave.js";
import { listNotebooks } from "./storage/store.js";
import { saveAsSwinb } from "./ui/exports.js";
import { hideBanner, showBanner, toast } from "./ui/notices.js";

/** @import { KernelClient } from "./kernel/client.js" */
/** @import { Content } from "./notebook/content.js" */
/** @import { Entry } from "./storage/store.js" */

/**
 * A notebook on its way to the page.
 * @typedef {object} Opening
 * @property {Content} content
 * @property {string} address The fragment that leads to it.
 * @property {Entry} [entry] If it is one of the user's own.
 * @property {string} [published] Where it is from, if it stays as it is there and editing makes a copy.
 * @property {unknown} [storageError] Why it could not be stored.
 */

const SAVE_STATES = { saving: "Saving…", saved: "Saved in this browser", failed: "Not saved" };

export class Session {
  busy = false;

  /**
   * @param {Opening} opening
   * @param {KernelClient} kernel
   * @param {() => void} onChange Something that the page shows about the session has changed.
   */
  constructor({ content, address, entry, published, storageError }, kernel, onChange) {
    this.address = address;
    this.saveStatus = entry
      ? SAVE_STATES.saved
      : published
        ? `${published} · editing makes a copy`
        : "";
    this.notebook = new Notebook(content);
    const engine = new Engine(kernel, this.notebook, (busy) => {
      this.busy = busy;
      onChange();
    });
    this.list = new CellList(this.notebook, engine);
    this.notebook.subscribe(onChange);
    this.autosave = new Autosave(this.notebook, entry, {
      onState: (state, error) => {
        this.saveStatus = SAVE_STATES[state];
        if (state === "failed") this.#warnUnsaved(error);
        else hideBanner("storage");
        onChange();
      },
      onStored: (id) => {
        if (published && this.address === address)
          toast("Your edits go to your own copy, under “Your notebooks”.");
        this.address = `#notebook=${id}`;
        // Asks the browser not to clear the store when it is short of room.
        navigator.storage?.persist?.().catch(() => {});
        onChange();
      },
      onConflict: () => {
        const message =
          "Another tab changed this notebook at the same time. Both versions are kept: this one is now a copy.";
        showBanner("notebook", "warning", message);
      },
    });
    // The user should know before typing anything that it would not be kept.
    if (storageError) this.#warnUnsaved(storageError);
    else listNotebooks().catch((error) => this.#warnUnsaved(error));
  }

  close() {
    this.autosave.close();
    this.list.destroy();
    hideBanner("notebook");
    hideBanner("storage");
  }

  /** @param {unknown} error */
  #warnUnsaved(error) {
    const full = error instanceof DOMException && error.name === "QuotaExceededError";
    const cause = full
      ? "this browser's storage is full. Delete a notebook"
      : `this browser's storage is blocked (${messageOf(error)}). Allow it`;
    const offer = {
      label: "Download the file",
      action: () => saveAsSwinb(this.notebook.content()),
    };
    showBanner(
      "storage",
      "error",
      `Your work is not being saved: ${cause}, or download the file.`,
      offer,
    );
  }
}
