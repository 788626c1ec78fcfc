/** Where Graphviz puts a network's boxes and arrows. Only numbers go in and come out. */

import { layOutGraph } from "../../render/graphviz.js";

/** @typedef {{width: number, height: number, parents: number[]}} Box */

/**
 * @typedef {object} Layout
 * @property {string} viewBox
 * @property {number} width
 * @property {number} height
 * @property {{x: number, y: number}[]} corners The top left of each box.
 * @property {{path: string, head: string}[]} arrows
 */

const POINTS_AN_INCH = 72;
const MARGIN = 6;
const MANY = 150;
const MOST_KEPT = 8;

/** A dragged probability redraws the same network many times a second. @type {Map<string, Promise<Layout>>} */
const kept = new Map();

/** @param {Box[]} boxes */
export function layOut(boxes) {
  const lines = boxes.flatMap(({ width, height, parents }, index) => [
    `n${index} [id=n${index}, width=${width / POINTS_AN_INCH}, height=${height / POINTS_AN_INCH}]`,
    ...parents.map((parent) => `n${Number(parent)} -> n${index}`),
  ]);
  const haste = boxes.length > MANY ? "nslimit=1, nslimit1=1, mclimit=0.2, splines=line," : "";
  const source = `digraph { graph [${haste} nodesep=0.2, ranksep=0.35]
    node [shape=box, fixedsize=true, label=""] edge [arrowsize=0.7] ${lines.join("\n")} }`;
  const layout = kept.get(source) ?? layOutGraph(source, "dot").then((svg) => read(svg, boxes));
  kept.delete(source);
  kept.set(source, layout);
  layout.catch(() => kept.delete(source));
  if (kept.size > MOST_KEPT) kept.delete([...kept.keys()][0]);
  return layout;
}

/** @param {string} svg @param {Box[]} boxes @returns {Layout} */
function read(svg, boxes) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml");
  const corners = boxes.map((_, index) => {
    const outline = drawing.getElementById(`n${index}`)?.querySelector("polygon");
    const points = (outline?.getAttribute("points") ?? "").split(" ").map((p) => p.split(","));
    const [x, y] = [0, 1].map((axis) => Math.min(...points.map((point) => Number(point[axis]))));
    return { x, y };
  });
  const arrows = [...drawing.querySelectorAll(".edge")].map((edge) => ({
    path: edge.querySelector("path")?.getAttribute("d") ?? "",
    head: edge.querySelector("polygon")?.getAttribute("points") ?? "",
  }));
  const size = (drawing.documentElement.getAttribute("viewBox") ?? "").split(" ").map(Number);
  const [width, height] = [size[2] + MARGIN, size[3] + MARGIN];
  return {
    viewBox: `${-MARGIN} ${MARGIN - height} ${width} ${height}`,
    width,
    height,
    corners,
    arrows,
  };
}
