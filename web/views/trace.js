/** Steps through the ports that the tracer recorded, and lights each one's place in the program. */

import { button, h } from "../dom.js";
import { count } from "../format.js";
import { Stretches, atBreakpoint, leaves } from "./trace/stretches.js";

/** @import { ViewContext } from "../cells/views.js" */
/** @import { Step, Target, Trace } from "./trace/stretches.js" */

const STEPS_SHOWN = 200;
const DEEPEST_INDENT = 16;
const ANY = { goal: "any", test: () => true };
const ENDINGS = {
  answer: "The goal has an answer.",
  failure: "The goal fails.",
  error: "The goal raises an error.",
  more: "",
};

/** @param {Trace} trace @param {ViewContext} context */
export default function show(trace, context) {
  const stretches = new Stretches(trace, (goal) => context.runGoal(goal));
  /** @type {Step[]} The steps that have been visited; the last is the current one. */
  const path = [stretches.first];
  /** @type {Set<string>} */
  const watched = new Set();
  const list = h("ol", { tabindex: 0, "aria-label": "Steps" });
  const status = h("p", { class: "quiet", role: "status" });
  const current = () => path[path.length - 1];
  const isOpen = () => ["Call", "Redo"].includes(current().port);
  let waiting = false;

  /** @param {Step | null} from @param {Target} target */
  async function go(from, target) {
    if (waiting) return;
    waiting = true;
    status.textContent = "Running…";
    const { step, note } = await stretches.next(from, target);
    waiting = false;
    if (step) path.splice(path.filter(({ number }) => number < step.number).length, Infinity, step);
    draw(note);
  }

  function back() {
    if (path.length > 1) path.pop();
    draw();
  }

  function toggleWatch() {
    if (!watched.delete(current().predicate)) watched.add(current().predicate);
    draw();
  }

  const skip = () => go(current(), isOpen() ? leaves(current().call) : ANY);
  const leap = () => go(current(), atBreakpoint(watched, context.breakpoints()));
  /** @type {[string, string, string, () => unknown][]} */
  const commands = [
    ["Back", "ArrowLeft", "Undo the last move", back],
    ["Step", "ArrowRight", "Go to the next port", () => go(current(), ANY)],
    ["Skip", "s", "Go to the end of this call", skip],
    ["Retry", "r", "Go back to the start of this call", () => go(null, leaves(current().call))],
    ["Continue", "c", "Go to the next breakpoint. Click a line's number to set one", leap],
    ["Break", "b", "Stop at each port of this predicate", toggleWatch],
  ];
  const buttons = commands.map(([label, key, help, action]) =>
    Object.assign(button(label, action, "button small"), {
      title: `${help} (${key.replace("Arrow", "")})`,
    }),
  );

  function draw(note = "", light = true) {
    const step = current();
    list.replaceChildren(...path.slice(-STEPS_SHOWN).map(row));
    list.lastElementChild?.setAttribute("aria-current", "step");
    list.scrollTop = list.scrollHeight;
    Object.assign(buttons[buttons.length - 1], {
      textContent: `Break at ${step.predicate}`,
      ariaPressed: String(watched.has(step.predicate)),
    });
    const total = trace.ending === "more" ? "" : ` of ${count(stretches.end)}`;
    const ending = step.ending ? ENDINGS[step.ending] : "";
    status.textContent = `Step ${count(step.number)}${total}. ${note || ending}`;
    if (light) context.light(step.span?.[0] ?? null, step.span?.[1]);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const command = commands.find(([, key]) => key === event.key);
    if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    command[3]();
  }

  draw("", false);
  const { proof } = trace;
  return h(
    "div",
    { class: "tracer", role: "group", "aria-label": "Tracer", onkeydown },
    h("div", { class: "moves" }, buttons),
    list,
    status,
    proof && h("details", {}, h("summary", {}, "Proof tree"), context.render(proof)),
  );
}

/** @param {Step} step */
function row({ port, depth, goal }) {
  const item = h(
    "li",
    { "data-port": port },
    h("b", {}, `${port}:`),
    h("span", { class: "quiet" }, ` (${depth}) `),
    h("code", {}, goal),
  );
  item.style.paddingLeft = `${Math.min(depth, DEEPEST_INDENT)}ch`;
  return item;
}
