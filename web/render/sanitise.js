/** The one door through which a notebook's markup enters the page: no script, and no request. */

import DOMPurify from "dompurify";
import { h } from "../dom.js";
import { isExample } from "../notebook/gallery.js";

const EMBEDDED_IMAGE = /^data:image\/(png|jpeg|gif|webp|svg\+xml)[;,]/i;
const OUTSIDE_LINK = /^(https?:\/\/|mailto:)/i;
/** Anything in a style or a paint that could name a resource, other than `url(#here)`. */
const NAMES_A_RESOURCE = /\\|(url|src|image|image-set)\((?!\s*["']?#)/i;
const PAINTS = [
  "style",
  "fill",
  "stroke",
  "filter",
  "mask",
  "clip-path",
  "marker-start",
  "marker-mid",
  "marker-end",
];

/** @type {import("dompurify").Config & {RETURN_DOM_FRAGMENT: true}} */
const RULES = {
  RETURN_DOM_FRAGMENT: true,
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
  ADD_TAGS: ["use", "iframe"], // A frame gets only as far as `sanitise`, which makes it a link.
  FORBID_TAGS:
    "style form input button select textarea dialog audio video source track area template".split(
      " ",
    ),
  FORBID_ATTR: "srcset background poster name role tabindex download popover autofocus".split(" "),
};

let pieces = 0;

/**
 * @param {string} markup HTML or SVG from a notebook.
 * @returns {DocumentFragment} It belongs to an inert document until it is put in the page.
 */
export function sanitise(markup) {
  const fragment = DOMPurify.sanitize(markup, RULES) ?? new DocumentFragment();
  const prefix = `user-${(pieces += 1)}-`;
  for (const element of fragment.querySelectorAll("*")) {
    confine(element, prefix);
    if (element.localName === "a") checkLink(element);
    else if (element.localName === "img") checkImage(element);
    else if (element.localName === "iframe")
      leaveOut(element, takeAddress(element), "Embedded page");
    else checkReference(element, prefix);
  }
  return fragment;
}

/**
 * Keeps an element from taking on the page's classes and ids, or loading anything through a style.
 * @param {Element} element
 * @param {string} prefix
 */
function confine(element, prefix) {
  if (!/^language-\w+$/.test(element.getAttribute("class") ?? "")) element.removeAttribute("class");
  if (element.id) element.id = prefix + element.id;
  for (const name of PAINTS) {
    const value = element.getAttribute(name);
    if (value === null) continue;
    if (NAMES_A_RESOURCE.test(value)) element.removeAttribute(name);
    else element.setAttribute(name, value.replace(/(url\(\s*["']?#)/gi, `$1${prefix}`));
  }
}

/** Removes the element's address, and returns it. @param {Element} element */
function takeAddress(element) {
  const names = ["href", "xlink:href", "src"];
  const address = names.map((name) => element.getAttribute(name)).find(Boolean) ?? "";
  for (const name of names) element.removeAttribute(name);
  return address.trim();
}

/** A link leads to another site in a new tab, or to the gallery. @param {Element} link */
function checkLink(link) {
  const address = takeAddress(link);
  const example =
    address
      .match(/^#example=(.+)|^(.+)\.swinb$/)
      ?.slice(1)
      .find(Boolean) ?? "";
  if (OUTSIDE_LINK.test(address)) {
    leadOutside(link, address);
  } else if (isExample(example)) {
    link.setAttribute("href", `#example=${example}`);
  } else if (link instanceof HTMLElement) {
    link.replaceWith(formerLink(link, address));
  }
}

/** @param {Element} link @param {string} address */
function leadOutside(link, address) {
  link.setAttribute("href", address);
  link.setAttribute("target", "_blank");
  link.setAttribute("rel", "noopener noreferrer");
}

/** A link with nowhere to lead is plain text. @param {HTMLElement} link @param {string} address */
function formerLink(link, address) {
  const text = h("span", {}, [...link.childNodes]);
  if (address && !address.startsWith("#")) {
    text.title = `This linked to ${address} on the notebook's own site. Download that file there, and open it here.`;
  }
  return text;
}

/** @param {Element} image */
function checkImage(image) {
  const address = takeAddress(image);
  const description = image.getAttribute("alt") ?? "";
  image.setAttribute("alt", description);
  if (EMBEDDED_IMAGE.test(address)) image.setAttribute("src", address);
  else leaveOut(image, address, description || "Picture");
}

/**
 * Loading a picture or a video would tell its host who is reading, so it becomes a link.
 * @param {Element} element
 * @param {string} address
 * @param {string} description
 */
function leaveOut(element, address, description) {
  const host = OUTSIDE_LINK.test(address) && URL.canParse(address) ? new URL(address).host : "";
  const label = `${description} (${host ? `open it at ${host}` : "not in this notebook"})`;
  const link = h(host ? "a" : "span", { class: "left-out" }, label);
  if (host) leadOutside(link, address);
  element.replaceWith(link);
}

/**
 * Other elements may refer only to a part of the same drawing, or to embedded pixels.
 * @param {Element} element
 * @param {string} prefix
 */
function checkReference(element, prefix) {
  const address = takeAddress(element);
  if (element.localName === "image") {
    if (EMBEDDED_IMAGE.test(address)) element.setAttribute("href", address);
  } else if (address.startsWith("#") && element.namespaceURI?.endsWith("svg")) {
    element.setAttribute("href", `#${prefix}${address.slice(1)}`);
  }
}
