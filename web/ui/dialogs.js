/** Questions that need an answer before anything goes on. */

import { button, h } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * @param {string} title
 * @param {Child[]} body
 * @param {{accept?: string, decline?: string}} labels
 * @returns {Promise<boolean>} Whether the user accepted.
 */
export function showDialog(title, body, { accept, decline = "Cancel" }) {
  // Declining comes first and so has the focus: a key meant for an editor must not give consent.
  const buttons = [
    button(decline, () => dialog.close()),
    accept && h("button", { class: "button primary", value: "accepted" }, accept),
  ];
  const form = h(
    "form",
    { method: "dialog" },
    h("h2", {}, title),
    body,
    h("div", { class: "buttons" }, buttons),
  );
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "accepted");
    });
  });
}

/**
 * @param {string} title
 * @param {{label: string, accept: string, value?: string, hint?: string, pattern?: string}} field
 * @returns {Promise<string | null>} Null if the user cancelled.
 */
export async function askText(title, { label, accept, value, hint, pattern }) {
  const input = h("input", {
    value,
    pattern,
    required: true,
    autocomplete: "off",
    spellcheck: "false",
  });
  const answered = showDialog(title, [hint && h("p", {}, hint), h("label", {}, label, input)], {
    accept,
  });
  input.select();
  return (await answered) ? input.value.trim() : null;
}

/** @param {{host: string, packages: string[]}} request */
export function askPackageConsent({ host, packages }) {
  const body = [
    h(
      "p",
      {},
      "A Python cell needs ",
      h("strong", {}, packages.join(", ")),
      ", from ",
      h("strong", {}, host),
      ".",
    ),
    h(
      "p",
      {},
      "That host will see your address and which packages this notebook asks for. What it sends runs in the same sandbox as the cell.",
    ),
  ];
  return showDialog("Download packages?", body, { accept: "Allow", decline: "Don’t allow" });
}

/** @param {URL} url */
export function askFetchConsent(url) {
  const body = [
    h(
      "p",
      {},
      "This link opens a notebook from ",
      h("strong", {}, url.host),
      ", which will see your address.",
    ),
    h("p", { class: "address" }, url.href),
  ];
  return showDialog("Fetch this notebook?", body, { accept: "Fetch" });
}
