"""How far an estimate may be from the truth: intervals, and the diagnostics of chains."""

from __future__ import annotations

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from .samples import Array

Z = 1.959963984540054  # the normal quantile of a 95% interval
_STUDENT = (12.7062, 4.3027, 3.1824, 2.7764)  # for 1 to 4 degrees of freedom
_STRETCHES = 4
_BLOCKS = 32  # in a stretch


def student_quantile(freedom: float) -> float:
    if freedom < 5:
        return _STUDENT[max(int(freedom), 1) - 1]
    # The Cornish-Fisher expansion, good to three digits from here on.
    return Z + (2.372272 + (2.822499 + 2.555850 / freedom) / freedom) / freedom


def wilson_interval(share: float, samples: float, quantile: float = Z) -> tuple[float, float]:
    """The interval of a proportion, which stays sensible at 0 and at 1."""
    slack = quantile * quantile / samples
    centre = (share + slack / 2) / (1 + slack)
    reach = sqrt(slack * share * (1 - share) + slack * slack / 4) / (1 + slack)
    return (centre - reach if share > 0 else 0.0), (centre + reach if share < 1 else 1.0)


class Trace:
    """The history of one chunk's chains in constant space: sums over blocks of steps.

    The chains are laid end to end and cut into four stretches, which the diagnostics compare. With
    four chains a stretch is a chain; with thousands of short ones, it is a quarter of them.
    """

    def __init__(self, chains: int, steps: int, starts_exactly: bool) -> None:
        length = chains * steps
        self.starts_exactly = starts_exactly
        self.length = length
        self.cells = _STRETCHES * min(_BLOCKS, length // (2 * _STRETCHES) * 2)
        self.reach = -(-self.cells // chains)  # blocks further apart share no chain
        self.counts = np.zeros(self.cells)
        # The sums are of distances from a first value, so that their squares keep their digits.
        self.pivot: Array = None
        self.sums: Array = None
        self.squares: Array = None

    def add(self, positions: Array, numbers: Array) -> None:
        if not len(numbers) or not self.cells:
            return
        if self.pivot is None or len(self.pivot) < numbers.shape[1]:
            # Anything before the first list of numbers was a failure, which counts as zeros.
            self.pivot = numbers[0] * (self.pivot is None)
            self.sums, self.squares = np.zeros((2, self.cells, numbers.shape[1]))
        cells = (positions.astype(np.int64) * self.cells // self.length).astype(np.intp)
        self.counts += np.bincount(cells, minlength=self.cells)
        for column, distances in enumerate((numbers - self.pivot).T):
            self.sums[:, column] += np.bincount(cells, distances, self.cells)
            self.squares[:, column] += np.bincount(cells, distances * distances, self.cells)


class Mixing(NamedTuple):
    squared_error: Array  # of the mean of each column
    freedom: float
    r_hat: float | None


def mixing(traces: list[Trace], mean: Array) -> Mixing | None:
    """Judge chains by their blocks. None if they are too short to tell anything."""
    traces = [t for t in traces if t.pivot is not None and t.cells == traces[0].cells]
    if not traces:
        return None
    counts = np.array([t.counts[:, None] for t in traces])
    shifts = np.array([t.pivot - mean for t in traces])[:, None]
    raw = np.array([t.sums + 0 * mean for t in traces])
    sums = raw + counts * shifts
    squares = np.array([t.squares + 0 * mean for t in traces]) + shifts * (raw + sums)
    stretches = _STRETCHES * len(traces)
    counts, sums, squares = (x.reshape(stretches, -1, x.shape[2]) for x in (counts, sums, squares))
    reach = max(trace.reach for trace in traces)
    columns = sums.transpose(2, 0, 1)
    variances, lags = zip(*(_long_run_variance(s, reach) for s in columns), strict=True)
    error = np.array(variances) * counts.size / counts.sum() ** 2
    freedom = max(counts.size / (2 * max(lags) + 1), stretches) - 1
    if traces[0].starts_exactly:
        # Each chain is then right however little it moves, so there is no call for short ones to
        # agree: compare them in four large groups.
        counts, sums, squares = (
            x.reshape(len(traces), _STRETCHES, *x.shape[1:]).sum(0) for x in (counts, sums, squares)
        )
    return Mixing(error, freedom, _split_r_hat(counts, sums, squares))


def _long_run_variance(series: Array, reach: int) -> tuple[float, int]:
    """Geyer's initial positive sequence over (stretch, block), and the last lag that it took.

    The series are distances from the mean of all chains, so chains that disagree stay correlated
    at every lag.
    """
    blocks: int = series.shape[1]
    size: int = series.size

    def covariance(lag: int) -> float:
        return float((series[:, lag:] * series[:, : blocks - lag]).sum()) / size

    total = covariance(0) + 2 * max(covariance(1), 0)
    last = 1
    while (
        last < reach
        and last + 2 < blocks
        and (pair := covariance(last + 1) + covariance(last + 2)) > 0
    ):
        total += 2 * pair
        last += 2
    # Taking the mean from the same series shrinks each covariance; put that back.
    return total / max(1 - min(2 * last + 1, blocks) / size, 0.25), last


def _split_r_hat(counts: Array, sums: Array, squares: Array) -> float | None:
    halves = [x.reshape(2 * len(x), -1, x.shape[2]).sum(1) for x in (counts, sums, squares)]
    long_enough = halves[0][:, 0] >= 2
    if long_enough.sum() < 2:
        return None
    count, total, square = (x[long_enough] for x in halves)
    within = ((square - total * total / count) / (count - 1)).mean(0).clip(0)
    between = (total / count).var(0, ddof=1)
    length = float(count.mean())
    ratios = [
        (length - 1) / length + b / w if w > 0 else inf if b > 0 else 1.0
        for w, b in zip(within.tolist(), between.tolist(), strict=True)
    ]
    return sqrt(max(ratios))
