/** The steps of a trace. The kernel sends them a stretch at a time: see `display/traces.py`. */

/** @import { Reply } from "../../cells/views.js" */
/** @import { Item, Place } from "../../kernel/protocol.js" */

/**
 * @typedef {object} Trace
 * @property {"trace"} type
 * @property {string} query To run again for another stretch.
 * @property {number} first The number of its first step.
 * @property {[string, number, number, string, string, number | null][]} steps Port, depth, the
 *   call's number, the goal, its predicate, and an index in `places`.
 * @property {[Place, Place][]} places
 * @property {"answer" | "failure" | "error" | "more"} ending
 * @property {Item} [proof]
 */

/**
 * @typedef {object} Step
 * @property {number} number
 * @property {string} port
 * @property {number} depth
 * @property {number} call
 * @property {string} goal
 * @property {string} predicate
 * @property {[Place, Place] | undefined} span
 * @property {Trace["ending"] | undefined} ending On the last step of a stretch.
 */

/** @typedef {{goal: string, test: (step: Step) => boolean}} Target The same, for the kernel and here. */

/** @param {string} text */
const atom = (text) => `'${text.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}'`;

/** The next port of this call. @param {number} call @returns {Target} */
export const leaves = (call) => ({ goal: `call(${+call})`, test: (step) => step.call === call });

/** @param {Set<string>} predicates @param {{cell: string, line: number}[]} lines @returns {Target} */
export const atBreakpoint = (predicates, lines) => ({
  goal: [
    ...[...predicates].map((predicate) => `predicate(${atom(predicate)})`),
    ...lines.map(({ cell, line }) => `line(${atom(cell)}, ${line})`),
  ].join(", "),
  test: ({ predicate, span }) =>
    predicates.has(predicate) ||
    lines.some(({ cell, line }) => span?.[0].cell === cell && span[0].line === line),
});

export class Stretches {
  /** @type {Map<number, Step>} */
  #steps = new Map();
  #query;
  #runGoal;

  /** @param {Trace} trace @param {(goal: string) => Promise<Reply>} runGoal */
  constructor(trace, runGoal) {
    this.#query = trace.query;
    this.#runGoal = runGoal;
    this.first = this.#keep(trace);
    this.end = trace.first + trace.steps.length - 1;
  }

  /**
   * The next step that meets the target, or else the last before an answer, a failure or an error.
   * @param {Step | null} from Null for the very start.
   * @param {Target} target
   * @returns {Promise<{step?: Step, note?: string}>}
   */
  async next(from, target) {
    if (from?.ending && from.ending !== "more") return {};
    let last = from?.number ?? 0;
    for (let step; (step = this.#steps.get(last + 1)); last++) {
      if (target.test(step) || (from && step.ending && step.ending !== "more")) return { step };
    }
    const goal = `'$trace_from'(${last}, [${target.goal}], (${this.#query}\n))`;
    const { items, note } = await this.#runGoal(goal);
    const trace = /** @type {{type: string}[]} */ (items).find(({ type }) => type === "trace");
    if (trace) return { step: this.#keep(/** @type {Trace} */ (trace)) };
    return { note: note || "No further step is there to stop at." };
  }

  /** @param {Trace} trace @returns {Step} Its first step. */
  #keep({ first, steps, places, ending }) {
    const kept = steps.map(([port, depth, call, goal, predicate, place], index) => ({
      ...{ number: first + index, port, depth, call, goal, predicate },
      span: place === null ? undefined : places[place],
      ending: index === steps.length - 1 ? ending : undefined,
    }));
    for (const step of kept) this.#steps.set(step.number, step);
    return kept[0];
  }
}
