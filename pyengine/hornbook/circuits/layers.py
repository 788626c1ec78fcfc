"""The two kinds of step in a circuit. Each reads cells of one array, and fills others.

That array has a row for each cell and a column for each setting of the inputs. Going backward, a
cell's *flow* is the share of the result that passes through it: the derivative of the result's
logarithm with respect to the cell's.
"""

from collections.abc import Sequence
from enum import Enum
from functools import cached_property
from math import prod
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .arrays import LARGE, combined, contracted, summed

Floats: TypeAlias = NDArray[np.float64]
Cells: TypeAlias = NDArray[np.intp]
# What the backward pass needs: the terms, or two factors of them, and then their totals. Each
# total and its terms may be on any one scale.
Sharing: TypeAlias = tuple[Floats, ...]

ZERO, ONE, FIRST_INPUT = 0, 1, 2
_LEAST = 1e-300
_HUGE = 30_000  # entries in a product that is better not held


class Arithmetic(Enum):
    PLAIN = "probabilities"
    LOGS = "logarithms, which cannot underflow"
    BEST = "logarithms, with the greatest term in place of a sum"


class Layer(Protocol):
    """Fills the cells from `start` up to `stop`. One that `maximises` never sums."""

    start: int
    stop: int
    maximises: bool

    def forward(self, values: Floats, arithmetic: Arithmetic) -> Sharing | None: ...

    def backward(self, flows: Floats, sharing: Sharing | None) -> None: ...

    def terms(self, cell: int) -> Cells:
        """The products that a cell adds up: a row of cells for each."""


class Copies:
    """Lays scattered cells side by side. Unless it is `counted`, flows stop here."""

    maximises = True

    def __init__(self, start: int, sources: Cells, counted: bool) -> None:
        self.start, self.stop = start, start + len(sources)
        self._sources = _Scatter(sources)
        self._counted = counted

    def forward(self, values: Floats, arithmetic: Arithmetic) -> None:
        values[self.start : self.stop] = values.take(self._sources.cells, axis=0)

    def backward(self, flows: Floats, sharing: Sharing | None) -> None:
        if self._counted:
            self._sources.add(flows, flows[self.start : self.stop])

    def terms(self, cell: int) -> Cells:
        return self._sources.cells[cell - self.start : cell - self.start + 1].reshape(1, 1)


class Sums:
    """Sparse: term i multiplies the i-th cell of every factor, and goes to the `owners[i]`-th cell
    of the layer. Owners ascend, and a cell that owns no term is 0."""

    def __init__(
        self,
        start: int,
        size: int,
        owners: Cells,
        factors: Sequence[Cells],
        maximises: bool = False,
    ) -> None:
        self.start, self.stop, self.maximises = start, start + size, maximises
        self._owners = owners
        self._factors = [_Scatter(cells) for cells in factors]
        self._firsts = np.flatnonzero(np.diff(owners, prepend=-1))
        self._filled = owners[self._firsts] if len(self._firsts) < size else slice(None)

    def forward(self, values: Floats, arithmetic: Arithmetic) -> Sharing | None:
        is_plain = arithmetic is Arithmetic.PLAIN
        times = np.multiply if is_plain else np.add
        terms = values.take(self._factors[0].cells, axis=0)
        for factor in self._factors[1:]:
            times(terms, values.take(factor.cells, axis=0), out=terms)
        result = values[self.start : self.stop]
        if is_plain:
            return terms, self._reduce(np.add, terms, result, 0.0)
        self._reduce(np.maximum, terms, result, -np.inf)
        if self.maximises or arithmetic is Arithmetic.BEST:
            return None
        terms = np.exp(terms - np.maximum(result, -1 / _LEAST).take(self._owners, axis=0))
        totals = self._reduce(np.add, terms, np.empty_like(result), 0.0)
        result += np.log(totals)
        return terms, totals

    def _reduce(self, plus: np.ufunc, terms: Floats, result: Floats, nothing: float) -> Floats:
        result.fill(nothing)
        if len(terms):
            result[self._filled] = plus.reduceat(terms, self._firsts, axis=0)
        return result

    def backward(self, flows: Floats, sharing: Sharing | None) -> None:
        assert sharing is not None
        terms, totals = sharing
        rates = flows[self.start : self.stop] / np.maximum(totals, _LEAST)
        through = terms * rates.take(self._owners, axis=0)
        for factor in self._factors:
            factor.add(flows, through)

    def terms(self, cell: int) -> Cells:
        first, last = self._owners.searchsorted([cell - self.start, cell - self.start + 1])
        return np.stack([factor.cells[first:last] for factor in self._factors], axis=1)


