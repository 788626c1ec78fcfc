/** Messages to the user: passing toasts, banners that stay, and words for screen readers alone. */

import { X } from "lucide";
import { button, h } from "../dom.js";
import { iconButton } from "./icons.js";

/** @typedef {{label: string, action: () => unknown}} Offer */

const TOAST_MILLISECONDS = 6_000;
const OFFER_MILLISECONDS = 20_000;
const MOST_TOASTS = 3;

/** @param {string} id */
const region = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} message @param {Offer} [offer] */
export function toast(message, offer) {
  const take = () => {
    element.remove();
    offer?.action();
  };
  const element = h(
    "div",
    { class: "toast" },
    h("span", {}, message),
    offer && button(offer.label, take, "link-button"),
  );
  const toasts = region("toasts");
  toasts.append(element);
  if (toasts.children.length > MOST_TOASTS) toasts.firstElementChild?.remove();
  setTimeout(() => element.remove(), offer ? OFFER_MILLISECONDS : TOAST_MILLISECONDS);
  return element;
}

/**
 * Shows a banner, in place of the last one on the same topic.
 * @param {string} topic
 * @param {"error" | "warning" | "info"} severity
 * @param {string} message
 * @param {Offer} [offer]
 */
export function showBanner(topic, severity, message, offer) {
  if (bannerOn(topic)?.firstChild?.textContent === message) return;
  hideBanner(topic);
  /** @type {HTMLElement} */
  const banner = h(
    "div",
    {
      class: `banner ${severity}`,
      role: severity === "info" ? "status" : "alert",
      "data-topic": topic,
    },
    h("span", {}, message),
    offer && button(offer.label, offer.action, "button small"),
    iconButton(X, "Dismiss", () => banner.remove()),
  );
  region("banners").append(banner);
}

/** @param {string} topic */
const bannerOn = (topic) => region("banners").querySelector(`[data-topic="${topic}"]`);

/** @param {string} topic */
export function hideBanner(topic) {
  bannerOn(topic)?.remove();
}

/** @param {string} message */
export function announce(message) {
  region("announcer").textContent = message;
}

/** Where the browser refuses, the text shows in the toast, to be copied by hand. @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  } catch {
    toast(`The browser did not let the page copy this: ${text}`);
  }
}
