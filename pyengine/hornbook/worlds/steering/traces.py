"""What a row of worlds drew, as a table by address and world, from which they can be run again."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .addresses import Addresses, Kind

Array: TypeAlias = Any

# The fields of a cell. The last two are kept only once some variable is real.
VALUE, LOG_LAW, LOCATION, SCALE = range(4)


def _layout(addresses: Addresses) -> tuple[tuple[int, int], Any]:
    shape = 4 if addresses.has_reals else 2, len(addresses.kinds)
    return shape, np.float32 if addresses.has_only_labels else np.float64


class Trace:
    """`cells[field, row, world]`. A value is NaN where the world has no such variable."""

    def __init__(self, addresses: Addresses, cells: Array) -> None:
        self.addresses = addresses
        self.cells = cells

    @classmethod
    def empty(cls, addresses: Addresses, size: int) -> Trace:
        cells = np.zeros((*_layout(addresses)[0], size), _layout(addresses)[1])
        cells[VALUE] = np.nan
        cells[SCALE:] = 1.0
        return cls(addresses, cells)

    @property
    def values(self) -> Array:
        return self.cells[VALUE]

    @property
    def size(self) -> int:
        return int(self.cells.shape[2])

    def grown(self) -> Trace:
        """With room for the addresses that have been met since it was made."""
        fields, rows, size = self.cells.shape
        if ((fields, rows), self.cells.dtype) == _layout(self.addresses):
            return self
        grown = Trace.empty(self.addresses, size)
        grown.cells[:fields, :rows] = self.cells
        return grown

    def select(self, worlds: Array) -> Trace:
        return Trace(self.addresses, self.cells.take(worlds, axis=2, mode="wrap"))

    @classmethod
    def joined(cls, parts: list[Trace]) -> Trace:
        return cls(parts[0].addresses, np.concatenate([part.grown().cells for part in parts], 2))

    def accept(self, proposed: Trace, accepted: Array) -> Trace:
        """The proposed worlds where accepted, and these elsewhere."""
        return Trace(self.addresses, np.where(accepted, proposed.grown().cells, self.grown().cells))

    def release_unused(self) -> None:
        """Where worlds keep meeting new addresses, keep the table from growing without end."""
        if self.addresses.has_doubled:
            self.addresses.release_labels((~np.isnan(self.values)).any(1).tolist())

    def kinds(self) -> Array:
        return np.frombuffer(self.addresses.kinds[: len(self.values)], np.int8)

    def leaders(self) -> Array:
        return np.array(self.addresses.leaders[: len(self.values)], np.intp)

    def movable(self) -> Array:
        """By row and world: whether that is the first row of a variable that a step may pick."""
        is_first = self.leaders() == np.arange(len(self.values))
        movable = self.values == self.values
        movable[~is_first | (self.kinds() == Kind.OBSERVED)] = False
        return movable


class Offer(NamedTuple):
    """What worlds keep of a trace when they are run again. The arrays are by row and world."""

    trace: Trace
    kept: Array
    shifts: Array = None
    carries: Array = None  # by world: whether numbers that are not shifted follow their parents
    # The power at which it was drawn, if its values are to be taken along to the present one
    power: float | None = None

    @classmethod
    def whole(cls, trace: Trace) -> Offer:
        return cls(trace, ~np.isnan(trace.values))

    @classmethod
    def nothing(cls, addresses: Addresses, size: int) -> Offer:
        return cls.whole(Trace.empty(addresses, size))


class Weights:
    """What steering does to each of a row of worlds. All but the orders are logarithms."""

    def __init__(self, size: int) -> None:
        self.logs = np.zeros(size)  # prior over law, times the densities observed
        self.orders = np.zeros(size, np.int64)  # how many such densities there are
        self.chills = np.zeros(size)  # what cooling would do to its prior, at the present rate
        self.ratios = np.zeros(size)  # of the kept variables: their new law over their old one
        self.by_spreads: dict[int, Array] = {}  # in a survey: each rule's part of the weight

    def add_spread(self, rule: int, worlds: Any, log_weights: Array) -> None:
        if rule not in self.by_spreads:
            self.by_spreads[rule] = np.zeros(len(self.logs))
        self.by_spreads[rule][worlds] += log_weights
