"""Summaries that take samples as they come, and merge with the summaries of other chunks.

They hold numbers, arrays and flat terms only, so they can be pickled.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from math import exp

import numpy as np

from ...terms.order import sort_key
from ...terms.term import Term
from ...terms.walk import from_variant_key, variant_key
from ..question import Keep, Question, Take
from .diagnostics import Trace
from .samples import FAILED, Array, Samples, relative_weights, uneven_lists_error

# Ties between counts are put in the standard order of terms, where that is cheap.
_MOST_VALUES_SORTED = 2000


@dataclass(frozen=True)
class Mean:
    """A weighted mean of each column, with the sums that its standard error needs."""

    order: int
    log_scale: float  # every weight w below is relative to this
    weight: float  # sum of w
    squared_weight: float  # sum of w^2
    value: Array
    spread: Array  # sum of w d^2, where d is the distance from the mean
    tilt: Array  # sum of w^2 d
    error: Array  # sum of w^2 d^2
    largest: Array  # about the largest term of `error`

    @classmethod
    def of(cls, numbers: Array, samples: Samples) -> Mean:
        if samples.log_weights is None:
            weights, order, log_scale = np.ones(len(numbers)), 0, 0.0
        else:
            weights, order, log_scale = relative_weights(samples.log_weights, samples.orders)
        w = weights[:, None]
        total = float(weights.sum())
        value = (w * numbers).sum(0) / total
        # Rounding must not move the mean of a constant, nor a probability past 1.
        counted = numbers if samples.log_weights is None else numbers[weights > 0]
        value = value.clip(counted.min(0), counted.max(0))
        distance = numbers - value
        pull = w * distance
        squared = pull * pull
        return cls(
            order,
            log_scale,
            total,
            float((weights * weights).sum()),
            value,
            (pull * distance).sum(0),
            (pull * w).sum(0),
            squared.sum(0),
            squared.max(0),
        )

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
        a, b = self._about(value, 1.0), other._about(value, factor)
        return replace(
            a,
            weight=a.weight + b.weight,
            squared_weight=a.squared_weight + b.squared_weight,
            spread=a.spread + b.spread,
            tilt=a.tilt + b.tilt,
            error=a.error + b.error,
            largest=np.maximum(a.largest, b.largest),
        )

    def _about(self, value: Array, factor: float) -> Mean:
        """The same sums, taken about another value and with the weights scaled."""
        shift, squared = self.value - value, factor * factor
        return replace(
            self,
            weight=factor * self.weight,
            squared_weight=squared * self.squared_weight,
            value=value,
            spread=factor * (self.spread + shift * shift * self.weight),
            tilt=squared * (self.tilt + shift * self.squared_weight),
            error=squared * (self.error + shift * (2 * self.tilt + shift * self.squared_weight)),
            largest=squared * self.largest,
        )

    @property
    def effective_samples(self) -> float:
        return self.weight * self.weight / self.squared_weight

    @property
    def variance(self) -> Array:
        return self.spread / self.weight

    @property
    def squared_error(self) -> Array:
        """Of the mean, if the samples are independent."""
        return np.maximum(self.error, 0) / (self.weight * self.weight)


class Counts:
    """How often each value came."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[Hashable, ...]] = Counter()

    def add(self, samples: Samples) -> None:
        codes = samples.codes[samples.codes != FAILED]
        if type(samples.table) is list:
            terms, counts = samples.table, np.bincount(codes, minlength=len(samples.table))
        else:
            values, counts = np.unique(samples.table[codes], return_counts=True)
            terms = values.tolist()
        tally = self.counts
        for term, count in zip(terms, counts.tolist(), strict=True):
            if count:
                key = variant_key(term)
                tally[key] = tally.get(key, 0) + count

    def ranked(self, failure: Term, failed: int) -> list[tuple[Term, int]]:
        counts = self.counts + Counter({variant_key(failure): failed}) if failed else self.counts
        pairs = [(from_variant_key(key), count) for key, count in counts.items()]
        if len(pairs) <= _MOST_VALUES_SORTED:
            pairs.sort(key=lambda pair: sort_key(pair[0]))
        pairs.sort(key=lambda pair: -pair[1])
        return pairs


