/** Small helpers for building the page. Strings always become text, never markup. */

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Makes an element. A function becomes a listener (`onclick`); `false` and `undefined` are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {string} [className]
 */
export function button(label, onclick, className = "button") {
  return h("button", { type: "button", class: className, onclick }, label);
}

/**
 * Hands the user a file.
 * @param {string} filename
 * @param {BlobPart} content
 * @param {string} type
 */
export function download(filename, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Calls `action` once the calls have paused for `delay` milliseconds.
 * @param {() => unknown} action
 * @param {number} delay
 */
export function debounce(action, delay) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(action, delay);
  };
}
