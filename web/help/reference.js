/** The help for every predicate, distribution, option and Python name. It needs no engine. */

import { builtData } from "../built.js";
import { h } from "../dom.js";

/** @import { PredicateHelp } from "../kernel/protocol.js" */

/** @type {Promise<PredicateHelp[]> | undefined} */
let loading;

export function loadReference() {
  loading ??= /** @type {Promise<PredicateHelp[]>} */ (builtData("reference"));
  loading.catch(() => (loading = undefined));
  return loading;
}

/** @param {PredicateHelp} entry */
export function helpEntry({ signature, doc, topic, place, kind }) {
  const pieces = doc.split("`").map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
  const origin = kind && !topic.toLowerCase().includes(kind) ? `${kind} · ${topic}` : topic;
  return h(
    "div",
    { class: "help" },
    h("code", { class: "signature" }, signature),
    doc && h("p", {}, pieces),
    h("div", { class: "quiet" }, place ? `Defined in ${place.cell}, line ${place.line}` : origin),
  );
}
