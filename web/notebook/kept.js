/** The form in which outputs are kept across visits, and built into the gallery. */

/** @import { DoneEvent, Item } from "../kernel/protocol.js" */
/** @import { Run } from "./provenance.js" */

/**
 * @typedef {object} KeptOutput
 * @property {Item[]} items As the engine sent them: they are sanitised each time that they are shown.
 * @property {Pick<DoneEvent, "status" | "more"> & {seconds?: number}} ending
 * @property {Run} run
 */

const VERSION = 1;
export const MOST_IN_A_CELL = 1_000_000;
export const MOST_IN_A_NOTEBOOK = 5_000_000;

/** @type {Item} */
const TOO_LARGE = {
  type: "diagnostic",
  severity: "info",
  message: "This output was too large to keep. Run the cell to see it.",
  place: null,
};

/** @param {[name: string, output: KeptOutput][]} outputs @returns {string} JSON. */
export function writeKept(outputs) {
  let room = MOST_IN_A_NOTEBOOK;
  const cells = outputs.map(([name, output]) => {
    const whole = JSON.stringify([name, output]);
    if (whole.length > Math.min(room, MOST_IN_A_CELL)) {
      const ending = { ...output.ending, more: false };
      return JSON.stringify([name, { ...output, ending, items: [TOO_LARGE] }]);
    }
    room -= whole.length;
    return whole;
  });
  return `{"version":${VERSION},"cells":[${cells.join(",")}]}`;
}

/** Anything else is as good as no outputs. @param {any} data @returns {Map<string, KeptOutput>} */
export function readKept(data) {
  const cells = data?.version === VERSION && Array.isArray(data.cells) ? data.cells : [];
  return new Map(cells.filter((/** @type {any} */ each) => isOutput(each?.[1])));
}

/** @param {any} output */
const isOutput = (output) =>
  Array.isArray(output?.items) &&
  output.items.every((/** @type {any} */ item) => typeof item?.type === "string") &&
  output.ending &&
  Array.isArray(output.run?.writes);
