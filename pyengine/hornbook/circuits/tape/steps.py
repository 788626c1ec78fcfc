"""One group of nodes as NumPy calls, forward and backward."""

from collections import Counter
from functools import partial
from typing import TypeAlias

import numpy as np

from .nodes import Node
from .operations import Array, Slope
from .places import Call, Place, Tables, product

Calls: TypeAlias = tuple[list[Call], list[Call]]  # forward and backward

ZERO_ROW = 0
_SMALL_MATRIX = 200  # cells: too few for their zeros to matter
_LONG_RUN = 64


class Apply:
    """Nodes of one operation."""

    def __init__(self, group: list[Node], rows: dict[Node, int], careful: bool) -> None:
        assert group[0].operation is not None
        self.operation = group[0].operation
        self.own = slice(rows[group[0]], rows[group[-1]] + 1)
        self.operands = [
            Place([rows[part] for part in parts])
            if type(parts[0]) is Node
            else np.array(parts, float)[:, None]
            for parts in zip(*[node.parts for node in group], strict=True)
        ]
        self.places = [operand for operand in self.operands if type(operand) is Place]

    def calls(self, tables: Tables) -> Calls:
        function = self.operation.array
        result, incoming = tables.values[self.own], tables.slopes[self.own]
        forward: list[Call] = []
        given = [x.source(tables, forward, True) if type(x) is Place else x for x in self.operands]
        if isinstance(function, np.ufunc):
            forward.append(partial(function, *given, out=result))
        else:
            forward.append(lambda: np.copyto(result, function(*given)))

        def chained(slope: Slope, change: Array) -> Call:
            with np.errstate(all="ignore"):
                factor = slope(result, *given)
            if any(factor is array for array in (result, *given)):
                return partial(np.multiply, incoming, factor, change)
            return lambda: np.multiply(incoming, slope(result, *given), change)

        backward: list[Call] = []
        for slope, operand in zip(self.operation.slopes or (), self.operands, strict=False):
            if type(operand) is Place:
                change, adding = operand.sink(tables)
                cleaning = [partial(_drop_undefined, change)] if tables.careful else []
                backward += (chained(slope, change), *cleaning, *adding)
        return forward, backward


def _drop_undefined(change: Array) -> None:
    """A branch that is not taken adds nothing to the gradient, even if it is NaN."""
    change[~np.isfinite(change)] = 0.0


class Sums:
    """Sums of multiples. The parts that many of them share make a matrix product.

    With `careful`, no part is multiplied by a zero that stands for its absence.
    """

    def __init__(self, group: list[Node], rows: dict[Node, int], careful: bool) -> None:
        count = len(group)
        self.own = slice(rows[group[0]], rows[group[-1]] + 1)
        constants = [node.constant for node in group]
        self.constants = np.array(constants)[:, None] if any(constants) else None
        uses = Counter([part for node in group for part in node.parts])
        if careful:
            least = count
        else:
            least = 1 if count * len(uses) <= _SMALL_MATRIX else max(count // 4, 1 + (count > 3))
        shared = sorted([part for part, n in uses.items() if n >= least], key=rows.__getitem__)
        columns = {part: column for column, part in enumerate(shared)}
        cells = [[0.0] * len(shared) for _ in group]
        others: list[list[tuple[int, float]]] = [[] for _ in group]
        for node, dense, sparse in zip(group, cells, others, strict=True):
            for part, factor in zip(node.parts, node.factors, strict=True):
                if part in columns:
                    dense[columns[part]] = factor
                else:
                    sparse.append((rows[part], factor))
        self.terms = [*_blocks(np.array(cells), [rows[x] for x in shared]), *_padded(others)]
        self.places = [term.place for term in self.terms]

    def calls(self, tables: Tables) -> Calls:
        result, incoming = tables.values[self.own], tables.slopes[self.own]
        forward: list[Call] = []
        backward: list[Call] = []
        total = self.constants
        for term in self.terms:
            room = result if total is None else tables.scratch[1 : 1 + len(result)]
            value = term.forward(term.place.source(tables, forward, False), room, forward)
            if total is not None:
                forward.append(partial(np.add, total, value, result))
            elif value is not result:
                forward.append(partial(np.copyto, result, value))
            total = result
            change, adding = term.place.sink(tables)
            backward += (term.backward(incoming, change), *adding)
        return forward, backward


class _Product:
    def __init__(self, matrix: Array, place: Place) -> None:
        self.matrix, self.place = matrix, place
        self.transposed = np.ascontiguousarray(matrix.T)

    def forward(self, source: Array, room: Array, calls: list[Call]) -> Array:
        """Add the calls that compute it, and give the array that then holds it."""
        calls.append(product(self.matrix, source, room))
        return room

    def backward(self, incoming: Array, change: Array) -> Call:
        if len(incoming) == 1:
            return partial(np.multiply, self.transposed, incoming, change)
        return product(self.transposed, incoming, change)


class _Multiples:
    """Factors by term and sum, with a row for each in that order."""

    def __init__(self, terms: list[tuple[tuple[int, float], ...]]) -> None:
        self.factors = np.array([[factor for _, factor in term] for term in terms])[:, :, None]
        self.place = Place([row for term in terms for row, _ in term])
        self.is_plain = bool((self.factors == 1).all())

    def forward(self, source: Array, room: Array, calls: list[Call]) -> Array:
        if len(self.factors) == 1:
            if not self.is_plain:
                calls.append(partial(np.multiply, self.factors[0], source, room))
            return source if self.is_plain else room
        parts = source.reshape(*self.factors.shape[:2], -1) if len(source) > 1 else source
        calls.append(lambda: np.add.reduce(self.factors * parts, 0, None, room))
        return room

    def backward(self, incoming: Array, change: Array) -> Call:
        parts = change.reshape(*self.factors.shape[:2], -1)
        if self.is_plain:
            return partial(np.copyto, parts, incoming)
        return partial(np.multiply, self.factors, incoming, parts)


def _blocks(matrix: Array, rows: list[int]) -> list[_Product | _Multiples]:
    """The matrix cut so that each long run of neighbouring rows is read in place."""
    runs: list[list[int]] = []
    for column, row in enumerate(rows):
        if not column or row != rows[column - 1] + 1:
            runs.append([])
        runs[-1].append(column)
    blocks = [run for run in runs if len(run) >= _LONG_RUN]
    blocks.append([column for run in runs if len(run) < _LONG_RUN for column in run])
    return [_Product(matrix.take(x, 1), Place([rows[column] for column in x])) for x in blocks if x]


def _padded(sums: list[list[tuple[int, float]]]) -> list[_Multiples]:
    """Many short sums go term by term, as each term's rows may then be read in place."""
    width = max(map(len, sums))
    terms = list(zip(*[own + [(ZERO_ROW, 0.0)] * (width - len(own)) for own in sums], strict=True))
    if width > 4 or len(sums) < _LONG_RUN:
        return [_Multiples(terms)] if terms else []
    return [_Multiples([term]) for term in terms]
