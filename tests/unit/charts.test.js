import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { numberTicks } from "../../web/render/chart/axes.js";
import { drawPie } from "../../web/render/chart/pie.js";
import { barSpan, pointsOf } from "../../web/render/chart/series.js";

const ticks = (range, whole) => numberTicks({}, range, { room: 600, level: true, whole }).labels;

test("years get whole ticks", () => {
  assert.deepEqual(ticks([2017.5, 2020.5], true), ["2018", "2019", "2020"]);
});

test("ticks differ, however close or large the values", () => {
  for (const range of [
    [1e8 + 1, 1e8 + 9],
    [123456.7, 123456.9],
    [1e-9, 3e-9],
    [5, 5],
    [-1e300, 1e300],
  ]) {
    const labels = ticks(range, false);
    assert.ok(labels.length >= 2);
    assert.equal(new Set(labels).size, labels.length);
  }
});

test("a stack grows up from zero and down from it, and takes one place beside other bars", () => {
  const bar = (y, stack) => ({ name: "", mark: "bar", x: ["a"], y: [y], axis: "y", stack });
  const chart = { x: { category: true }, series: [bar(1, 0), bar(-2, 0), bar(3, 0), bar(5)] };
  const ends = pointsOf(chart, ["a"]).map(([{ base, y }]) => `${base} ${y}`);
  assert.deepEqual(ends, ["0 1", "0 -2", "1 4", "0 5"]);
  const starts = chart.series.map((series) => barSpan(chart, series)[0]);
  assert.deepEqual(starts, [-0.36, -0.36, -0.36, 0]);
});

test("a pie gives each slice its share, and gathers the smallest of many", () => {
  const shares = (y) => {
    const pie = drawPie({ series: [{ mark: "pie", x: y.map((_, i) => `s${i}`), y }] }, 600);
    return [...pie.querySelectorAll("text")].map((label) => label.textContent);
  };
  assert.deepEqual(shares([1, 3]), ["s0 25%", "s1 75%"]);
  assert.equal(shares(Array(10).fill(1)).at(-1), "3 others 30%");
});
