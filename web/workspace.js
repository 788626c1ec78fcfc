/** The page as a whole: the one kernel, and which notebook is open. */

import {
  newNotebook,
  notebookAt,
  resolveAddress,
  startingNotebook,
  storedNotebook,
} from "./addresses.js";
import { h } from "./dom.js";
import { messageOf, plural } from "./format.js";
import { KernelClient } from "./kernel/client.js";
import {
  fileUrl,
  isArchive,
  isDataFile,
  readArchive,
  readDataFile,
  readNotebookFile,
} from "./notebook/files.js";
import { workOffline } from "./offline/register.js";
import { Session } from "./session.js";
import { recoverDrafts } from "./storage/rescue.js";
import { addNotebook, deleteNotebook, renameNotebook } from "./storage/store.js";
import { askPackageConsent, showDialog } from "./ui/dialogs.js";
import { Header } from "./ui/header.js";
import { hideBanner, showBanner, toast } from "./ui/notices.js";
import { Sidebar } from "./ui/sidebar.js";

/** @import { Opening } from "./session.js" */

/** @param {string} selector */
const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

export class Workspace {
  /** @type {Session | undefined} */
  #session;
  /** Openings and commands take turns, so that Run all right after Open runs the notebook just opened. */
  #turn = Promise.resolve();
  /** @type {Parameters<Header["showEngine"]>[0]} */
  #kernelStatus = "loading";
  #offline = false;
  #shownAddress = "";
  #sidebar = new Sidebar(part("nav"), this);
  #header = new Header(part("header"), this, this.#sidebar.toggleButton);
  #kernel = new KernelClient({
    onStatus: (status, reason) => this.#onKernelStatus(status, reason),
    askConsent: askPackageConsent,
  });

  get address() {
    return this.#session?.address;
  }

  start() {
    // Blocked storage is reported once the notebook shows, and the drafts stay for a later visit.
    this.#inTurn(() => recoverDrafts().catch(() => {}));
    this.followAddress();
  }

  /** @param {(session: Session) => unknown} action */
  with(action) {
    this.#inTurn(async () => void (this.#session && action(this.#session)));
  }

  followAddress() {
    const fragment = location.hash;
    this.#open("This link", "replace", async () =>
      fragment === this.address ? null : resolveAddress(fragment),
    );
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
    // Nothing should be typed into a notebook that is about to be replaced.
    part("main").inert = true;
    for (const file of files.filter(({ name }) => !isDataFile(name))) {
      this.#open(file.name, "push", () =>
        isArchive(file.name) ? this.#import(file) : this.#read(file),
      );
    }
    this.with(() => (part("main").inert = false));
    for (const file of files.filter(({ name }) => isDataFile(name))) {
      this.#open(file.name, "replace", async () => {
        const list = this.#session?.list;
        if (list)
          list
            .viewOf(list.insert(await readDataFile(file, list.notebook.cells), "below", "cell"))
            .run();
        return null;
      });
    }
  }

  /** @param {string} id @param {string} title */
  async rename(id, title) {
    if (this.#session?.autosave.id === id) this.#session.notebook.setDetails({ title });
    else await renameNotebook(id, title);
  }

  /** @param {string} id @param {string} title */
  async remove(id, title) {
    const wasOpen = this.#session?.autosave.id === id;
    if (wasOpen) await this.#session?.autosave.flush();
    const restore = await deleteNotebook(id);
    if (wasOpen) this.#open("The next notebook", "replace", startingNotebook);
    const undo = () =>
      this.#open(title, "push", async () => {
        await restore();
        return wasOpen ? storedNotebook(id) : null;
      });
    toast(`Deleted “${title}”.`, { label: "Undo", action: undo }).querySelector("button")?.focus();
  }

  restartEngine() {
    this.#session?.list.engine.stop();
    this.#kernel.restart();
  }

  /** @param {() => Promise<void>} step */
  #inTurn(step) {
    this.#turn = this.#turn.then(step).catch(reportError);
  }

  /** An opened file is the user's own from the start. @param {File} file @returns {Promise<Opening>} */
  async #read(file) {
    const content = await readNotebookFile(file, file.name);
    try {
      const stored = await addNotebook(content);
      return { ...stored, address: `#notebook=${stored.entry.id}` };
    } catch (storageError) {
      return { content, storageError, address: "#new" };
    }
  }

  /** @param {File} file */
  async #import(file) {
    const contents = await readArchive(file);
    let added = 0;
    for (const content of contents) added += Number((await addNotebook(content)).isNew);
    const known = added < contents.length ? ` You had ${contents.length - added} already.` : "";
    toast(`Added ${plural(added, "notebook")} to yours.${known}`);
    return null;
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
      await this.#session?.autosave.flush();
      let opening = await find().catch((error) => {
        showBanner("opening", "error", `${subject} cannot be opened. ${messageOf(error)}`);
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
    await this.#session?.autosave.flush();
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
    const session = new Session(
      opening,
      this.#kernel,
      () => session === this.#session && this.#update(),
    );
    this.#session = session;
    this.#shownAddress = session.address;
    part("main").replaceChildren(session.list.element);
    part("main").inert = false;
    scrollTo(0, 0);
    session.list.start();
    const stranger = opening.published && !opening.address.startsWith("#example");
    if (stranger && session.notebook.cells.some(({ kind }) => kind === "python")) {
      showBanner(
        "notebook",
        "info",
        "This notebook has Python cells. They wait until you run them, in a sandbox with no access to your notebooks or the network.",
      );
    }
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
      this.#session?.list.forgetPython();
      if (reason) toast(reason);
    }
    if (status === "ready" && !this.#offline) {
      this.#offline = true;
      workOffline();
    }
    this.#update();
  }
}
