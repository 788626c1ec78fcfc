/** Probabilities that can be dragged sideways, or stepped by Alt and an arrow key. */

import { isolateHistory } from "@codemirror/commands";
import { ChangeSet, Prec, Transaction } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, keymap } from "@codemirror/view";
import { isBif } from "../notebook/notations.js";
import { choicesIn, moveProbability, rowsIn } from "./probabilities.js";

/** @import { Probability } from "./probabilities.js" */

const PIXELS_A_STEP = 3;
/** A press that moves less than this is a click. */
const SLACK = 4;
/** Text this far beyond the screen is read too, so that a long clause is seen whole. */
const MARGIN = 5000;

const MARK = Decoration.mark({
  class: "draggable",
  attributes: { title: "Drag sideways, or press Alt+↑ and Alt+↓" },
});

/** @param {EditorView} view @returns {Probability[][]} */
function groupsOnScreen({ state, viewport }) {
  const { from } = state.doc.lineAt(Math.max(0, viewport.from - MARGIN));
  const text = state.sliceDoc(from, viewport.to + MARGIN);
  const groups = isBif(state.sliceDoc(0, MARGIN)) ? rowsIn(text) : choicesIn(text);
  return groups.map((group) =>
    group.map((each) => ({ ...each, from: from + each.from, to: from + each.to })),
  );
}

/** @param {EditorView} view */
function marksOf(view) {
  const ranges = groupsOnScreen(view).flatMap((group) =>
    group.map((p) => MARK.range(p.from, p.to)),
  );
  return Decoration.set(ranges, true);
}

/** @param {EditorView} view @param {number} position */
function probabilityAt(view, position) {
  for (const group of groupsOnScreen(view)) {
    const moved = group.find(({ from, to }) => from <= position && position <= to);
    if (moved) return { group, moved };
  }
  return undefined;
}

/** @param {EditorView} view @param {Event} event */
function probabilityUnder(view, { target }) {
  const mark = target instanceof Element && target.closest(".draggable");
  return mark ? probabilityAt(view, view.posAtDOM(mark)) : undefined;
}

/**
 * The text follows the pointer outside the history, and on release becomes one edit.
 * @param {EditorView} view
 * @param {PointerEvent} press
 * @param {{group: Probability[], moved: Probability}} probability
 * @param {(settled: boolean) => void} onMove
 */
function drag(view, press, { group, moved }, onMove) {
  const original = view.state.doc;
  const listening = new AbortController();
  const { signal } = listening;
  let applied = ChangeSet.empty(original.length);
  let shown = original;
  let steps = 0;
  let dragged = false;

  /** @param {number} wanted */
  function show(wanted) {
    // Another tab's edit has arrived, and the places are no longer those of the text.
    if (view.state.doc !== shown) return listening.abort();
    const next = ChangeSet.of(moveProbability(group, moved, wanted), original.length);
    const changes = applied.invert(original).compose(next);
    view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
    [applied, shown, steps] = [next, view.state.doc, wanted];
  }

  /** @param {PointerEvent} event */
  function follow({ clientX }) {
    const distance = clientX - press.clientX;
    dragged ||= Math.abs(distance) >= SLACK;
    const wanted = Math.round(distance / PIXELS_A_STEP);
    if (!dragged || wanted === steps) return;
    show(wanted);
    onMove(false);
  }

  /** @param {boolean} keep */
  function end(keep) {
    const changes = applied;
    if (dragged) show(0);
    if (signal.aborted) return;
    listening.abort();
    if (keep && dragged) view.dispatch({ changes, annotations: isolateHistory.of("full") });
    if (dragged) onMove(true);
    // On a phone the focus would bring up the keyboard after each drag.
    if (!keep || (dragged && press.pointerType === "touch")) return;
    const anchor = view.posAtCoords({ x: press.clientX, y: press.clientY }, false);
    view.dispatch({ selection: { anchor } });
    view.focus();
  }

  /** @param {KeyboardEvent} event */
  function escape(event) {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    end(false);
  }

  // The mark itself is redrawn as its text changes.
  view.contentDOM.setPointerCapture(press.pointerId);
  addEventListener("pointermove", follow, { signal });
  addEventListener("pointerup", () => end(true), { signal });
  addEventListener("pointercancel", () => end(false), { signal });
  addEventListener("keydown", escape, { signal, capture: true });
}

/** @param {(settled: boolean) => void} onMove Told after each change of the text. */
export function draggableProbabilities(onMove) {
  /** @param {number} steps @returns {(view: EditorView) => boolean} */
  const step = (steps) => (view) => {
    const found = probabilityAt(view, view.state.selection.main.head);
    if (!found) return false;
    const changes = view.state.changes(moveProbability(found.group, found.moved, steps));
    const selection = { anchor: changes.mapPos(found.moved.from, -1) };
    view.dispatch({ changes, selection, userEvent: "input" });
    onMove(true);
    return true;
  };
  const marks = ViewPlugin.define(
    (view) => ({
      marks: marksOf(view),
      update({ docChanged, viewportChanged }) {
        if (docChanged || viewportChanged) this.marks = marksOf(view);
      },
    }),
    {
      provide: (plugin) =>
        EditorView.outerDecorations.of((view) => view.plugin(plugin)?.marks ?? Decoration.none),
    },
  );
  const pointer = EditorView.domEventHandlers({
    pointerdown(event, view) {
      const found = !event.button && !event.shiftKey && probabilityUnder(view, event);
      if (found) drag(view, event, found, onMove);
      return Boolean(found);
    },
    dblclick(event, view) {
      const position = view.posAtCoords({ x: event.clientX, y: event.clientY }, false);
      const { moved } = probabilityAt(view, position) ?? {};
      if (moved) view.dispatch({ selection: { anchor: moved.from, head: moved.to } });
    },
  });
  const keys = keymap.of([
    { key: "Alt-ArrowUp", run: step(1), shift: step(10) },
    { key: "Alt-ArrowDown", run: step(-1), shift: step(-10) },
  ]);
  return [marks, pointer, Prec.high(keys)];
}
