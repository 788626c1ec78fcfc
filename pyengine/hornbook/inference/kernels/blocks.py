"""Picking the variables that a local step changes. The tables are by row and world."""

import numpy as np

from ..estimates.samples import Array

_WIDE = 512  # worlds, from which a step for each row is faster than NumPy's sums down a table


def block_of(movable: Array, block: int, is_local: Array, generator: np.random.Generator) -> Array:
    """For each world that takes a local step, a uniform choice of so many of its variables."""
    seen = movable.astype(np.int16 if len(movable) < 1 << 15 else np.int32)
    if seen.shape[1] < _WIDE:
        seen = seen.cumsum(0, dtype=seen.dtype)
    else:
        for row in range(1, len(seen)):
            seen[row] += seen[row - 1]
    picked = np.zeros_like(movable)
    for ranks in _distinct_ranks(np.where(is_local, seen[-1], 0), block, generator):
        picked |= seen == ranks + 1
    return picked & movable


def log_way_back(before: Array, picked: Array, after: Array, block: int, is_retry: bool) -> Array:
    """How likely the way back is to pick the same block, over how likely this step was."""
    both = before & after[: len(before)]
    if is_retry:
        # The way back is as likely to need another attempt only if it has the same variables.
        differs = (before != after[: len(before)]).any(0) | after[len(before) :].any(0)
        return np.where(differs, -np.inf, 0.0)
    counts, new_counts = _counts(before), _counts(after)
    if not (counts != new_counts).any():
        return 0.0
    shared, chosen = _counts(both), _counts(both & picked)
    back = _log_chance_of_block(new_counts, shared, chosen, block)
    return back - _log_chance_of_block(counts, shared, chosen, block)


def _counts(table: Array) -> Array:
    return table.view(np.uint8).sum(0, np.uint8 if len(table) < 256 else np.intp).astype(np.intp)


def _distinct_ranks(counts: Array, block: int, generator: np.random.Generator) -> Array:
    """For each chain a uniform choice of `block` of its variables (Floyd's method); -1 for none."""
    ranks = np.full((max(min(block, int(counts.max(initial=0))), 1), len(counts)), -1, counts.dtype)
    for row in range(len(ranks)):
        top = counts - len(ranks) + row
        pick = (generator.random(len(counts)) * (top + 1)).astype(ranks.dtype)
        if row:
            pick = np.where((ranks[:row] == pick).any(0), top, pick)
        ranks[row] = np.where(top >= 0, pick, -1)
    return ranks


def _log_chance_of_block(counts: Array, shared: Array, redrawn: Array, block: int) -> Array:
    """Of picking, among the shared variables, exactly the redrawn ones (hypergeometric)."""
    if block == 1:
        return np.log(
            np.where(redrawn > 0, 1, np.where(counts, counts - shared, 1)) / counts.clip(1)
        )
    picked = np.minimum(counts, block)
    log_factorials = np.concatenate(
        [[0.0], np.log(np.arange(1, counts.max(initial=0) + 1)).cumsum()]
    )

    def log_ways(n: Array, k: Array) -> Array:
        ways = log_factorials[n.clip(0)] - log_factorials[k.clip(0)]
        return np.where((k >= 0) & (k <= n), ways - log_factorials[(n - k).clip(0, n)], -np.inf)

    return log_ways(counts - shared, picked - redrawn) - log_ways(counts, picked)
