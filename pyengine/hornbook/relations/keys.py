"""Numbering the distinct rows of some columns, which is all that joining and grouping need."""

from collections.abc import Sequence

import numpy as np

from .codes import Column, Positions

# A table with a place for every possible value is used while it is this small, or this full.
_SMALL, _SPARSEST = 4096, 8


class _Ranks:
    """The distinct values of a column, numbered from 0 in rising order."""

    def __init__(self, column: Column) -> None:
        self._low = int(column.min())
        span = int(column.max()) - self._low + 1
        self._table: Positions | None = None
        if span <= _SMALL + _SPARSEST * len(column):
            offsets = column - self._low
            present = np.zeros(span, bool)
            present[offsets] = True
            self._values: Column = np.flatnonzero(present)
            self._table = np.full(span + 1, -1, np.intp)  # the last is for all that lie outside
            self._table[self._values] = np.arange(len(self._values))
            self.own: Positions = self._table[offsets]
        else:
            self._values, self.own = np.unique(column, return_inverse=True)
        self.count = len(self._values)

    def of(self, column: Column) -> Positions:
        """Each value's number; -1 for one that the first column did not have."""
        if self._table is not None:
            return self._table[np.minimum(np.maximum(column - self._low, -1), len(self._table) - 1)]
        places = np.minimum(np.searchsorted(self._values, column), self.count - 1)
        return np.where(self._values[places] == column, places, -1)


class Groups:
    """The distinct rows of one or more columns, which must not be empty."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._first = last = _Ranks(columns[0])
        self._further: list[tuple[_Ranks, _Ranks]] = []
        for column in columns[1:]:
            ranks = _Ranks(column)
            last = _Ranks(last.own.astype(np.int64) * ranks.count + ranks.own)
            self._further.append((ranks, last))
        self.count = last.count
        self.own = last.own  # each row's group

    def of(self, columns: Sequence[Column]) -> Positions:
        """The group of each of some other rows; -1 where there is none."""
        groups = self._first.of(columns[0])
        for column, (ranks, pairs) in zip(columns[1:], self._further, strict=True):
            own = ranks.of(column)
            groups = pairs.of(np.where(own < 0, -1, groups.astype(np.int64) * ranks.count + own))
        return groups

    def firsts(self) -> Positions:
        """The first row of each group."""
        first = np.full(self.count, len(self.own), np.intp)
        np.minimum.at(first, self.own, np.arange(len(self.own)))
        return first


class Index:
    """The rows that have each key, in their own order."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._groups = Groups(columns)
        # Group -1 is empty.
        self._sizes = np.bincount(self._groups.own, minlength=self._groups.count + 1)
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._rows = np.argsort(self._groups.own, kind="stable")
        self.fan_out = len(self._rows) / self._groups.count

    def find(self, keys: Sequence[Column]) -> tuple[Positions, Positions]:
        """For each key, where its rows start and how many they are."""
        groups = self._groups.of(keys)
        return self._starts[groups], self._sizes[groups]

    def pairs(self, starts: Positions, sizes: Positions) -> tuple[Positions, Positions]:
        """Each key's position beside each of its rows, in the order of two nested loops."""
        which = np.repeat(np.arange(len(sizes)), sizes)
        shifts = starts - np.cumsum(sizes) + sizes
        return which, self._rows[np.arange(len(which)) + shifts[which]]


def first_of_each(columns: Sequence[Column], size: int) -> Positions:
    """The rows that repeat no earlier one, in order."""
    if not columns or size < 2:
        return np.arange(min(size, 1))
    return np.sort(Groups(columns).firsts())
