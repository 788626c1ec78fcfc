import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { latestOnly } from "../../web/latest.js";

test("of the calls that wait only the last is made, after the one under way", async () => {
  const started = [];
  const slow = latestOnly((value) => new Promise((end) => started.push(() => end(value))));
  const first = slow(1);
  await tick();
  const later = [slow(2), slow(3)];
  await tick();
  assert.equal(started.length, 1);
  started[0]();
  await tick();
  started[1]();
  assert.deepEqual(await Promise.all([first, ...later]), [1, null, 3]);
});

test("a call that fails does not block the next", async () => {
  const run = latestOnly(async (value) => value.length);
  await assert.rejects(run(null));
  assert.equal(await run("ab"), 2);
});
