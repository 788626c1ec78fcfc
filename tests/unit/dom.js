/** Importing this gives the page's modules a document to work with. */

import { JSDOM } from "jsdom";

const { window } = new JSDOM('<!doctype html><div id="toasts"></div>');
const NAMES =
  "document DOMParser DocumentFragment Element HTMLElement Node NodeFilter XMLSerializer";
Object.assign(globalThis, { window });
for (const name of NAMES.split(" ")) globalThis[name] = window[name];
