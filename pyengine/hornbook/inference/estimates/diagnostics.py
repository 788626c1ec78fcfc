"""How far an estimate may be from the truth: intervals, and the diagnostics of chains."""

from __future__ import annotations

from math import cbrt, inf, sqrt
from typing import NamedTuple

import numpy as np

from ...worlds.arrays import picked
from .means import Numbered
from .samples import Array

Z = 1.959963984540054  # the normal quantile of a 95% interval
_STUDENT = (12.7062, 4.3027, 3.1824, 2.7764)  # for 1 to 4 degrees of freedom
_MOST_GROUPS = 64  # in a chunk
_COMPARED = 4  # groups of groups, for R-hat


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


def mean_interval(value: float, error: float, skew: float, freedom: float) -> tuple[float, float]:
    """Student's interval, stretched to the side of a long tail by Hall's transformation.

    `skew` is that of the estimate itself: the skewness of the values over the root of their count.
    """
    quantile = student_quantile(freedom)

    def untransformed(point: float) -> float:
        return 3 / skew * (cbrt(1 + skew * (point - skew / 6)) - 1) if abs(skew) > 1e-6 else point

    below, above = max(untransformed(quantile), quantile), min(untransformed(-quantile), -quantile)
    return value - error * below, value - error * above


class Groups:
    """One chunk's chains in constant space: sums by group, for each half of the run.

    A group is whole families of chains. Since families are independent, so are groups, however
    little a chain moves; copies of one starting draw are one family, and never count as agreeing.
    """

    def __init__(self, families: Array, worth: float) -> None:
        self.size = min(int(families[-1]) + 1, _MOST_GROUPS)
        self._of_chain = families * self.size // (families[-1] + 1)
        self.worth = worth  # independent draws of the state, at the least
        self.counts = np.zeros(2 * self.size)
        # The sums are of distances from a first value, so that their squares keep their digits.
        self.pivot: Array = None
        self.sums: Array = None
        self.squares: Array = None

    def add(self, chains: Array, is_late: Array, added: Numbered) -> None:
        numbers = added.numbers
        if not len(numbers):
            return
        size = len(self.counts)
        if self.pivot is None or len(self.pivot) < numbers.shape[1]:
            # Anything before the first list of numbers was a failure, which counts as zeros.
            self.pivot = numbers[0] * (self.pivot is None)
            self.sums, self.squares = np.zeros((2, size, numbers.shape[1]))
        cells = (2 * picked(self._of_chain, chains) + is_late).astype(np.intp)[added.counted]
        self.counts += np.bincount(cells, minlength=size)
        for column, distances in enumerate((numbers - self.pivot).T):
            self.sums[:, column] += np.bincount(cells, distances, size)
            self.squares[:, column] += np.bincount(cells, distances * distances, size)


class Scatter(NamedTuple):
    """The error of each column's mean, judged by independent parts of the samples."""

    squared_error: Array
    skew: Array
    parts: float  # their effective number
    freedom: float  # fewer, where a few parts make most of the error

    @classmethod
    def of(cls, shares: Array, deviations: Array) -> Scatter:
        """From each part's share of the weight, and what it adds to the mean's deviation."""
        parts, squared = 1 / float((shares * shares).sum()), (deviations**2).sum(0)
        skew = (deviations**3).sum(0) / np.maximum(squared**1.5, 1e-300)
        # Satterthwaite's degrees of freedom, from how well the squares' own sum is known
        concentration = float(((deviations**2 / np.maximum(squared, 1e-300)) ** 2).sum(0).max())
        freedom = min(parts - 1, 2 / max(concentration - 1 / len(shares), 1e-9) + 1)
        return cls(squared * parts / max(parts - 1, 1e-9), skew, parts, freedom)


def mixing(chunks: list[Groups], mean: Array) -> tuple[Scatter, float | None] | None:
    """The scatter of groups of chains, and R-hat. None if nothing has been counted."""
    chunks = [groups for groups in chunks if groups.pivot is not None]
    if not chunks:
        return None
    counts = np.concatenate([groups.counts for groups in chunks])[:, None]
    shifts = np.concatenate([np.tile(g.pivot - mean, (len(g.counts), 1)) for g in chunks])
    raw = np.concatenate([groups.sums + 0 * mean for groups in chunks])
    sums = raw + counts * shifts
    squares = np.concatenate([g.squares + 0 * mean for g in chunks]) + shifts * (raw + sums)
    counts, sums, squares = (x.reshape(-1, 2, x.shape[1]) for x in (counts, sums, squares))
    scatter = Scatter.of(counts.sum(1) / counts.sum(), sums.sum(1) / counts.sum())
    # Each chain starts from the posterior, so there is no call for short ones to agree.
    starts = np.unique(np.arange(_COMPARED) * len(counts) // _COMPARED)
    halves = [np.add.reduceat(x, starts).reshape(-1, x.shape[2]) for x in (counts, sums, squares)]
    return scatter, _r_hat(*halves) if len(starts) > 1 else None


def _r_hat(counts: Array, sums: Array, squares: Array) -> float | None:
    """None also if nothing varied, since standing still is no sign of agreement."""
    long_enough = counts[:, 0] >= 2
    if long_enough.sum() < 2:
        return None
    count, total, square = (x[long_enough] for x in (counts, sums, squares))
    within = ((square - total * total / count) / (count - 1)).mean(0).clip(0)
    between = (total / count).var(0, ddof=1)
    length = float(count.mean())
    ratios = [
        (length - 1) / length + b / w if w > 0 else inf
        for w, b in zip(within.tolist(), between.tolist(), strict=True)
        if w > 0 or b > 0
    ]
    return sqrt(max(ratios)) if ratios else None
