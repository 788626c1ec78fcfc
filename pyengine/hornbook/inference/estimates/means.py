"""Weighted means that merge, with the sums that their errors need."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from math import comb, exp, log

import numpy as np

from ...worlds.arrays import picked
from .samples import FAILED, Array, Samples, relative_weights, uneven_lists_error

# The sums kept are of w^i d^j for these (i, j): w is a weight, and d the distance from the mean.
_POWERS = ((1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1), (3, 2), (3, 3))


@dataclass(frozen=True)
class Mean:
    """A weighted mean of each column. With no columns it keeps account of the weights alone."""

    order: int
    log_scale: float  # every weight is relative to this
    value: Array
    sums: dict[tuple[int, int], Array]
    largest: Array  # about the largest (w d)^2

    @classmethod
    def of(cls, numbers: Array, samples: Samples) -> Mean:
        if samples.log_weights is None:
            return cls.unweighted(numbers)
        weights, order, log_scale = relative_weights(samples.log_weights, samples.orders)
        columns = np.ascontiguousarray(numbers.T)
        # Rounding must not move the mean of a constant, nor a probability past 1.
        counted = columns if weights.all() else columns[:, weights > 0]
        value = ((weights * columns).sum(1) / weights.sum()).clip(counted.min(1), counted.max(1))
        distance = columns - value[:, None]
        pull = weights * distance
        squared_weights, squared = weights * weights, pull * pull
        terms = {
            (1, 0): weights,
            (1, 1): pull[:, :0],
            (1, 2): pull * distance,
            (2, 0): squared_weights,
            (2, 1): pull * weights,
            (2, 2): squared,
            (3, 0): squared_weights * weights,
            (3, 1): pull * squared_weights,
            (3, 2): squared * weights,
            (3, 3): squared * pull,
        }
        sums = {powers: summed.sum(-1) for powers, summed in terms.items()}
        return cls(order, log_scale, value, sums, squared.max(1))

    @classmethod
    def unweighted(cls, numbers: Array, counts: Array = None) -> Mean:
        """Of rows that each came once, or so many times."""
        columns = np.ascontiguousarray(numbers.T)
        size = float(len(numbers) if counts is None else counts.sum())

        def total(terms: Array) -> Array:
            return (terms if counts is None else terms * counts).sum(1)

        value = (total(columns) / size).clip(columns.min(1), columns.max(1))
        distance = columns - value[:, None]
        squared = distance * distance
        by_power = size, 0.0, total(squared), total(squared * distance)
        return cls(0, 0.0, value, {(i, j): by_power[j] for i, j in _POWERS}, squared.max(1))

    def merged(self, other: Mean) -> Mean:
        if self.order != other.order:
            return self if self.order < other.order else other
        if len(self.value) != len(other.value):
            raise uneven_lists_error()
        if self.log_scale < other.log_scale:
            return other.merged(self)
        factor = exp(other.log_scale - self.log_scale)
        share = factor * other.weight / (self.weight + factor * other.weight)
        value = self.value + share * (other.value - self.value)
        ours, theirs = self._sums_about(value), other._sums_about(value)
        sums = {(i, j): ours[i, j] + factor**i * theirs[i, j] for i, j in _POWERS}
        largest = np.maximum(self.largest, factor * factor * other.largest)
        return replace(self, value=value, sums=sums, largest=largest)

    def _sums_about(self, value: Array) -> dict[tuple[int, int], Array]:
        shift = self.value - value
        return {
            (i, j): self.sums[i, j]
            + sum(comb(j, k) * shift ** (j - k) * self.sums[i, k] for k in range(j))
            for i, j in _POWERS
        }

    def as_zeros(self, like: Mean) -> Mean:
        """The mean of samples that all failed, at a width that could not be known then."""
        zero = np.zeros_like(like.value)
        sums = {(i, j): zero if j else total for (i, j), total in self.sums.items()}
        return replace(self, value=zero, sums=sums, largest=zero)

    def of_weights(self) -> Mean:
        return self.as_zeros(replace(self, value=np.zeros(0)))

    @property
    def weight(self) -> float:
        return float(self.sums[1, 0])

    @property
    def log_total(self) -> float:
        return self.log_scale + log(self.weight)

    @property
    def effective_samples(self) -> float:
        return self.weight * self.weight / float(self.sums[2, 0])

    @property
    def variance(self) -> Array:
        return self.sums[1, 2] / self.weight

    @property
    def squared_error(self) -> Array:
        """Of the mean, if the samples are independent."""
        return np.maximum(self.sums[2, 2], 0) / (self.weight * self.weight)

    @property
    def skew(self) -> Array:
        """Of the mean, likewise."""
        return np.nan_to_num(self.sums[3, 3] / self.sums[2, 2] ** 1.5).clip(-1, 1)

    @property
    def largest_share(self) -> Array:
        """How much of the squared error comes from one sample."""
        return np.nan_to_num(self.largest / self.sums[2, 2])


class Numbered:
    """Samples as the numbers to average, given a row of numbers for each entry of their table."""

    def __init__(self, samples: Samples, table: Array, failure_counts_as_zero: bool) -> None:
        self._samples = samples
        self._table = np.concatenate([table, np.zeros((1, table.shape[1]))])  # FAILED picks zeros
        self._found = samples.codes != FAILED
        self.failed = len(samples) - int(np.count_nonzero(self._found))
        self._counts_all = failure_counts_as_zero or not self.failed

    @property
    def counted(self) -> Array | slice:
        """Which samples count toward the mean."""
        return slice(None) if self._counts_all else self._found

    @cached_property
    def rows(self) -> Samples:
        return self._samples if self._counts_all else self._samples.rows(self._found)

    @cached_property
    def numbers(self) -> Array:
        """A row for each sample that counts."""
        if self._table.shape[1] == 1:
            return picked(self._table[:, 0], self.rows.codes)[:, None]
        return self._table[self.rows.codes]

    def mean(self) -> Mean | None:
        samples = self._samples
        if len(samples) == (0 if self._counts_all else self.failed):
            return None
        with np.errstate(all="ignore"):
            if samples.log_weights is not None or 4 * len(self._table) > len(samples):
                return Mean.of(self.numbers, self.rows)
            counts = samples.counts()
            counts[FAILED] *= self._counts_all
            return Mean.unweighted(self._table[counts > 0], counts[counts > 0])
