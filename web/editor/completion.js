/** The list of completions. Enter takes one only if the user asked for the list or chose in it. */

import {
  acceptCompletion,
  autocompletion,
  completionStatus,
  selectedCompletionIndex,
  setSelectedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

/** @type {WeakSet<EditorView>} Those whose list was asked for, and has not yet come. */
const asked = new WeakSet();

/** @param {EditorView} view */
function selectFirst(view) {
  const { state } = view;
  if (completionStatus(state) === "active" && selectedCompletionIndex(state) === null)
    view.dispatch({ effects: setSelectedCompletion(0) });
}

/** @param {EditorView} view */
function ask(view) {
  asked.add(view);
  return startCompletion(view);
}

/** @param {EditorView} view */
function acceptFirst(view) {
  selectFirst(view);
  return acceptCompletion(view);
}

export const completion = [
  Prec.highest(
    keymap.of([
      { key: "Ctrl-Space", run: ask },
      { key: "Tab", run: acceptFirst },
    ]),
  ),
  autocompletion({ icons: false, selectOnOpen: false }),
  EditorView.updateListener.of(({ view, state }) => {
    if (completionStatus(state) !== "pending" && asked.delete(view)) selectFirst(view);
  }),
];
