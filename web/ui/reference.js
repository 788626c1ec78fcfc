/** Every builtin and library predicate, to search. */

import { h } from "../dom.js";
import { helpEntry } from "../editor/help.js";
import { plural } from "../format.js";
import { showDialog } from "./dialogs.js";

/** @import { PredicateHelp } from "../kernel/protocol.js" */

const MOST_SHOWN = 60;

/** @param {Promise<PredicateHelp[]>} loading */
export async function showReference(loading) {
  const search = h("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: "A name, or some words",
  });
  const status = h("p", { class: "quiet", role: "status" }, "Waiting for the engine…");
  const results = h("div", { class: "reference", tabindex: 0 });
  showDialog("Predicates", [search, status, results], { decline: "Close" });
  const predicates = await loading;

  function show() {
    const words = search.value.toLowerCase().match(/\S+/g) ?? [];
    /** @param {PredicateHelp} predicate */
    const named = ({ name, arity }) => Number(`${name}/${arity}`.startsWith(words[0] ?? ""));
    const found = predicates
      .filter(({ name, arity, doc, topic }) => {
        const text = `${name}/${arity} ${doc} ${topic}`.toLowerCase();
        return words.every((word) => text.includes(word));
      })
      .sort((a, b) => named(b) - named(a));
    const cut = found.length > MOST_SHOWN ? `, of which these are the first ${MOST_SHOWN}` : "";
    status.textContent = plural(found.length, "predicate") + cut;
    results.replaceChildren(...found.slice(0, MOST_SHOWN).map(helpEntry));
  }

  search.addEventListener("input", show);
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  show();
}
