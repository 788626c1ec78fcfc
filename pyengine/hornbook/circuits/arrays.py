"""Products and sums of large tables with many short axes.

NumPy's innermost loop runs over the last axes on which its operands agree. Left alone that is
often one axis of length 2, and the work goes on starting loops.
"""

from collections.abc import Sequence
from itertools import combinations
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Table: TypeAlias = NDArray[np.float64]

LARGE = 4096  # entries, from which the care taken here pays
_LONG_LOOP = 64
_MOST_PAIRED = 12


def combined(tables: list[Table], times: np.ufunc, down_to: int) -> list[Table]:
    """Multiply tables that broadcast until so many are left, the smallest product first."""
    pending = sorted([(table, False) for table in tables], key=lambda pair: pair[0].size)
    while len(pending) > down_to:
        pairs = combinations(range(min(len(pending), _MOST_PAIRED)), 2)
        shapes = [table.shape for table, _ in pending[:_MOST_PAIRED]]
        i, j = min(pairs, key=lambda pair: prod(map(max, shapes[pair[0]], shapes[pair[1]])))
        (large, is_own), (small, _) = pending.pop(j), pending.pop(i)
        shape = tuple(map(max, large.shape, small.shape))
        out: Any = large if is_own and large.shape == shape else None
        product = times(_widened(large, shape), _widened(small, shape), out=out)
        place = sum(table.size <= product.size for table, _ in pending)
        pending.insert(place, (product, True))
    return [table for table, _ in pending]


def contracted(one: Table, other: Table, shape: tuple[int, ...]) -> Table:
    """The product of two tables summed down to a shape, by multiplying matrices, and so without
    ever holding the product. The result broadcasts to the shape."""
    kinds: dict[tuple[bool, bool, bool], list[int]] = {}
    for axis, lengths in enumerate(zip(one.shape, other.shape, shape, strict=True)):
        kinds.setdefault((lengths[0] > 1, lengths[1] > 1, lengths[2] != 1), []).append(axis)
    for table, alone in ((one, (True, False, False)), (other, (False, True, False))):
        if lost := kinds.get(alone):
            less = _summed_to(
                table, tuple([1 if i in lost else n for i, n in enumerate(table.shape)])
            )
            return contracted(less, other if table is one else one, shape)
    shared, inner = kinds.get((True, True, True), []), kinds.get((True, True, False), [])
    rows, columns = kinds.get((True, False, True), []), kinds.get((False, True, True), [])
    lengths_of = tuple(map(max, one.shape, other.shape))

    def matrices(table: Table, *groups: list[int]) -> Table:
        axes = [axis for group in groups for axis in group]
        table = table.transpose(axes + [i for i in range(table.ndim) if i not in axes])
        sizes = [prod([lengths_of[axis] for axis in group]) for group in groups]
        return np.ascontiguousarray(table).reshape(sizes)

    product = matrices(one, shared, rows, inner) @ matrices(other, shared, inner, columns)
    axes = shared + rows + columns
    product = product.reshape([lengths_of[axis] for axis in axes]).transpose(np.argsort(axes))
    return product.reshape([n if axis in axes else 1 for axis, n in enumerate(lengths_of)])


def _widened(table: Table, shape: tuple[int, ...]) -> Table:
    """A table with all of the last few axes of a shape, or as it is if it has none of them."""
    cut, run = len(shape), 1
    while cut and run < _LONG_LOOP:
        cut -= 1
        run *= shape[cut]
    has = prod(table.shape[cut:])
    if has in (1, run) or 4 * table.size * run > has * prod(shape):
        return table
    places = np.broadcast_to(np.arange(has).reshape(table.shape[cut:]), shape[cut:]).ravel()
    return table.reshape(-1, has).take(places, axis=1).reshape(table.shape[:cut] + shape[cut:])


def summed(tables: list[Table], shapes: Sequence[tuple[int, ...]]) -> list[Table]:
    """Margins of one table, from larger margins of it. A 1 in a shape marks an axis to lose."""
    known = tables
    results: dict[int, Table] = {}
    for i in sorted(range(len(shapes)), key=lambda i: -abs(prod(shapes[i]))):
        shape = (*shapes[i][:-1], tables[0].shape[-1])
        sources = [source for source in known if all(map(int.__ge__, source.shape, shape))]
        results[i] = _summed_to(min(sources, key=np.size), shape)
        known = [*known[:_MOST_PAIRED], results[i]]
    return [results[i] for i in range(len(shapes))]


def _summed_to(table: Table, shape: tuple[int, ...]) -> Table:
    """Loses the outer axes first, while the loops inside them are long."""
    before, lost, after = 1, 1, table.size
    for has, wanted in zip(table.shape, shape, strict=True):
        if wanted == 1:
            lost *= has
        else:
            table = _without_middle(table, before, lost, after)
            before, lost = before * has, 1
        after //= has
    return _without_middle(table, before, lost, 1).reshape(shape)


def _without_middle(table: Table, before: int, lost: int, after: int) -> Table:
    if lost == 1:
        return table
    table = table.reshape(before, lost, after)
    if after >= _LONG_LOOP // 4 or (after == 1 and lost >= _LONG_LOOP // 4) or before < _LONG_LOOP:
        total: Table = np.add.reduce(table, 1)
        return total
    # Neither inner axis is long, so run the loops along the outer one.
    total = np.empty((before, after))
    for column in range(after):
        into = np.add(table[:, 0, column], table[:, 1, column], out=total[:, column])
        for part in range(2, lost):
            into += table[:, part, column]
    return total
