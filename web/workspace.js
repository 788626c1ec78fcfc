/** The page as a whole: the one kernel, and which notebook is open. */

import {
  newNotebook,
  notebookAt,
  resolveAddress,
  startingNotebook,
  storedNotebook,
} from "./addresses.js";
import { h } from "./dom.js";
import { KernelClient } from "./kernel/client.js";
import { fileUrl, isArchive, isCellFile } from "./notebook/files.js";
import { workOffline } from "./offline/register.js";
import { addCellFrom, cannotOpen, importArchive, notebookIn } from "./opening.js";
import { Session } from "./session.js";
import { recoverDrafts } from "./storage/rescue.js";
import { renameNotebook, setDeleted } from "./storage/store.js";
import { discard } from "./ui/bin.js";
import { askPackageConsent, showDialog } from "./ui/dialogs.js";
import { saveAllNotebooks } from "./ui/exports.js";
import { Header } from "./ui/header.js";
import { showHelp } from "./ui/help.js";
import { hideBanner, showBanner, toast } from "./ui/notices.js";
import { Sidebar } from "./ui/sidebar.js";

/** @import { Opening } from "./session.js" */

/** @param {string} selector */
const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

export class Workspace {
  /** @type {Session | undefined} */
  #session;
  /** Openings and commands take turns, so that Run all right after Open runs the notebook just opened. */
  #turn = /** @type {Promise<unknown>} */ (Promise.resolve());
  /** @type {Parameters<Header["showEngine"]>[0]} */
  #kernelStatus = "loading";
  #offline = false;
  #shownAddress = "";
  /** First, so that it loads while the page is built. */
  #kernel = new KernelClient({
    onStatus: (status, reason) => this.#onKernelStatus(status, reason),
    askConsent: askPackageConsent,
  });
  #sidebar = new Sidebar(part("nav"), this);
  #header = new Header(part("header"), this, this.#sidebar.toggleButton);

  get address() {
    return this.#session?.address;
  }

  start() {
    this.#inTurn(recoverDrafts);
    this.followAddress();
  }

  /** @param {(session: Session) => unknown} action */
  with(action) {
    this.#inTurn(async () => void (this.#session && action(this.#session)));
  }

  followAddress() {
    const fragment = location.hash;
    const manual = fragment.match(/^#manual(?:=(.*))?$/);
    this.#open("This link", "replace", async () =>
      manual || fragment === this.address ? null : resolveAddress(fragment),
    );
    if (manual) showHelp(manual[1]);
  }

  create() {
    this.#open("A new notebook", "push", async () => newNotebook());
    this.with(({ list, notebook }) => list.select(notebook.cells[0], "editor"));
  }

  /** @param {string} address Typed by the user, which is consent enough. */
  openUrl(address) {
    this.#open(address, "push", () => notebookAt(fileUrl(address)));
  }

  /** Notebooks open, archives join the list, and data joins the open notebook. @param {File[]} files */
  openFiles(files) {
    /** @type {string[]} */
    const faults = [];
    /** @param {string} fault */
    const complain = (fault) => void faults.push(fault);
    /** @param {File} file @param {() => Promise<Opening | void>} read */
    const open = (file, read) =>
      this.#open(file.name, "push", async () => {
        const opening = await read().catch((error) => complain(cannotOpen(file.name, error)));
        return opening ?? null;
      });
    // Nothing should be typed into a notebook that is about to be replaced.
    part("main").inert = true;
    for (const file of files.filter(({ name }) => !isCellFile(name)))
      open(file, () => (isArchive(file.name) ? importArchive(file, complain) : notebookIn(file)));
    this.with(() => (part("main").inert = false));
    for (const file of files.filter(({ name }) => isCellFile(name)))
      open(file, async () => this.#session && addCellFrom(file, this.#session.list));
    this.with(() => faults.length && showBanner("opening", "error", faults.join("\n")));
  }

  /** Writes the open notebook's last edits, so that the store is up to date. */
  async flush() {
    await this.#session?.autosave.flush();
  }

  async exportAll() {
    await this.flush();
    const { autosave, notebook } = this.#session ?? {};
    const unsaved = autosave?.unsaved &&
      notebook && { id: autosave.id, content: notebook.content() };
    await saveAllNotebooks(unsaved || undefined);
  }

  /** @param {string} id @param {string} title */
  async rename(id, title) {
    if (this.#session?.autosave.id === id) this.#session.notebook.setDetails({ title });
    else await renameNotebook(id, title);
  }

  /** @param {string} id @param {string} title */
  async remove(id, title) {
    const session = this.#session?.autosave.id === id ? this.#session : undefined;
    await session?.autosave.flush();
    const outcome = await discard(id, title);
    if (session && outcome !== "kept") this.#open("The next notebook", "replace", startingNotebook);
    if (outcome !== "binned") return;
    const offer = { label: "Undo", action: () => this.restore(id, Boolean(session)) };
    toast(`Deleted “${title}”. It is in the bin.`, offer).querySelector("button")?.focus();
  }

  /** @param {string} id @param {boolean} andOpen */
  restore(id, andOpen) {
    this.#open("That notebook", "push", async () => {
      await setDeleted(id, false);
      return andOpen && this.#session?.autosave.id !== id ? storedNotebook(id) : null;
    });
  }

  /** Opens the cell's notebook first, if need be. @param {string} id @param {string} name */
  restoreCell(id, name) {
    const isOpen = () => this.#session?.autosave.id === id;
    this.#open("The cell's notebook", "push", async () => (isOpen() ? null : storedNotebook(id)));
    this.with(({ list }) => isOpen() && list.restore(name));
  }

  restartEngine() {
    this.#session?.list.engine.stop();
    this.#kernel.restart();
  }

  /** @param {() => Promise<unknown>} step */
  #inTurn(step) {
    this.#turn = this.#turn.then(step).catch(reportError);
  }

  /**
   * Opens a notebook. If that fails, the one that is open stays.
   * @param {string} subject What to call it in a message.
   * @param {"push" | "replace"} step Whether the browser's Back leads to the notebook before it.
   * @param {() => Promise<Opening | null>} find
   */
  #open(subject, step, find) {
    this.#inTurn(async () => {
      hideBanner("opening");
      await this.flush();
      let opening = await find().catch((error) => {
        showBanner("opening", "error", cannotOpen(subject, error));
        return null;
      });
      if (!this.#session) opening ??= await startingNotebook();
      if (opening && (await this.#mayLeave())) {
        if (step === "push" && opening.address !== this.address)
          history.pushState(null, "", opening.address);
        this.#show(opening);
      }
      if (this.address) history.replaceState(null, "", this.address);
    });
  }

  async #mayLeave() {
    await this.flush();
    if (!this.#session?.autosave.unsaved) return true;
    const body = h(
      "p",
      {},
      "This notebook's changes could not be saved. To keep them, stay and download the file.",
    );
    return showDialog("Leave without saving?", [body], { accept: "Leave", decline: "Stay" });
  }

  /** @param {Opening} opening */
  #show(opening) {
    if (this.#session) {
      this.#session.close();
      this.#kernel.forget();
    }
    /** @type {Session} */
    const session = new Session(opening, this.#kernel, {
      onChange: () => session === this.#session && this.#update(),
      onUndelete: (name) => this.restoreCell(session.autosave.id, name),
    });
    this.#session = session;
    this.#shownAddress = session.address;
    part("main").replaceChildren(session.list.element);
    part("main").inert = false;
    scrollTo(0, 0);
    session.start();
    this.#sidebar.markCurrent();
    this.#update();
  }

  #update() {
    const session = this.#session;
    const ready = this.#kernelStatus === "ready" || this.#kernelStatus === "busy";
    // The kernel is also busy for a moment with each check, which is no news to the user.
    this.#header.showEngine(!ready ? this.#kernelStatus : session?.busy ? "busy" : "ready");
    if (!session) return;
    document.documentElement.toggleAttribute("data-busy", session.busy);
    this.#header.show(session);
    if (session.address === this.#shownAddress) return;
    // The notebook got an id. If the user has just followed a link, that link has the address now.
    if (location.hash === this.#shownAddress) history.replaceState(null, "", session.address);
    this.#shownAddress = session.address;
  }

  /** @param {Parameters<Header["showEngine"]>[0]} status @param {string} [reason] */
  #onKernelStatus(status, reason) {
    this.#kernelStatus = status;
    if (status === "failed") {
      // Each cell that waits would try to load the engine again.
      this.#session?.list.engine.stop();
      const offer = { label: "Try again", action: () => this.restartEngine() };
      showBanner("engine", "error", reason ?? "The engine could not start.", offer);
    } else {
      hideBanner("engine");
    }
    if (status === "restarting") {
      this.#session?.list.runs.forgetPython();
      if (reason) toast(reason);
    }
    if (status === "ready" && !this.#offline) {
      this.#offline = true;
      workOffline();
    }
    this.#update();
  }
}
