/** Completion and hover help, from the reference and the notebook's own clauses. */

import { syntaxTree } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { helpEntry, loadReference } from "../help/reference.js";
import { h } from "../dom.js";
import { argumentsOf } from "./prolog-language.js";

/** @import { CompletionContext, CompletionSource } from "@codemirror/autocomplete" */
/** @import { PredicateHelp } from "../kernel/protocol.js" */

const MOST_ENTRIES = 4;
const NEARBY = 2000;
/** The reference names a method after a typical owner, such as `chart.line`. */
const METHOD = /^(?!prolog\.)\w+\./;

/** Editing must go on where the reference cannot be fetched. */
const reference = () => loadReference().catch(() => []);

/** @param {() => Promise<PredicateHelp[]>} ownPredicates Those of the cells in scope. */
export function prologHelp(ownPredicates) {
  const entries = async () => {
    const all = await Promise.all([ownPredicates(), reference()]);
    return all.flat().filter(({ kind }) => kind !== "python");
  };

  /** @param {CompletionContext} context */
  async function complete(context) {
    const word = context.matchBefore(/[\p{L}\p{N}_]*/u);
    if (!word || isText(context.state, context.pos)) return null;
    if (word.text ? !/^\p{Ll}/u.test(word.text) : !context.explicit) return null;
    if (!context.explicit && word.text.length < 3) return null;
    const expected = kindExpected(context.state, word.from);
    const options = (await entries())
      .filter(
        ({ name }) => /^\p{Ll}/u.test(name) && (context.explicit || name.startsWith(word.text)),
      )
      .filter(({ kind }) => kind === expected || (kind !== "option" && kind !== "field"))
      .map((entry) => ({
        label: entry.name,
        detail: entry.kind ? ` ${entry.kind}` : `/${entry.arity}`,
        boost: expected && entry.kind === expected ? 2 : entry.place ? 1 : 0,
        info: () => helpEntry(entry),
      }));
    return { from: word.from, options };
  }

  return help(complete, async (state, { from, to }) => {
    const name = state.sliceDoc(from, to);
    const named = (await entries()).filter((entry) => entry.name === name);
    const { arity } = argumentsOf(state.sliceDoc(to, to + NEARBY));
    const fitting = named.filter(({ kind }) => kind === kindExpected(state, from));
    const candidates = fitting.length ? fitting : named.filter(({ kind }) => kind !== "field");
    const exact = candidates.find((entry) => entry.arity === arity);
    return exact ? [exact] : candidates.slice(0, arity ? MOST_ENTRIES : 0);
  });
}

/** Help for Hornbook's own names in a Python cell, such as `prolog.facts`. */
export function pythonHelp() {
  const entries = async () => (await reference()).filter(({ kind }) => kind === "python");

  /** @param {CompletionContext} context */
  async function complete(context) {
    const word = context.matchBefore(/[\w.]*/);
    if (!word || (!word.text && !context.explicit) || isText(context.state, context.pos))
      return null;
    const start = word.text.slice(0, word.text.lastIndexOf(".") + 1);
    const all = await entries();
    const members = all.filter(
      ({ name }) => name.startsWith(start) && !name.includes(".", start.length),
    );
    // After a call or a variable, whose class the text does not tell.
    const isOwned = !members.length && /^(\.|[a-z_]\w*\.)$/i.test(start);
    const isWanted = context.explicit || word.text.length >= start.length + 2;
    const methods = isOwned && isWanted ? all.filter(({ name }) => METHOD.test(name)) : [];
    const options = [...members, ...methods].map((entry) => ({
      label: entry.name.replace(/.*\./, ""),
      info: () => helpEntry(entry),
    }));
    return { from: word.from + start.length, options };
  }

  return help(complete, async (state, { from, to }) => {
    const dotted = state.sliceDoc(Math.max(0, from - 40), to).match(/[\w.]*$/)?.[0] ?? "";
    const all = await entries();
    const exact = all.filter(({ name }) => name === dotted);
    const method = dotted.match(/\.\w+$/)?.[0];
    const methods = all.filter(({ name }) => method && METHOD.test(name) && name.endsWith(method));
    return exact.length ? exact : methods;
  });
}

/**
 * @param {CompletionSource} autocomplete
 * @param {(state: EditorState, word: {from: number, to: number}) => Promise<PredicateHelp[]>} explain
 */
function help(autocomplete, explain) {
  const hover = hoverTooltip(async ({ state }, position) => {
    const word = state.wordAt(position);
    const shown = word && !isText(state, position) ? await explain(state, word) : [];
    if (!word || !shown.length) return null;
    const create = () => ({ dom: h("div", {}, shown.map(helpEntry)) });
    return { pos: word.from, end: word.to, above: true, create };
  });
  const data = [{ autocomplete }];
  return [EditorState.languageData.of(() => data), hover];
}

/** @param {EditorState} state @param {number} position */
const isText = (state, position) =>
  /comment|string/i.test(syntaxTree(state).resolveInner(position, -1).name);

/**
 * A distribution follows `:` or `~`, and an option is a member of a list. In the list of
 * `parameters/1`, both describe a field.
 * @param {EditorState} state
 * @param {number} position
 * @returns {PredicateHelp["kind"]}
 */
function kindExpected(state, position) {
  const before = state.sliceDoc(Math.max(0, position - NEARBY), position);
  const open = [];
  for (const [bracket] of before.matchAll(/(?:\bparameters)?\(|[)[\]]/g)) {
    if (")]".includes(bracket)) open.pop();
    else open.push(bracket);
  }
  if (open.at(-2) === "parameters(" && open.at(-1) === "[") return "field";
  if (/(?<!:)[:~]\s*$/.test(before)) return "distribution";
  return open.at(-1) === "[" ? "option" : undefined;
}
