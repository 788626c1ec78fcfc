"""Summaries that take samples as they come, and merge with the summaries of other chunks.

They hold numbers, arrays and flat terms only, so they can be pickled.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from ...terms.order import sort_key
from ...terms.term import Term
from ...terms.walk import from_variant_key, variant_key
from ...worlds.steering.census import Census
from ..question import Keep, Question, Take
from .diagnostics import Groups, Scatter
from .means import Mean, Numbered
from .samples import FAILED, Array, Samples

# Ties between counts are put in the standard order of terms, where that is cheap.
_MOST_VALUES_SORTED = 2000


class Counts:
    """How often each value came."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[Hashable, ...]] = Counter()

    def add(self, samples: Samples) -> None:
        if type(samples.table) is list:
            terms, counts = samples.table, samples.counts()[:-1]
        else:
            codes = samples.codes[samples.codes != FAILED]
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
    work: float = 0.0
    mean: Mean | None = None
    weights: Mean | None = None  # of all the samples, if they are weighted
    census: Census | None = None
    is_list: bool = False  # the mean is of lists, item by item
    is_numeric: bool = True  # the mean is of the values themselves, and not of stand-ins
    counts: Counts = field(default_factory=Counts)
    record: Record = field(default_factory=Record)
    strays: Counter[tuple[int, str]] = field(default_factory=Counter)
    # Chains
    groups: list[Groups] = field(default_factory=list)
    families: list[Array] = field(default_factory=list)  # of each sample, if each is kept
    proposed: int = 0
    accepted: int = 0
    log_evidences: Array = None  # of each island, if the worlds were tempered
    # Particles: their scatter by families, and their effective number of first ancestors
    lineage: Scatter | None = None
    ancestors: float = 0.0

    def add(self, question: Question, samples: Samples) -> Numbered:
        if question.take is Take.TRUTH:
            table = np.ones((len(samples.table), 1))
        elif question.keep is Keep.MEAN:
            table = samples.numbers()
            self.is_list |= samples.holds_lists()
        else:
            table, is_numeric = samples.stand_ins()
            self.is_numeric &= is_numeric
            (self.counts if question.keep is Keep.COUNTS else self.record).add(samples)
        numbered = Numbered(samples, table, question.failure_counts_as_zero)
        if mean := numbered.mean():
            with np.errstate(all="ignore"):
                self._take_mean(mean, all_failed=numbered.failed == len(samples))
        if samples.log_weights is not None:
            if mean is None or numbered.rows is not samples:
                mean = Mean.of(np.zeros((len(samples), 0)), samples)
            self._take_weights(mean.of_weights())
        self.samples += len(samples)
        self.failed += numbered.failed
        return numbered

    def _take_weights(self, weights: Mean | None) -> None:
        if weights:
            self.weights = self.weights.merged(weights) if self.weights else weights

    def _take_mean(self, mean: Mean, all_failed: bool) -> None:
        if self.mean is None:
            self.mean = mean
        elif all_failed:  # zeros, of a width that could not be known
            self.mean = self.mean.merged(mean.as_zeros(self.mean))
        elif self.failed == self.samples:
            self.mean = self.mean.as_zeros(mean).merged(mean)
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
        self.groups += other.groups
        self.families += other.families
        if other.lineage:
            self.lineage, self.ancestors = other.lineage, other.ancestors
        self.work += other.work
        if other.log_evidences is not None:
            self.log_evidences = other.log_evidences
        if other.census:
            self.census = self.census or Census()
            self.census.merge(other.census)
        self._take_weights(other.weights)
        self.proposed += other.proposed
        self.accepted += other.accepted

    def figures_with(self, other: Summary) -> Summary:
        """A merged copy without the values themselves, for a report in mid-run."""
        figures = Summary()
        for part in (self, other):
            figures.merge(replace(part, counts=Counts(), record=Record()))
        return figures
