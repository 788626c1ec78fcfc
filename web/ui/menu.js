/** Menus and panels that drop down from a button, and close on Escape or a click elsewhere. */

import { h } from "../dom.js";

/** @typedef {{label: string, hint?: string, checked?: boolean, action: () => unknown}} MenuItem */

const MARGIN = 8;

/**
 * @param {HTMLElement} anchor
 * @param {HTMLElement} panel
 */
export function showPanel(anchor, panel) {
  panel.popover = "auto";
  panel.addEventListener("toggle", () => panel.matches(":popover-open") || panel.remove());
  document.getElementById("tooltips")?.append(panel);
  panel.showPopover();
  const { left, right, top, bottom } = anchor.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = panel;
  const x = left + right < innerWidth ? left : right - width;
  const y = bottom + height + MARGIN < innerHeight ? bottom + 6 : top - height - 6;
  panel.style.left = `${Math.max(MARGIN, Math.min(x, innerWidth - width - MARGIN))}px`;
  panel.style.top = `${Math.max(MARGIN, y)}px`;
  panel.addEventListener("keydown", ({ key }) => key === "Escape" && anchor.focus());
}

/**
 * @param {HTMLElement} anchor
 * @param {(MenuItem | null)[]} items Null draws a line.
 */
export function showMenu(anchor, items) {
  function close() {
    menu.hidePopover();
    anchor.focus();
  }

  /** @param {MenuItem} item */
  function entry({ label, hint, checked, action }) {
    const role = checked === undefined ? "menuitem" : "menuitemcheckbox";
    const onclick = () => {
      close();
      action();
    };
    const attributes = {
      type: "button",
      role,
      "aria-checked": checked?.toString(),
      tabindex: -1,
      onclick,
    };
    return h(
      "button",
      attributes,
      h("span", {}, label),
      hint && h("span", { class: "quiet" }, hint),
    );
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const current = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const next = { ArrowDown: current + 1, ArrowUp: current - 1, Home: 0, End: -1 }[event.key];
    if (event.key === "Tab") close();
    if (next === undefined) return;
    event.preventDefault();
    buttons.at(next % buttons.length)?.focus();
  }

  const menu = h(
    "div",
    { class: "menu", role: "menu", onkeydown },
    items.map((item) => (item ? entry(item) : h("hr"))),
  );
  const buttons = [...menu.querySelectorAll("button")];
  showPanel(anchor, menu);
  buttons[0].focus();
}
