/** What a trace needs of an editor: one lit range, and breakpoints on the line numbers. */

import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  GutterMarker,
  gutterLineClass,
  lineNumbers,
} from "@codemirror/view";

/** @import { EditorState, StateEffectType } from "@codemirror/state" */

/** @type {StateEffectType<{from: number, to: number} | null>} */
export const setLit = StateEffect.define();
/** @type {StateEffectType<number>} The start of the line. */
const toggleBreakpoint = StateEffect.define();

const LIT = Decoration.mark({ class: "lit" });
const DOT = new (class extends GutterMarker {
  elementClass = "breakpoint";
})();

export const litRange = StateField.define({
  create: () => Decoration.none,
  update(lit, { effects, docChanged }) {
    const range = effects.findLast((effect) => effect.is(setLit))?.value;
    if (range === undefined && !docChanged) return lit;
    return range && range.to > range.from
      ? Decoration.set(LIT.range(range.from, range.to))
      : Decoration.none;
  },
  provide: (field) => EditorView.decorations.from(field),
});

const dots = StateField.define({
  create: () => /** @type {RangeSet<GutterMarker>} */ (RangeSet.empty),
  update(set, { effects, changes, newDoc }) {
    const toggled = effects.find((effect) => effect.is(toggleBreakpoint))?.value;
    if (changes.empty && toggled === undefined) return set;
    // A dot stays with its line's text, also when a line is opened just before that.
    const starts = new Set(startsOf(set).map((at) => newDoc.lineAt(changes.mapPos(at, 1)).from));
    if (toggled !== undefined && !starts.delete(toggled)) starts.add(toggled);
    return RangeSet.of(
      [...starts].map((start) => DOT.range(start)),
      true,
    );
  },
  provide: (field) => gutterLineClass.from(field),
});

/** @param {RangeSet<GutterMarker>} set */
function startsOf(set) {
  const starts = [];
  for (const cursor = set.iter(); cursor.value; cursor.next()) starts.push(cursor.from);
  return starts;
}

/** @param {EditorView} view @param {{from: number}} line */
function toggle(view, { from }) {
  view.dispatch({ effects: toggleBreakpoint.of(from) });
  return true;
}

export const breakpoints = [dots, lineNumbers({ domEventHandlers: { click: toggle } })];

/** @param {EditorState} state */
export const breakpointLines = (state) =>
  startsOf(state.field(dots, false) ?? RangeSet.empty).map((at) => state.doc.lineAt(at).number);
