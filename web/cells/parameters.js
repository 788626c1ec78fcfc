/** The form that `parameters/1` gives a query. It outlasts each run, so a drag is never broken. */

import { button, h } from "../dom.js";
import { parametersOf } from "../notebook/scope.js";

/** @import { Field, Item } from "../kernel/protocol.js" */
/** @import { Cell } from "../notebook/content.js" */
/** @import { Notebook } from "../notebook/notebook.js" */

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */
/** @typedef {{field: Field, shape: string, controls: Control[], element: HTMLElement}} Row */

export class ParameterForm {
  element = h("div", { class: "parameters", role: "group", "aria-label": "Parameters" });
  #cell;
  #notebook;
  #run;
  /** @type {Row[]} */
  #rows = [];
  #reset = button("Reset", () => this.#change({}, true), "link-button");

  /** @param {Cell} cell @param {Notebook} notebook @param {() => void} run */
  constructor(cell, notebook, run) {
    this.#cell = cell;
    this.#notebook = notebook;
    this.#run = run;
    this.hide();
  }

  /**
   * One field's bounds may follow another's value, so a row that has not changed stays in place.
   * @param {Item[]} items A run's output.
   * @param {boolean} isWhole If not, more fields may come, and the rows that it lacks stay too.
   */
  show(items, isWhole) {
    const old = this.#rows;
    const rows = fieldsIn(items).map((field) => {
      const shape = JSON.stringify({ ...field, value: null });
      return old.find((row) => row.shape === shape) ?? this.#row(field, shape);
    });
    const names = new Set(rows.map(({ field }) => field.name));
    if (!isWhole) rows.push(...old.filter(({ field }) => !names.has(field.name)));
    if (!rows.length) return this.hide();
    this.#rows = rows;
    for (const row of old) if (!rows.includes(row)) row.element.remove();
    [...rows.map(({ element }) => element), this.#reset].forEach((element, index) => {
      const there = this.element.children[index] ?? null;
      if (there !== element) this.element.insertBefore(element, there);
    });
    this.element.hidden = false;
    this.#fill(rows.filter((row) => !old.includes(row)));
  }

  /** @param {Field} field @param {string} shape @returns {Row} */
  #row(field, shape) {
    const controls = controlsFor(field);
    for (const control of controls) this.#listen(control, field);
    const element = h("div", { class: "parameter" }, h("span", {}, labelOf(field)), controls);
    return { field, shape, controls, element };
  }

  hide() {
    this.#rows = [];
    this.element.replaceChildren();
    this.element.hidden = true;
  }

  /** Shows the cell's values. @param {Control} [source] The control that has just set them. */
  update(source) {
    this.#fill(this.#rows, source);
  }

  /** @param {Row[]} rows @param {Control} [source] */
  #fill(rows, source) {
    const values = parametersOf(this.#cell);
    for (const { field, controls } of rows) {
      const value = values[field.name] ?? String(field.default ?? "");
      for (const control of controls.filter((each) => each !== source)) {
        if (control instanceof HTMLInputElement && control.type === "checkbox")
          control.checked = value === "true";
        else control.value = value;
      }
    }
  }

  /** @param {Control} control @param {Field} field */
  #listen(control, field) {
    // Half-typed text is kept, and run only when it is complete.
    const typed = control.type === "text" || control.type === "number";
    control.addEventListener("input", () => {
      const ticked = control instanceof HTMLInputElement && control.type === "checkbox";
      const value = ticked ? String(control.checked) : control.value;
      const values = { ...parametersOf(this.#cell), [field.name]: value };
      const same = control.type === "range" ? +value === Number(field.default) : false;
      if (same || value === field.default) delete values[field.name];
      this.#change(values, !typed, control);
    });
    if (typed) control.addEventListener("change", this.#run);
  }

  /** @param {Record<string, string>} values @param {boolean} run @param {Control} [source] */
  #change(values, run, source) {
    this.#notebook.setParameters(this.#cell, values);
    this.update(source);
    if (run) this.#run();
  }
}

/** Those of every `parameters/1` in a run, each name once. @param {Item[]} items @returns {Field[]} */
export function fieldsIn(items) {
  const fields = items.flatMap((item) => (item.type === "parameters" ? item.fields : []));
  const named = fields.filter((field) => typeof field?.name === "string");
  return [...new Map(named.map((field) => [field.name, field])).values()];
}

/** @param {Field} field */
export const labelOf = ({ label, name }) => String(label || name);

/** @param {Field} field @returns {Control[]} */
function controlsFor(field) {
  const { kind, min, max, choices } = field;
  const named = { "aria-label": labelOf(field) };
  if (kind === "boolean") return [h("input", { ...named, type: "checkbox" })];
  if (kind === "choice") {
    const options = [choices ?? []].flat().map((each) => h("option", { value: each }, `${each}`));
    return [h("select", named, options)];
  }
  if (kind !== "integer" && kind !== "float")
    return [h("input", { ...named, type: "text", spellcheck: "false", autocapitalize: "off" })];
  const bounds = { min: min ?? undefined, max: max ?? undefined };
  const whole = kind === "integer" && 1;
  const box = h("input", {
    ...named,
    ...bounds,
    type: "number",
    placeholder: field.default,
    step: field.step ?? (whole || "any"),
  });
  if (typeof min !== "number" || typeof max !== "number") return [box];
  // A power of ten that gives a hundred steps or more.
  const step = field.step ?? (whole || Number(`1e${Math.floor(Math.log10(max - min || 1)) - 2}`));
  box.ariaLabel = `${labelOf(field)}, as a number`;
  return [h("input", { ...named, ...bounds, type: "range", step }), box];
}
