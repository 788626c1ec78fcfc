"""Reading some rows of the table of values, and adding to the same rows of the derivatives."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from .operations import Array

Reader: TypeAlias = Callable[[], Array]
Adder: TypeAlias = Callable[[Array], object]


class Place:
    """Rows, in order and perhaps repeated. Evenly spaced ones are read without a copy."""

    def __init__(self, rows: list[int]) -> None:
        self.rows = np.array(rows, np.intp)
        step = rows[1] - rows[0] if len(rows) > 1 else 1
        is_even = step >= 0 and (len(rows) < 3 or bool((np.diff(self.rows) == step).all()))
        self.is_one_row = is_even and step == 0
        self.view = slice(rows[0], rows[-1] + 1, step or 1) if is_even else None

    def reader(self, values: Array) -> Reader:
        if self.view is None:
            return partial(values.take, self.rows, 0)
        view = values[self.view]
        return lambda: view

    def adder(self, slopes: Array) -> Adder:
        if self.view is not None:
            view = slopes[self.view]
            if self.is_one_row:
                return lambda change: np.add(view, np.add.reduce(change, 0), view)
            return lambda change: np.add(view, change, view)
        order = self.rows.argsort(kind="stable")
        rows, starts = np.unique(self.rows[order], return_index=True)
        if len(rows) == len(order):
            rows = self.rows

        def add(change: Array) -> None:
            if len(rows) < len(order):
                change = np.add.reduceat(change.take(order, 0), starts, 0)
            slopes[rows] = slopes.take(rows, 0) + change

        return add
