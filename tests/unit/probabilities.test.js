import assert from "node:assert/strict";
import { test } from "node:test";
import { choicesIn, moveProbability, rowsIn } from "../../web/editor/probabilities.js";

const found = (text, read = choicesIn) =>
  read(text).map((group) => group.map(({ from, to }) => text.slice(from, to)).join(" "));

function moved(text, steps, index = 0) {
  const [group] = choicesIn(text);
  for (const { from, to, insert } of moveProbability(group, group[index], steps).reverse())
    text = text.slice(0, from) + insert + text.slice(to);
  return text;
}

test("probabilities are found in every notation, grouped by their choice", () => {
  for (const [text, groups] of [
    ["0.3::a. 0.2::b; 0.5::c :- a.", ["0.3", "0.2 0.5"]],
    ["a:0.3. b(1):1/6 ; b(2) : 5/6 :- a.\nc:1.", ["0.3", "1/6 5/6", "1"]],
    ["a:1/6.\nb:1e-3:-a.", ["1/6", "1e-3"]],
    ["(1/2)::a; (1/4)::b. c:(1/3); d:1r3. 1r4::e.", ["1/2 1/4", "1/3 1r3", "1r4"]],
    ["(0.1::a ; 0.2::b) <- c.", ["0.1 0.2"]],
    ["d(X):discrete(X, [1:0.25, 0:0.75]).", ["0.25 0.75"]],
    ["c ~ finite([0.4:a, 0.6:b]) := true.", ["0.4 0.6"]],
    ["values(bit, [0, 1], [0.4, 0.6]). map_query 0.1::a. b:0.2:-\\+a.", ["0.4 0.6", "0.1", "0.2"]],
    [":- set_sw(coin, [0.5, 0.5]).", ["0.5 0.5"]],
    [
      "x(X):bernoulli(X, 0.3). y ~ bernoulli(0.2). z(X):binomial(X, 1, 0.5).",
      ["0.3", "0.2", "0.5"],
    ],
    ["x(X):discrete(X, [0.5:0.25, 1.0:0.75]).", ["0.25 0.75"]],
  ])
    assert.deepEqual(found(text), groups, text);
});

test("other numbers are left alone", () => {
  for (const text of [
    "a(0.3). b :- X is 0.5, m:0.5. % c:0.5.",
    "a:1-0.3. b:0.3*0.5. c:2. '0.3::a'. /* 0.5::d. */",
    "a:(1/2)*0.5. b(1):(1)-0.3. (1/2)/2::c.",
    "x(X):gaussian(X, 0, 1). t(0.5)::a. l([0.5, 0.5]).",
  ])
    assert.deepEqual(found(text), [], text);
});

test("the rows of a BIF table are choices", () => {
  const text = "probability ( a ) { table 0.2, 0.8; }\nprobability ( b | a ) { (0) 1.0, 0.0; }";
  assert.deepEqual(found(text, rowsIn), ["0.2 0.8", "1.0 0.0"]);
});

test("a probability moves by hundredths, or finer near 0 and 1, and stays within them", () => {
  assert.equal(moved("a:0.3.", 12), "a:0.42.");
  assert.equal(moved("a:0.002.", 1), "a:0.003.");
  assert.equal(moved("a:0.999.", -1), "a:0.998.");
  assert.equal(moved("a:0.3.", 500), "a:1.0.");
  assert.equal(moved("a:0.3.", -500), "a:0.0.");
  assert.equal(moved("a:(1/4); b:3r4.", 5), "a:(0.3); b:0.7.");
  assert.equal(moved("a:1/6.", 0), "a:1/6.");
});

test("the other outcomes make room only where they must", () => {
  assert.equal(moved("a:0.2;b:0.6;c:0.2.", 40), "a:0.6;b:0.3;c:0.1.");
  assert.equal(moved("a:1;b:0;c:0.", -50), "a:0.5;b:0.25;c:0.25.");
  assert.equal(moved("a:0.2;b:0.3.", 10), "a:0.3;b:0.3.");
  assert.equal(moved("a:0.2;b:0.3.", 60), "a:0.8;b:0.2.");
  for (let steps = -40; steps < 70; steps += 1) {
    const [group] = choicesIn(moved("a:1/3;b:1/7;c:11/21.", steps));
    assert.ok(Math.abs(group.reduce((sum, { value }) => sum + value, 0) - 1) < 1e-12);
  }
});
