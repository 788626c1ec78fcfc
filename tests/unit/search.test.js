import assert from "node:assert/strict";
import { test } from "node:test";
import { searchReference, searchSections } from "../../web/help/search.js";

const entry = (name, arity, topic, doc, more) => ({ name, arity, topic, doc, ...more });
const SAMPLER = { keywords: "sampler simulate monte carlo" };
const ENTRIES = [
  entry("average", 2, "cplint_util", "The mean of samples."),
  entry("beta", 2, "cplint_util", "The multivariate beta function."),
  entry("beta", 3, "distributions", "X is a float.", { kind: "distribution" }),
  entry("bitmap", 2, "terms", "Bits."),
  entry("map", 3, "exact inference", "The likeliest choices."),
  entry("mc_mh_sample", 4, "sampling", "By Metropolis-Hastings.", { keywords: "mcmc" }),
  entry("mc_rejection_sample_arg", 5, "sampling", "By rejection.", SAMPLER),
  entry("mc_sample", 4, "sampling", "By forward sampling.", SAMPLER),
  entry("mc_sample", 3, "sampling", "By forward sampling.", SAMPLER),
  entry("=..", 2, "inspection", "A term as a list."),
];
const found = (query) => searchReference(ENTRIES, query).map((e) => `${e.name}/${e.arity}`);

test("the samplers come first, the everyday before the rest, and each name once before any twice", () => {
  const samplers = ["mc_sample/3", "mc_mh_sample/4", "mc_rejection_sample_arg/5"];
  assert.deepEqual(found("sample"), [...samplers, "average/2", "mc_sample/4"]);
  assert.deepEqual(found("mc_sample"), ["mc_sample/3", "mc_sample/4"]);
  assert.deepEqual(found("MCMC"), ["mc_mh_sample/4"]);
});

test("a distribution comes before a library predicate of its name", () => {
  assert.deepEqual(found("beta"), ["beta/3", "beta/2"]);
  assert.deepEqual(found("beta/2"), ["beta/2"]);
});

test("every word must start a word of the entry, and signs are taken as they are", () => {
  assert.deepEqual(found("map"), ["map/3"]);
  assert.deepEqual(found("rejection sampling"), ["mc_rejection_sample_arg/5"]);
  assert.deepEqual(found("=.."), ["=../2"]);
  assert.deepEqual(found("a(["), []);
});

test("a page on using Hornbook comes before one on its inside", () => {
  const sections = [
    { page: "performance", title: "Performance", heading: "Sampling", text: "sample\nsample" },
    { page: "models", title: "Models", heading: "Actions", text: "sample" },
  ];
  const pages = searchSections(sections, "sample").map(({ page }) => page);
  assert.deepEqual(pages, ["models", "performance"]);
});