class Record:
    """Every value in the order drawn, with its weight."""

    def __init__(self) -> None:
        self.parts: list[Samples] = []  # their tables are arrays, or lists of flat terms

    def add(self, samples: Samples) -> None:
        if type(samples.table) is list:
            samples = replace(samples, table=[variant_key(term) for term in samples.table])
        self.parts.append(samples)

    def values(self) -> list[Term | None]:
        """None stands where the query failed."""
        found: list[Term | None] = []
        for part in self.parts:
            if type(part.table) is list:
                table = [from_variant_key(flat) for flat in part.table]
            else:
                table = part.terms()
            table.append(None)  # which FAILED, being -1, picks
            found += [table[code] for code in part.codes.tolist()]
        return found

    def weights(self) -> tuple[Array, Array]:
        """The log weights and the orders."""
        parts = [
            part.weighted(np.zeros(len(part)), np.zeros(len(part), int))
            if part.log_weights is None
            else part
            for part in self.parts
        ]
        return (
            np.concatenate([part.log_weights for part in parts]),
            np.concatenate([part.orders for part in parts]),
        )


@dataclass
class Summary:
    """All that is known after some samples: what the question keeps, and the diagnostics."""

    samples: int = 0
    failed: int = 0
    tries: int = 0
    handed_over: int = 0  # worlds that began in a batch and were finished one by one
    mean: Mean | None = None
    is_list: bool = False  # the mean is of lists, item by item
    is_numeric: bool = True  # the mean is of the values themselves, and not of stand-ins
    counts: Counts = field(default_factory=Counts)
    record: Record = field(default_factory=Record)
    strays: Counter[tuple[int, str]] = field(default_factory=Counter)
    # Chains
    traces: list[Trace] = field(default_factory=list)
    proposed: int = 0
    accepted: int = 0
    # Particles: the mean's squared error, and the effective number of ancestors behind it
    lineage: tuple[Array, float] | None = None

    def add(self, question: Question, samples: Samples) -> tuple[Array, Array]:
        """Take in more samples. Returns those that count toward the mean, and their numbers."""
        found = samples.codes != FAILED
        if question.take is Take.TRUTH:
            table = np.ones((len(samples.table), 1))
        elif question.keep is Keep.MEAN:
            table = samples.numbers()
            self.is_list |= samples.holds_lists()
        else:
            table, is_numeric = samples.stand_ins()
            self.is_numeric &= is_numeric
            (self.counts if question.keep is Keep.COUNTS else self.record).add(samples)
        counted = np.ones_like(found) if question.failure_counts_as_zero else found
        rows = samples if counted.all() else samples.rows(counted)
        numbers = np.concatenate([table, np.zeros((1, table.shape[1]))])[rows.codes]
        if len(rows):
            with np.errstate(all="ignore"):
                self._take_mean(Mean.of(numbers, rows), all_failed=not found.any())
        self.samples += len(samples)
        self.failed += len(samples) - int(found.sum())
        return counted, numbers

    def _take_mean(self, mean: Mean, all_failed: bool) -> None:
        if self.mean is None:
            self.mean = mean
        elif all_failed:  # zeros, of a width that could not be known
            self.mean = self.mean.merged(_widened(mean, self.mean))
        elif self.failed == self.samples:
            self.mean = _widened(self.mean, mean).merged(mean)
        else:
            self.mean = self.mean.merged(mean)

    def merge(self, other: Summary) -> None:
        if other.mean is not None:
            with np.errstate(all="ignore"):
                self._take_mean(other.mean, all_failed=other.failed == other.samples)
        self.samples += other.samples
        self.failed += other.failed
        self.tries += other.tries
        self.handed_over += other.handed_over
        self.is_list |= other.is_list
        self.is_numeric &= other.is_numeric
        self.counts.counts.update(other.counts.counts)
        self.record.parts += other.record.parts
        self.strays.update(other.strays)
        self.traces += other.traces
        self.proposed += other.proposed
        self.accepted += other.accepted

    def figures_with(self, other: Summary) -> Summary:
        """A merged copy without the values themselves, for a report in mid-run."""
        figures = Summary()
        for part in (self, other):
            figures.merge(replace(part, counts=Counts(), record=Record()))
        return figures


def _widened(zeros: Mean, like: Mean) -> Mean:
    zero = np.zeros_like(like.value)
    return replace(zeros, value=zero, spread=zero, tilt=zero, error=zero, largest=zero)
