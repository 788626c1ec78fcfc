"""A growing set of rows, kept in the order in which they came: a hash table worked by NumPy."""

from collections.abc import Sequence

import numpy as np

from .codes import Column, Positions
from .relation import Relation

_EMPTY = np.iinfo(np.intp).max
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class DistinctRows:
    def __init__(self, arity: int) -> None:
        self._size = 0
        self._rows = np.zeros((arity, 0), np.int64)
        self._slots: Positions = np.zeros(0, np.intp)

    def __len__(self) -> int:
        return self._size

    def between(self, start: int, stop: int) -> Relation:
        return Relation.of_columns(list(self._rows[:, start:stop]), stop - start)

    def add(self, columns: Sequence[Column]) -> None:
        start, stop = self._size, self._size + len(columns[0])
        if stop > self._rows.shape[1]:
            self._grow(stop)
        self._rows[:, start:stop] = columns
        slots = self._place(start, stop)
        fresh = np.flatnonzero(slots >= 0)
        self._size += len(fresh)
        self._rows[:, start : self._size] = self._rows[:, start + fresh]
        self._slots[slots[fresh]] = np.arange(start, self._size)

    def _grow(self, least: int) -> None:
        room = 1 << max(2 * least, 1024).bit_length()
        rows, self._rows = self._rows, np.empty((len(self._rows), room // 2), np.int64)
        self._rows[:, : self._size] = rows[:, : self._size]
        self._slots = np.full(room, _EMPTY, np.intp)
        self._place(0, self._size)

    def _place(self, start: int, stop: int) -> Positions:
        """The slot that each of these rows gets; -1 for one that repeats an earlier row.

        All probe together. Equal rows move in step, so the first of them takes the slot.
        """
        hashes = np.zeros(stop - start, np.uint64)
        for column in self._rows[:, start:stop]:
            hashes = (hashes + column.view(np.uint64)) * _GOLDEN
            hashes ^= hashes >> np.uint64(29)
        last = len(self._slots) - 1
        slots = ((hashes * _GOLDEN) >> np.uint64(64 - last.bit_length())).astype(np.intp)
        rows, placed = np.arange(start, stop), np.full(stop - start, -1, np.intp)
        while len(rows):
            empty = np.flatnonzero(self._slots[slots] == _EMPTY)
            np.minimum.at(self._slots, slots[empty], rows[empty])
            holders = self._slots[slots]
            won = np.flatnonzero(holders == rows)
            placed[rows[won] - start] = slots[won]
            differs = np.zeros(len(rows), bool)
            for column in self._rows:
                differs |= column[holders] != column[rows]
            rows, slots = rows[differs], (slots[differs] + 1) & last
        return placed
