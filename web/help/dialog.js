/** The manual over the notebook: its pages, and one search of them and of the reference. */

import "./manual.css";
import { button, h } from "../dom.js";
import { plural } from "../format.js";
import { showDialog } from "../ui/dialogs.js";
import { PAGES, allSections, renderPage } from "./manual.js";
import { helpEntry, loadReference } from "./reference.js";
import { excerpt, searchReference, searchSections } from "./search.js";

const FIRST_NAMES = 5;
const MOST_NAMES = 200;
const MOST_SECTIONS = 30;

/** The manual opens again where it was left. */
let lastPlace = PAGES[0].name;

/** @param {string} [place] A page and maybe a heading, such as `exact#limits`. */
export function showManual(place = lastPlace) {
  /** @type {HTMLInputElement} */
  const search = h("input", {
    type: "search",
    "aria-label": "Search the manual",
    placeholder: "Search",
    oninput: () => (search.value.trim() ? find(search.value) : open(lastPlace)),
    // Enter would close the dialog.
    onkeydown: (event) => event.key === "Enter" && event.preventDefault(),
  });
  const links = PAGES.map(({ name, title }) => h("a", { href: `#manual=${name}` }, title));
  const article = h("article", { tabindex: 0, "aria-label": "Page of the manual" });
  const pages = h("div", { class: "pages", role: "navigation", "aria-label": "Pages" }, links);
  const body = h("div", { class: "manual", onclick: follow }, pages, article);

  /** @param {MouseEvent} event */
  function follow(event) {
    const link = event.target instanceof Element && event.target.closest("a[href^='#manual=']");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.value = "";
    open(link.getAttribute("href")?.slice("#manual=".length) ?? "");
    article.focus({ preventScroll: true });
  }

  /** @param {string} wanted */
  function open(wanted) {
    const [name, anchor] = (lastPlace = wanted).split("#");
    const page = PAGES.find((each) => each.name === name) ?? PAGES[0];
    links.forEach((link, index) => (link.ariaCurrent = PAGES[index] === page ? "page" : null));
    article.replaceChildren(renderPage(page));
    const heading = article.querySelector(`[data-anchor="${CSS.escape(anchor ?? "")}"]`);
    article.scrollTop = heading instanceof HTMLElement ? heading.offsetTop - 8 : 0;
  }

  /** @param {string} query */
  async function find(query) {
    const names = searchReference(await loadReference().catch(() => []), query);
    if (query !== search.value) return;
    const sections = searchSections(allSections(), query);
    const entries = h("div", {}, names.slice(0, FIRST_NAMES).map(helpEntry));
    const showAll = () => {
      entries.replaceChildren(...names.slice(0, MOST_NAMES).map(helpEntry));
      article.focus({ preventScroll: true });
      more.remove();
    };
    const more = button("Show more names", showAll, "link-button more");
    const passages = sections.slice(0, MOST_SECTIONS).map((section) => {
      const { page, anchor, title, heading } = section;
      const label = heading === title ? title : `${title} › ${heading}`;
      const link = h("a", { href: `#manual=${page}#${anchor}` }, label);
      return h("div", { class: "help passage" }, link, h("p", {}, excerpt(section, query)));
    });
    const counts = `${plural(names.length, "name")} and ${plural(sections.length, "section")}`;
    for (const link of links) link.ariaCurrent = null;
    article.replaceChildren(
      h("p", { class: "quiet", role: "status" }, counts),
      entries,
      names.length > FIRST_NAMES ? more : "",
      ...passages,
    );
    article.scrollTop = 0;
  }

  document.querySelector(".manual")?.closest("dialog")?.close();
  showDialog("Manual", [search, body], { decline: "Close" });
  open(place);
}
