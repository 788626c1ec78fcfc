/** The pages of `docs/`, as elements and as sections to search. */

import MarkdownIt from "markdown-it";
import { h } from "../dom.js";
import { highlight } from "../editor/prolog-language.js";

/** @import { Section } from "./search.js" */

/** A path for a newcomer. The pages that are not named come at the star. */
const ORDER =
  `notebook models tables fitting exact inference learning exploring python command-line *
  differences limits reference hosting performance architecture solver compiler`.split(/\s+/);

/** @type {Record<string, string>} */
const files = import.meta.glob("../../docs/*.md", {
  query: "?raw",
  import: "default",
  eager: true,
});

const markdown = new MarkdownIt();

/** @param {string} name */
const rank = (name) => ORDER.indexOf(ORDER.includes(name) ? name : "*");

export const PAGES = Object.entries(files)
  .map(([path, text]) => {
    const name = path.replace(/^.*\/|\.md$/g, "");
    return { name, text, title: text.match(/^# (.*)/m)?.[1].replaceAll("`", "") ?? name };
  })
  .sort((a, b) => rank(a.name) - rank(b.name));

/** As GitHub names a heading. @param {string} heading */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");

/** @param {string} text */
function parse(text) {
  const template = h("template");
  // Our own text, in which the parser lets no markup through.
  template.innerHTML = markdown.render(text);
  for (const heading of template.content.querySelectorAll("h1, h2, h3, h4"))
    heading.setAttribute("data-anchor", anchorOf(heading.textContent ?? ""));
  return template.content;
}

/** Links within the manual get `#manual=` addresses. @param {(typeof PAGES)[number]} page */
export function renderPage({ name, text }) {
  const content = parse(text);
  for (const image of content.querySelectorAll("img")) image.replaceWith(image.alt);
  for (const code of content.querySelectorAll("code.language-prolog"))
    code.replaceChildren(highlight(code.textContent ?? ""));
  for (const table of content.querySelectorAll("table")) table.tabIndex = 0;
  for (const link of content.querySelectorAll("a")) {
    const address = link.getAttribute("href") ?? "";
    const [, page = name, anchor = ""] = address.match(/^(?:([\w-]+)\.md)?(#.*)?$/) ?? [0, ""];
    if (page) link.href = `#manual=${page}${anchor}`;
    else if (/^https?:/.test(address)) Object.assign(link, { target: "_blank", rel: "noreferrer" });
    else link.replaceWith(...link.childNodes);
  }
  return h("div", { class: "prose" }, content);
}

/** @type {Section[] | undefined} */
let sections;

/** The reference is left out, as its entries are searched one by one. */
export function allSections() {
  return (sections ??= PAGES.filter(({ name }) => name !== "reference").flatMap(sectionsOf));
}

/** @param {(typeof PAGES)[number]} page */
function sectionsOf({ name, title, text }) {
  /** @type {Section[]} */
  const found = [];
  for (const block of parse(text).children) {
    const anchor = block.getAttribute("data-anchor");
    const rows = block.localName === "table" ? [...block.querySelectorAll("tr")] : [block];
    const lines = rows.map((row) => row.textContent?.replace(/\s+/g, " ") ?? "").join("\n");
    const last = found.at(-1);
    if (anchor === null && last) last.text += `${lines}\n`;
    else found.push({ page: name, title, heading: lines, anchor: anchor ?? "", text: "" });
  }
  return found;
}
