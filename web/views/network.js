/** A Bayesian network with a bar for each state. A click on one sets or clears it as evidence. */

import { button, h } from "../dom.js";
import { plural, rounded } from "../format.js";
import { svg } from "../render/svg.js";
import { copyText } from "../ui/notices.js";
import { layOut } from "./network/layout.js";

/** @import { ViewContext } from "../cells/views.js" */

/** @typedef {[label: string, goal: string, probability: number]} State */

/**
 * @typedef {object} Network
 * @property {"network"} type
 * @property {{name: string, parents: number[], states: State[]}[]} nodes
 * @property {string[]} evidence The goals that are given.
 * @property {string} opening The goal that draws it, up to its list of evidence.
 * @property {string} likelihood The probability of the evidence.
 */

const ROW = 24;
const PADDING = 8;
const FIGURE = 52;
const LONGEST = 30;
/** A drawing shrinks this far to fit, and then scrolls. */
const SMALLEST_SCALE = 0.7;

/** @param {Network} item @param {ViewContext} context */
export default async function show(item, context) {
  const boxes = item.nodes.map(({ name, parents, states }) => {
    const labels = states.map(([label]) => widthOf(cut(label)) + FIGURE);
    const width = 2 * PADDING + Math.max(90, 1.1 * widthOf(cut(name)), ...labels);
    return { width: Math.ceil(width), height: ROW * (states.length + 1) + 2, parents };
  });
  const layout = await layOut(boxes);
  let shown = item;
  let wanted = item.evidence;
  /** @type {Map<string, Row>} */
  const rows = new Map();
  const status = h("span", { role: "status" });
  const clear = button("Clear evidence", () => ask([]), "button small");

  const update = () => {
    const given = new Set(shown.evidence);
    for (const [, goal, probability] of shown.nodes.flatMap(({ states }) => states))
      rows.get(goal)?.set(probability, given.has(goal));
    status.className = "quiet";
    status.textContent = given.size
      ? `Given ${plural(given.size, "observation")}, of probability ${shown.likelihood}`
      : "Click a state to set it as evidence";
    clear.hidden = !given.size;
  };

  /** @param {string[]} evidence */
  async function ask(evidence) {
    wanted = evidence;
    const goal = `\\+ \\+ ${item.opening}[${evidence.join(", ")}])`;
    const reply = await context.runLatest(goal);
    if (!reply) return;
    /** @type {any[]} */
    const items = reply.items.flatMap((each) => (each.type === "answer" ? each.reports : [each]));
    const found = items.find(({ type }) => type === "network");
    if (found) {
      shown = found;
      context.followWith(goal);
      return update();
    }
    if (wanted === evidence) wanted = shown.evidence;
    status.className = "refusal";
    status.textContent = items.find(({ message }) => message)?.message ?? reply.note;
  }

  const nodes = item.nodes.map(({ name, states }, index) => {
    const { width, height } = boxes[index];
    const { x, y } = layout.corners[index];
    const goals = states.map(([, goal]) => goal);
    const own = states.map(([label, goal], position) => {
      const others = () => wanted.filter((each) => !goals.includes(each));
      const toggle = () => ask(wanted.includes(goal) ? others() : [...others(), goal]);
      const row = new Row(`${name} ${label}`, label, width, ROW * (position + 1), toggle);
      rows.set(goal, row);
      return row.element;
    });
    return svg(
      "g",
      { class: "variable", transform: `translate(${x} ${y})` },
      svg("rect", { class: "box", width, height, rx: 6 }),
      svg("text", { class: "name", x: PADDING, y: 16 }, svg("title", {}, name), cut(name)),
      ...own,
    );
  });
  const arrows = layout.arrows.flatMap(({ path, head }) => [
    svg("path", { d: path }),
    svg("polygon", { points: head }),
  ]);
  const scale = Math.max(SMALLEST_SCALE, Math.min(1, (context.width() - 2) / layout.width));
  const size = { width: layout.width * scale, height: layout.height * scale };
  const drawing = svg(
    "svg",
    { viewBox: layout.viewBox, ...size, role: "group", "aria-label": "Network" },
    svg("g", { class: "arrows" }, ...arrows),
    ...nodes,
  );
  moveByArrows(
    drawing,
    [...rows.values()].map(({ element }) => element),
  );
  context.onNewer((newer) => {
    if (shapeOf(newer) !== shapeOf(item)) return false;
    [shown, wanted] = [newer, newer.evidence];
    update();
    return true;
  });
  const copy = () => copyText(`${item.opening}[${shown.evidence.join(", ")}]).`);
  update();
  return h(
    "div",
    { class: "network" },
    h(
      "div",
      { class: "facts" },
      h("span", { class: "badge" }, "Exact"),
      " ",
      status,
      " ",
      clear,
      " ",
      button("Copy query", copy, "button small"),
    ),
    h("div", { class: "scroller", tabindex: 0 }, drawing),
  );
}

/** All of a network but its numbers. @param {Network} network */
function shapeOf({ nodes, opening }) {
  const names = nodes.map(({ states }) => states.map((state) => state.slice(0, 2)));
  return JSON.stringify([opening, names, nodes.map(({ name, parents }) => [name, parents])]);
}

class Row {
  /** @param {string} name @param {string} label @param {number} width @param {number} top @param {() => unknown} toggle */
  constructor(name, label, width, top, toggle) {
    this.name = name;
    this.room = width - 2;
    this.bar = svg("rect", { class: "bar", x: 1, y: 1, height: ROW - 2 });
    this.figure = svg("text", { class: "figure", x: width - PADDING, y: 16 });
    this.element = svg(
      "g",
      { class: "state", role: "button", tabindex: -1, transform: `translate(0 ${top})` },
      svg("rect", { class: "target", x: 1, width: this.room, height: ROW }),
      this.bar,
      svg("text", { x: PADDING, y: 16 }, cut(label)),
      this.figure,
    );
    this.element.addEventListener("click", toggle);
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      event.stopPropagation();
      toggle();
    });
  }

  /** @param {number} probability @param {boolean} isGiven */
  set(probability, isGiven) {
    this.bar.setAttribute("width", String(probability * this.room));
    this.figure.textContent = percent(probability);
    this.element.setAttribute("aria-pressed", String(isGiven));
    this.element.setAttribute("aria-label", `${this.name}: ${rounded(probability)}`);
  }
}

/** The states are one stop for the Tab key. @param {SVGElement} drawing @param {SVGElement[]} states */
function moveByArrows(drawing, states) {
  let current = 0;
  states[0]?.setAttribute("tabindex", "0");
  drawing.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    event.stopPropagation();
    states[current].setAttribute("tabindex", "-1");
    const from = states.indexOf(/** @type {SVGElement} */ (event.target));
    current = (from + step + states.length) % states.length;
    states[current].setAttribute("tabindex", "0");
    states[current].focus();
  });
}

/** Only what is impossible or certain reads so. @param {number} probability */
function percent(probability) {
  if (probability <= 0 || probability >= 1) return probability > 0 ? "100%" : "0%";
  if (probability < 0.0005) return "<0.1%";
  return probability >= 0.9995 ? ">99.9%" : `${(100 * probability).toFixed(1)}%`;
}

/** Reckoned and not measured, so that a layout does not wait for the font. @param {string} text */
const widthOf = (text) => 6.8 * text.length + 2 * text.replace(/[^A-Zmw]/g, "").length;

/** @param {string} text */
const cut = (text) => (text.length > LONGEST ? `${text.slice(0, LONGEST - 1)}…` : text);
