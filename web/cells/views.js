/**
 * Views of display items that load on first use. An item `{type: "network"}` is shown by the default
 * export of `web/views/network.js`, with the styles of `network.css` beside it if there is one.
 */

import { h } from "../dom.js";
import { latestOnly } from "../latest.js";

/** @import { Item, Place } from "../kernel/protocol.js" */
/** @import { Cell } from "../notebook/content.js" */

/**
 * What a goal gave.
 * @typedef {object} Reply
 * @property {Item[]} items Its output, its first answer and its errors, in order.
 * @property {string} note Why there is no answer, if no item says so: a sentence to show.
 * @property {boolean} isOutdated The goal was refused or stopped, so its items are not all.
 */

/**
 * What a cell does for the items of its output.
 * @typedef {object} Services
 * @property {string} name The cell's name, for downloads.
 * @property {() => number} width The room there is, in pixels.
 * @property {(id: number) => Promise<string>} fetchRest The whole of a text that was cut.
 * @property {(place: Place) => void} reveal Puts the cursor at a place in the notebook.
 * @property {(place: Place | null, end?: Place | null) => void} light Marks a range of the notebook,
 *   in place of the last one, and moves neither the focus nor the page.
 * @property {() => {cell: string, line: number}[]} breakpoints The lines whose numbers were clicked.
 * @property {(goal: string) => void} followWith Names the goal that gives the view as clicks have left
 *   it. While a probability is dragged, that goal is run in place of the cell's text.
 * @property {(goal: string) => Promise<Reply>} runGoal Runs a goal in the cell's scope, with the
 *   notebook's seed. It refuses, with a note, when the output is stale.
 * @property {(cell: Pick<Cell, "kind" | "text"> & Partial<Cell>) => void} addCell Adds one below.
 */

/** @typedef {Services & {render: (item: Item) => HTMLElement}} Context `render` shows any item. */

/**
 * @typedef {object} OwnServices
 * @property {(goal: string) => Promise<Reply | null>} runLatest `runGoal` for a control that moves
 *   faster than the engine: of the goals that wait only the last is run, and the others give null.
 * @property {(update: (item: any) => boolean) => void} onNewer Offers to show in place the item of a
 *   rerun for a moving value. If `update` gives false, the view is made afresh.
 */

/** @typedef {Context & OwnServices} ViewContext */

/** @typedef {(item: any, context: ViewContext) => Element | Promise<Element>} View */

const views = /** @type {Record<string, () => Promise<View>>} */ (
  import.meta.glob("../views/*.js", { import: "default" })
);
const styles = /** @type {Record<string, () => Promise<string>>} */ (
  import.meta.glob("../views/*.css", { import: "default", query: "?inline" })
);

/** @type {Map<string, HTMLStyleElement>} */
const loadedStyles = new Map();

/** @type {WeakMap<object, (item: any) => boolean>} By the item that each view shows. */
const updaters = new WeakMap();

/** @param {{type: string}} item */
export const hasView = ({ type }) => Object.hasOwn(views, `../views/${type}.js`);

/** The styles of the views that have been shown, for a report that stands alone. */
export const viewStyles = () => [...loadedStyles.values()].map((style) => style.textContent);

/**
 * @param {{type: string}} item
 * @param {Context} context
 */
export async function renderView(item, context) {
  const [view] = await Promise.all([views[`../views/${item.type}.js`](), loadStyles(item.type)]);
  const runLatest = latestOnly((/** @type {string} */ goal) => context.runGoal(goal));
  /** @type {OwnServices["onNewer"]} */
  const onNewer = (update) => void updaters.set(item, update);
  return view(item, Object.assign(Object.create(context), { runLatest, onNewer }));
}

/**
 * Hands newer items to the views on the page, if nothing else in the output differs.
 * @param {Item[]} shown
 * @param {Item[]} newer
 * @returns {boolean} Whether the page now shows the newer items.
 */
export function updateViews(shown, newer) {
  const [before, after] = [shown, newer].map(viewsApart);
  if (!before.viewed.length || before.rest !== after.rest) return false;
  return before.viewed.every((item, index) => {
    const update = updaters.get(item);
    return update?.(after.viewed[index]) && updaters.set(after.viewed[index], update);
  });
}

/** @param {Item[]} items */
function viewsApart(items) {
  /** @type {object[]} */
  const viewed = [];
  const rest = JSON.stringify(items, (_, value) =>
    value && hasView(value) && viewed.push(value) ? { type: value.type } : value,
  );
  return { viewed, rest };
}

/** @param {string} type */
async function loadStyles(type) {
  const text = await styles[`../views/${type}.css`]?.();
  if (text && !loadedStyles.has(type))
    loadedStyles.set(type, document.head.appendChild(h("style", {}, text)));
}
