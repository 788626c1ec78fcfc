"""One group of nodes as NumPy calls, forward and backward.

Values and derivatives are tables with a row for each node and a column for each point.
"""

from collections import Counter
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from .nodes import Node
from .operations import Array, Slope
from .places import Adder, Place, Reader

Call: TypeAlias = Callable[[], object]
Calls: TypeAlias = tuple[list[Call], list[Call]]  # forward and backward

ZERO_ROW = 0
_SMALL_MATRIX = 600  # cells: too few for their zeros to matter
_LONG_RUN = 64


class Apply:
    """Nodes of one operation. With `careful`, a branch that is NaN adds nothing to the gradient."""

    def __init__(self, group: list[Node], rows: dict[Node, int], careful: bool) -> None:
        assert group[0].operation is not None
        self.operation = group[0].operation
        self.careful = careful
        self.own = slice(rows[group[0]], rows[group[-1]] + 1)
        self.operands = [
            Place([rows[part] for part in parts])
            if type(parts[0]) is Node
            else np.array(parts, float)[:, None]
            for parts in zip(*[node.parts for node in group], strict=True)
        ]

    def calls(self, values: Array, slopes: Array) -> Calls:
        function, result, incoming = self.operation.array, values[self.own], slopes[self.own]
        readers = [x.reader(values) if type(x) is Place else _constant(x) for x in self.operands]
        arguments: list[Array] = [None] * len(readers)
        is_ufunc = isinstance(function, np.ufunc)

        def forward() -> None:
            arguments[:] = [read() for read in readers]
            if is_ufunc:
                function(*arguments, out=result)
            else:
                result[:] = function(*arguments)

        def backward(slope: Slope, add: Adder) -> Call:
            if self.careful:
                return lambda: add(_numbers_only(incoming * slope(result, *arguments)))
            return lambda: add(incoming * slope(result, *arguments))

        pairs = zip(self.operation.slopes or (), self.operands, strict=False)
        return [forward], [
            backward(slope, x.adder(slopes)) for slope, x in pairs if type(x) is Place
        ]


def _constant(array: Array) -> Reader:
    return lambda: array


def _numbers_only(array: Array) -> Array:
    return np.where(np.isfinite(array), array, 0.0)


class Sums:
    """Sums of multiples. The parts that many of them share make a matrix product.

    With `careful`, no part is multiplied by a zero that stands for its absence: it may be NaN.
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
            least = 1 if count * len(uses) <= _SMALL_MATRIX else max(count // 8, 1 + (count > 3))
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
        self.products = _blocks(np.array(cells), [rows[part] for part in shared])
        self.scattered = _padded(others)

    def calls(self, values: Array, slopes: Array) -> Calls:
        result, incoming, constants = values[self.own], slopes[self.own], self.constants
        terms: list[Reader] = []
        backward: list[Call] = []
        for make, pieces in ((_product, self.products), (_multiples, self.scattered)):
            for factors, place in pieces:
                term, back = make(factors, place.reader(values), place.adder(slopes), incoming)
                terms.append(term)
                backward.append(back)
        first, rest = terms[0], terms[1:]

        def forward() -> None:
            if constants is None:
                result[:] = first()
            else:
                np.add(first(), constants, result)
            for term in rest:
                np.add(result, term(), result)

        return [forward], backward


def _blocks(matrix: Array, rows: list[int]) -> list[tuple[Array, Place]]:
    """The matrix cut so that each long run of neighbouring rows is read in place."""
    runs: list[list[int]] = []
    for column, row in enumerate(rows):
        if not column or row != rows[column - 1] + 1:
            runs.append([])
        runs[-1].append(column)
    blocks = [run for run in runs if len(run) >= _LONG_RUN]
    blocks.append([column for run in runs if len(run) < _LONG_RUN for column in run])
    return [(matrix.take(run, 1), Place([rows[column] for column in run])) for run in blocks if run]


def _padded(sums: list[list[tuple[int, float]]]) -> list[tuple[Array, Place]]:
    """Factors by sum and term, with their rows. Short sums of many rows go term by term."""
    width = max(map(len, sums))
    table = [terms + [(ZERO_ROW, 0.0)] * (width - len(terms)) for terms in sums]
    if width > 4 or len(sums) < _LONG_RUN:
        tables = [table] if width else []
    else:
        tables = [[[terms[position]] for terms in table] for position in range(width)]
    return [
        (
            np.array([[factor for _, factor in terms] for terms in table]),
            Place([row for terms in table for row, _ in terms]),
        )
        for table in tables
    ]


def _product(matrix: Array, read: Reader, add: Adder, incoming: Array) -> tuple[Reader, Call]:
    transposed = np.ascontiguousarray(matrix.T)
    return lambda: matrix @ read(), lambda: add(transposed @ incoming)


def _multiples(factors: Array, read: Reader, add: Adder, incoming: Array) -> tuple[Reader, Call]:
    count, width = factors.shape
    if width == 1 and (factors == 1).all():
        return read, lambda: add(incoming)
    if width == 1:
        return lambda: factors * read(), lambda: add(factors * incoming)
    flat, cube, spread = factors.reshape(-1, 1), factors[:, :, None], incoming[:, None]
    return (
        lambda: np.add.reduce((flat * read()).reshape(count, width, -1), 1),
        lambda: add((cube * spread).reshape(count * width, -1)),
    )
