"""Reading some rows of the table of values, and adding to the same rows of the derivatives.

Every array is made beforehand, so that a pass over the tape is a list of bare NumPy calls.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from .operations import Array

Call: TypeAlias = Callable[[], object]

_FEW_ROWS = 12
_MOST_CELLS_UNTHREADED = 4096


def product(matrix: Array, source: Array, out: Array) -> Call:
    """BLAS would give a long column to its threads, whose number changes the last digits."""
    if source.shape[1] > 1 or matrix.size <= _MOST_CELLS_UNTHREADED:
        return partial(np.matmul, matrix, source, out)
    if len(matrix) > len(source):
        matrix = np.asfortranarray(matrix)  # so that the inner loop is the long one
    return partial(np.einsum, "ij,j->i", matrix, source[:, 0], out=out[:, 0])


class Tables(NamedTuple):
    """A row for each node and a column for each point."""

    values: Array
    slopes: Array
    scratch: Array  # its first row stays 0
    spare: Array
    readers: Array  # how many places hold each row
    careful: bool  # a number may be NaN, and must not be multiplied by 0


class Place:
    """Rows, in order and perhaps repeated. Evenly spaced ones are read without a copy."""

    def __init__(self, rows: list[int]) -> None:
        self.rows = np.array(rows, np.intp)
        step = rows[1] - rows[0] if len(rows) > 1 else 1
        is_even = step >= 0 and (len(rows) < 3 or bool((np.diff(self.rows) == step).all()))
        self.is_one_row = is_even and step == 0
        self.view = slice(rows[0], rows[-1] + 1, step or 1) if is_even else None

    def source(self, tables: Tables, calls: list[Call], is_kept: bool) -> Array:
        """An array that holds the rows once `calls` have run; for good, if it `is_kept`."""
        if self.view is not None:
            return tables.values[self.view]
        count = len(self.rows)
        copy = np.empty((count, tables.values.shape[1])) if is_kept else tables.spare[:count]
        calls.append(partial(tables.values.take, self.rows, 0, copy, "clip"))
        return copy

    def sink(self, tables: Tables) -> tuple[Array, list[Call]]:
        """An array to fill with a change for each row, and the calls that then add those up."""
        change = tables.scratch[1 : 1 + len(self.rows)]
        if self.view is None:
            return change, self._scattering(tables, change)
        view, is_alone = tables.slopes[self.view], tables.readers[self.view].max() == 1
        if self.is_one_row:
            total = tables.spare[0]
            return change, [
                partial(np.add.reduce, change, 0, None, total),
                partial(np.add, view, total, view),
            ]
        return (view, []) if is_alone else (change, [partial(np.add, view, change, view)])

    @cached_property
    def _sorted(self) -> tuple[Array, Array, Array, Array]:
        order = self.rows.argsort(kind="stable")
        return order, *np.unique(self.rows[order], return_index=True, return_counts=True)

    def _scattering(self, tables: Tables, change: Array) -> list[Call]:
        order, rows, starts, counts = self._sorted
        slopes, span, most = tables.slopes, rows[-1] + 1 - rows[0], counts.max()
        if span * most <= min(4 * len(order) + 32, len(tables.spare)):
            # Each row of the span fetches its own changes, or zeros.
            fetched = np.zeros((most, span), np.intp)
            fetched[np.arange(len(order)) - starts.repeat(counts), self.rows[order] - rows[0]] = (
                order + 1
            )
            view = slopes[rows[0] : rows[-1] + 1]
            parts = tables.spare[: span * most].reshape(most, span, -1)
            calls: list[Call] = [partial(tables.scratch.take, fetched, 0, parts, "clip")]
            if most <= 3:
                return calls + [partial(np.add, view, part, view) for part in parts]
            return [*calls, lambda: np.add(view, np.add.reduce(parts), view)]
        is_few = most > 1 and len(rows) <= _FEW_ROWS and not tables.careful
        totals = tables.spare[: len(rows)]

        def add() -> None:
            if most == 1:
                slopes[self.rows] += change
            elif is_few:
                slopes[rows] += totals
            else:
                slopes[rows] += np.add.reduceat(change.take(order, 0), starts, 0)

        if is_few:
            return [product(1.0 * (rows[:, None] == self.rows), change, totals), add]
        return [add]
