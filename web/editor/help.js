/** Completion and hover help for Prolog, from the engine's reference and the notebook's own clauses. */

import { syntaxTree } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { h } from "../dom.js";

/** @import { CompletionContext } from "@codemirror/autocomplete" */
/** @import { PredicateHelp } from "../kernel/protocol.js" */

const NAME = /[\p{L}\p{N}_]*/u;
const MOST_ENTRIES = 4;

/** @param {() => Promise<PredicateHelp[]>} predicates Those that the cell can call. */
export function prologHelp(predicates) {
  /** @param {CompletionContext} context */
  async function autocomplete(context) {
    const word = context.matchBefore(NAME);
    if (!word || isText(context.state, context.pos)) return null;
    if (word.text ? !/^\p{Ll}/u.test(word.text) : !context.explicit) return null;
    if (!context.explicit && word.text.length < 3) return null;
    const options = (await predicates())
      .filter(
        ({ name }) => /^\p{Ll}/u.test(name) && (context.explicit || name.startsWith(word.text)),
      )
      .map((predicate) => ({
        label: predicate.name,
        detail: `/${predicate.arity}`,
        boost: predicate.place ? 1 : 0,
        info: () => helpEntry(predicate),
      }));
    return { from: word.from, options };
  }

  const hover = hoverTooltip(async ({ state }, position) => {
    const word = state.wordAt(position);
    if (!word || isText(state, position)) return null;
    const name = state.sliceDoc(word.from, word.to);
    const named = (await predicates()).filter((predicate) => predicate.name === name);
    const arity = arityOfCall(state.sliceDoc(word.to, word.to + 2000));
    const exact = named.filter((predicate) => predicate.arity === arity);
    const shown = exact.length ? exact.slice(0, 1) : named.slice(0, arity ? MOST_ENTRIES : 0);
    if (!shown.length) return null;
    return {
      pos: word.from,
      end: word.to,
      above: true,
      create: () => ({ dom: h("div", {}, shown.map(helpEntry)) }),
    };
  });

  const data = [{ autocomplete }];
  return [EditorState.languageData.of(() => data), hover];
}

/** @param {EditorState} state @param {number} position */
const isText = (state, position) =>
  /comment|string/.test(syntaxTree(state).resolveInner(position, -1).name);

/** @param {string} text What follows a predicate's name. */
function arityOfCall(text) {
  if (!text.startsWith("(")) return 0;
  let depth = 0;
  let arity = 1;
  for (const [piece] of text.matchAll(/'[^']*'|"[^"]*"|[()[\]{},]/g)) {
    if ("([{".includes(piece)) depth += 1;
    else if (")]}".includes(piece)) depth -= 1;
    else if (piece === "," && depth === 1) arity += 1;
    if (depth === 0) break;
  }
  return arity;
}

/** @param {PredicateHelp} predicate */
export function helpEntry({ signature, doc, topic, place }) {
  const pieces = doc.split("`").map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
  return h(
    "div",
    { class: "help" },
    h("code", { class: "signature" }, signature),
    doc && h("p", {}, pieces),
    h("div", { class: "quiet" }, place ? `Defined in ${place.cell}, line ${place.line}` : topic),
  );
}
