/**
 * Lets a control that moves quickly drive a slow task. One call is under way at a time. Of those
 * that wait only the last is made, and the others give null, so no result comes after a newer one.
 * @template Value, Result
 * @param {(value: Value) => Promise<Result>} task
 * @returns {(value: Value) => Promise<Result | null>}
 */
export function latestOnly(task) {
  let calls = 0;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  return (value) => {
    const call = (calls += 1);
    const turn = queue.then(() => (call === calls ? task(value) : null));
    queue = turn.catch(() => {});
    return turn;
  };
}
