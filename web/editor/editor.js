/** A cell's editor: CodeMirror, set up for the cell's kind. */

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, Transaction } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  tooltips,
} from "@codemirror/view";
import { completion } from "./completion.js";
import { highlighter, programLanguage, queryLanguage } from "./prolog-language.js";
import { breakpointLines, breakpoints, litRange, setLit } from "./tracing.js";

/** @import { Extension, Text } from "@codemirror/state" */
/** @import { Diagnostic, Place } from "../kernel/protocol.js" */
/** @import { Kind } from "../notebook/content.js" */

/** @type {Record<Kind, {hint: string, numbered?: boolean, language: () => Extension | Promise<Extension>}>} */
const SETUPS = {
  program: {
    hint: "Facts and rules, such as  0.3::rain.",
    language: () => programLanguage,
  },
  query: { hint: "A goal, such as  prob(rain, P).", language: () => queryLanguage },
  python: {
    hint: "Python, with NumPy and prolog",
    numbered: true,
    language: async () => (await import("@codemirror/lang-python")).python(),
  },
  data: { hint: "Paste CSV or TSV text", numbered: true, language: () => [] },
  markdown: {
    hint: "Markdown",
    language: async () => (await import("@codemirror/lang-markdown")).markdown(),
  },
  html: { hint: "HTML", language: async () => (await import("@codemirror/lang-html")).html() },
};

/** These keys run or move the cell, which is the list's business. */
const CELL_KEYS = ["Mod-Enter", "Escape"];

const COMMON = [
  history(),
  highlightSpecialChars(),
  bracketMatching(),
  completion,
  litRange,
  indentUnit.of("    "),
  syntaxHighlighting(highlighter),
  EditorView.scrollMargins.of(() => ({ top: 72, bottom: 24 })),
  EditorView.domEventHandlers({
    // The page takes dropped files; the editor would paste their text as well.
    drop: (event) => Boolean(event.dataTransfer?.files.length),
    // Someone who tabs into an editor tabs out again. Tab indents once they have pressed another key.
    focus: (event, view) => view.setTabFocusMode(event.relatedTarget ? Infinity : false),
    click: (_event, view) => view.setTabFocusMode(false),
  }),
  keymap.of([
    indentWithTab,
    ...closeBracketsKeymap,
    ...searchKeymap,
    ...historyKeymap,
    ...defaultKeymap.filter(({ key }) => !CELL_KEYS.includes(key ?? "")),
  ]),
];

export class Editor {
  #view;
  #setup = new Compartment();
  #configurations = 0;
  /** The text as last seen, which spares comparing the document with the cell's. */
  #text;

  /**
   * @param {HTMLElement} parent
   * @param {string} text
   * @param {{onChange: (text: string) => void, onLeave: (direction: 1 | -1) => boolean}} listeners
   */
  constructor(parent, text, { onChange, onLeave }) {
    this.#text = text;
    const extensions = [
      keymap.of([
        { key: "ArrowUp", run: (view) => view.state.selection.main.to === 0 && onLeave(-1) },
        {
          key: "ArrowDown",
          run: ({ state }) => state.selection.main.from === state.doc.length && onLeave(1),
        },
      ]),
      COMMON,
      tooltips({ parent: document.getElementById("tooltips") ?? document.body }),
      this.#setup.of([]),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (!docChanged || transactions.some((each) => each.annotation(Transaction.remote))) return;
        this.#text = state.doc.toString();
        onChange(this.#text);
      }),
    ];
    this.#view = new EditorView({ parent, state: EditorState.create({ doc: text, extensions }) });
  }

  /**
   * @param {Kind} kind
   * @param {string} label
   * @param {Extension} help
   */
  async configure(kind, label, help) {
    const { hint, numbered, language } = SETUPS[kind];
    const configuration = (this.#configurations += 1);
    const basics = [
      placeholder(hint),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      kind === "program" ? breakpoints : numbered ? lineNumbers() : [],
      kind === "data" ? [] : EditorView.lineWrapping,
      ["program", "query", "python"].includes(kind) ? closeBrackets() : [],
      help,
    ];
    /** @param {Extension} extension */
    const apply = (extension) =>
      this.#view.dispatch({ effects: this.#setup.reconfigure([basics, extension]) });
    const support = language();
    if (!(support instanceof Promise)) return apply(support);
    apply([]);
    const loaded = await support;
    if (configuration === this.#configurations) apply(loaded);
  }

  /** Shows text that was changed elsewhere, keeping the cursor where it can. @param {string} text */
  setText(text) {
    if (text === this.#text) return;
    const old = this.#view.state.doc.toString();
    let from = 0;
    while (from < old.length && old[from] === text[from]) from += 1;
    let kept = 0;
    while (
      kept < Math.min(old.length, text.length) - from &&
      old.at(-1 - kept) === text.at(-1 - kept)
    )
      kept += 1;
    this.#text = text;
    this.#view.dispatch({
      changes: { from, to: old.length - kept, insert: text.slice(from, text.length - kept) },
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }

  focus() {
    this.#view.focus();
    this.#view.setTabFocusMode(false);
  }

  /** Puts the cursor at a place. Nothing is selected, so typing destroys nothing. @param {Place} place */
  reveal(place) {
    const head = offsetOf(this.#view.state.doc, place);
    this.#view.dispatch({
      selection: { anchor: head },
      effects: EditorView.scrollIntoView(head, { y: "center" }),
    });
    this.focus();
    // A cursor alone is easy to miss.
    const { node } = this.#view.domAtPos(head);
    const line = (node instanceof Element ? node : node.parentElement)?.closest(".cm-line");
    const wash = getComputedStyle(this.#view.dom).getPropertyValue("--caution-wash");
    line?.animate({ backgroundColor: [wash, wash, "transparent"] }, 1500);
  }

  /** Marks a range, by default to the end of its line. @param {Place | null} place @param {Place | null} [end] */
  light(place, end) {
    const { doc } = this.#view.state;
    const from = place ? offsetOf(doc, place) : 0;
    const range = place && { from, to: end ? offsetOf(doc, end) : doc.lineAt(from).to };
    this.#view.dispatch({ effects: setLit.of(range) });
  }

  get breakpoints() {
    return breakpointLines(this.#view.state);
  }

  /** @param {Diagnostic[]} diagnostics Those whose place is in this cell. */
  underline(diagnostics) {
    const { state } = this.#view;
    const marks = diagnostics.flatMap(({ severity, message, place, end }) => {
      if (!place) return [];
      // An error at the very end has no character of its own to underline.
      const start = Math.min(
        offsetOf(state.doc, place),
        Math.max(0, this.#text.trimEnd().length - 1),
      );
      const stop =
        end?.cell === place.cell ? offsetOf(state.doc, end) : (state.wordAt(start)?.to ?? 0);
      const to = Math.min(Math.max(stop, start + 1), state.doc.length);
      return [{ from: start, to, severity, message: String(message) }];
    });
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  destroy() {
    this.#view.destroy();
  }
}

/** Columns count characters, and the editor counts UTF-16 units. @param {Text} doc @param {Place} place */
function offsetOf(doc, { line, column }) {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return from + [...text].slice(0, Math.max(column - 1, 0)).join("").length;
}