class _Scatter:
    """Cells that may repeat, to which flows are added."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells

    @cached_property
    def _runs(self) -> tuple[Cells, Cells, Cells]:
        order = self.cells.argsort(kind="stable")
        distinct, firsts = np.unique(self.cells[order], return_index=True)
        return order, distinct, firsts

    def add(self, flows: Floats, amounts: Floats) -> None:
        if flows.shape[1] == 1:
            np.add.at(flows[:, 0], self.cells, amounts[:, 0])
        elif len(self.cells):
            order, distinct, firsts = self._runs
            flows[distinct] += np.add.reduceat(amounts.take(order, axis=0), firsts, axis=0)


class Block(NamedTuple):
    """Cells that form a table. Its shape has a 1 for each axis of the product that it lacks, and
    ends in -1, for the settings."""

    start: int
    stop: int
    shape: tuple[int, ...]


class Contraction:
    """Dense: multiplies tables, and sums out the leading axes of their product.

    Only the `readers` get flows, and one need not be an operand. No other layer may read them.
    """

    def __init__(
        self,
        start: int,
        shape: list[int],
        leading: int,
        operands: list[Block],
        readers: list[Block],
        maximises: bool = False,
    ) -> None:
        self.start, self.stop, self.maximises = start, start + prod(shape[leading:]), maximises
        self._shape, self._leading = shape, leading
        self._operands, self._readers = operands, readers
        self._summands = prod(shape[:leading])

    def forward(self, values: Floats, arithmetic: Arithmetic) -> Sharing | None:
        is_plain = arithmetic is Arithmetic.PLAIN
        times = np.multiply if is_plain else np.add
        tables = [values[start:stop].reshape(shape) for start, stop, shape in self._operands]
        result = values[self.start : self.stop]
        if (size := result.size * self._summands) >= LARGE:
            tables = combined(tables, times, 2)
            if is_plain and size >= _HUGE and 2 * max([table.size for table in tables]) <= size:
                one, other = tables
                result[:] = contracted(one, other, self._kept()).reshape(result.shape)
                return one, other, result
            [product] = combined(tables, times, 1)
        else:
            product = tables[0]
            for table in tables[1:]:
                product = times(product, table)
        terms = product.reshape(self._summands, *result.shape)
        if is_plain:
            return terms, np.add.reduce(terms, 0, out=result)
        np.maximum.reduce(terms, 0, out=result)
        if self.maximises or arithmetic is Arithmetic.BEST:
            return None
        terms = np.exp(terms - np.maximum(result, -1 / _LEAST))
        totals = np.add.reduce(terms, 0)
        result += np.log(totals)
        return terms, totals

    def backward(self, flows: Floats, sharing: Sharing | None) -> None:
        if not self._readers:
            return
        assert sharing is not None
        rates = flows[self.start : self.stop] / np.maximum(sharing[-1], _LEAST)
        if len(sharing) == 3:
            one, other, rates = sharing[0], sharing[1], rates.reshape(self._kept())
            margins = [a * contracted(rates, b, a.shape) for a, b in ((one, other), (other, one))]
        else:
            through = (sharing[0] * rates).reshape(*self._shape, -1)
            if through.size < LARGE:
                for start, stop, shape in self._readers:
                    axes = tuple([axis for axis, length in enumerate(shape) if length == 1])
                    flows[start:stop] = np.add.reduce(through, axes).reshape(stop - start, -1)
                return
            margins = [through]
        parts = summed(margins, [shape for _, _, shape in self._readers])
        for (start, stop, _), part in zip(self._readers, parts, strict=True):
            flows[start:stop] = part.reshape(stop - start, -1)

    def _kept(self) -> tuple[int, ...]:
        return (*[1] * self._leading, *self._shape[self._leading :], -1)

    def terms(self, cell: int) -> Cells:
        kept = self._shape[self._leading :]
        place: Any = (..., *np.unravel_index(cell - self.start, kept)) if kept else ...
        columns = [
            np.broadcast_to(np.arange(start, stop).reshape(shape[:-1]), self._shape)[place].ravel()
            for start, stop, shape in self._operands
        ]
        return np.stack(columns, axis=1)
