/** One renderer for each kind of picture. To add a kind, add a line to `RENDERERS`. */

import { button, download, h } from "../dom.js";
import { layOutGraph } from "./graphviz.js";
import { renderProse, renderTex } from "./prose.js";
import { sanitise } from "./sanitise.js";
import { renderTable } from "./table.js";

/** @import { Chart, Image, Picture } from "../kernel/protocol.js" */

/**
 * @typedef {object} Context
 * @property {string} name For downloads.
 * @property {() => number} width The room there is, in pixels.
 * @property {(id: number) => Promise<string>} fetchRest
 */

const SMALLEST_SCALE = 0.6;
/** A chart is drawn again when its room has changed by this many pixels. */
const SLACK = 40;

/** @type {{[Type in Picture["type"]]: (picture: Extract<Picture, {type: Type}>, context: Context) => Element | Promise<Element>}} */
const RENDERERS = {
  table: renderTable,
  chart: renderChart,
  graphviz: async ({ source, engine }, { name }) =>
    drawing(await layOutGraph(source, engine), name),
  svg: ({ source }, { name }) => drawing(source, name),
  tex: ({ source }) => renderTex(source, true),
  html: ({ source }) => renderProse("html", source),
  image: renderImage,
};

/** @param {{type: string}} item @returns {item is Picture} */
export const isPicture = (item) => Object.hasOwn(RENDERERS, item.type);

/**
 * @param {Picture} picture
 * @param {Context} context
 * @returns {Promise<Element>}
 */
export async function renderPicture(picture, context) {
  return RENDERERS[picture.type](/** @type {never} */ (picture), context);
}

/** @param {Chart} chart @param {Context} context */
async function renderChart(chart, { name, width }) {
  const { drawChart } = await import("./chart.js");
  const room = () => Math.min(Math.max(width(), 280), 720);
  let drawnFor = room();
  const draw = () => figure(drawChart(chart, drawnFor), "chart", name);
  const element = draw();
  // Only scaled, as when a phone is turned, its labels would be too small to read.
  const fit = () => {
    if (!element.clientWidth || Math.abs(room() - drawnFor) < SLACK) return;
    drawnFor = room();
    element.replaceChildren(...draw().childNodes);
  };
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(element);
  return element;
}

/** @param {Image} picture */
async function renderImage({ base64 }) {
  const src = `data:image/png;base64,${base64}`;
  const image = h("img", { class: "drawing", alt: "Picture", src });
  await new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = () => reject(new Error("The picture is not PNG."));
  });
  return image;
}

/** @param {string} markup @param {string} name */
function drawing(markup, name) {
  const svg = sanitise(markup.slice(Math.max(0, markup.indexOf("<svg")))).querySelector("svg");
  if (!svg) throw new Error("The picture is not SVG.");
  svg.setAttribute("role", svg.querySelector("a[href]") ? "group" : "img");
  const labels = [...svg.querySelectorAll("text")].slice(0, 30).map((label) => label.textContent);
  svg.setAttribute("aria-label", labels.length ? `Drawing with ${labels.join(", ")}` : "Drawing");
  // A wide drawing shrinks only while its labels can be read, and then scrolls.
  const width = svg.getAttribute("width") ?? "";
  if (/^[\d.]+(pt|px)?$/.test(width)) {
    svg.style.minWidth = `calc(${width.replace(/\d$/, "$&px")} * ${SMALLEST_SCALE})`;
  }
  return figure(svg, "drawing", name);
}

/** @param {SVGElement} svg @param {string} kind @param {string} name */
function figure(svg, kind, name) {
  const save = () => download(`${name}.svg`, standalone(svg), "image/svg+xml");
  const tools = h("div", { class: "tools" }, button("Download SVG", save, "link-button"), "\n");
  const frame = h("div", { class: kind }, svg);
  if (kind === "drawing") frame.tabIndex = 0;
  frame.style.overflowX = "auto";
  return h("figure", {}, frame, "\n", tools);
}

/** @param {SVGElement} svg */
function standalone(svg) {
  const copy = /** @type {SVGElement} */ (svg.cloneNode(true));
  for (const tooltip of copy.querySelectorAll(".transient")) tooltip.remove();
  copy.style.fontFamily = "Inter, Helvetica, Arial, sans-serif";
  copy.style.background = "white";
  return new XMLSerializer().serializeToString(copy);
}
