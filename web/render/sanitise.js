/** The one door through which a notebook's markup enters the page: no script, and no request. */

import DOMPurify from "dompurify";
import { h } from "../dom.js";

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
  ADD_TAGS: ["use"],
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
  const example = address.match(/^(?:#example=([\w-]+)|([\w-]+)\.swinb)$/);
  if (example) link.setAttribute("href", `#example=${example[1] ?? example[2]}`);
  if (!OUTSIDE_LINK.test(address)) return;
  link.setAttribute("href", address);
  link.setAttribute("target", "_blank");
  link.setAttribute("rel", "noopener noreferrer");
}

/** Loading a picture would tell its host who is reading, so it becomes a link. @param {Element} image */
function checkImage(image) {
  const address = takeAddress(image);
  const description = image.getAttribute("alt") ?? "";
  image.setAttribute("alt", description);
  if (EMBEDDED_IMAGE.test(address)) return image.setAttribute("src", address);
  const host = OUTSIDE_LINK.test(address) && URL.canParse(address) ? new URL(address).host : "";
  const label = `${description || "Picture"} (${host ? `open it at ${host}` : "not in this notebook"})`;
  const link = h("a", { class: "remote-image", href: address }, label);
  checkLink(link);
  image.replaceWith(link);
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
