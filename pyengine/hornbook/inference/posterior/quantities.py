"""From a query's answers to the quantities that a table shows.

The query's variables that tell one world's answers apart, such as K in `weight(K, B)`, name the
rows. Each other variable is a number to summarise, or a discrete value with its probabilities.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ...circuits.tape.operations import Array
from ...terms.term import CONS, NIL
from .answers import Layer, number_in

Flat = tuple[Any, ...]
_FEW_VALUES = 12
_MOST_VALUES_LISTED = 20
_MOST_VARIABLES_SEARCHED = 8


class Quantity(NamedTuple):
    bindings: dict[int, Flat]  # of the query's variables, by their position
    rows: Array  # the worlds in which it has a value, or holds
    values: Array | None = None  # None for the probability of those worlds
    variable: int = -1
    suffix: str = ""  # which item of a list, or which of a world's several answers

    def is_same(self, other: "Quantity") -> bool:
        pairs: Any = (self.rows, other.rows), (self.values, other.values)
        return self.variable == other.variable >= 0 and all(np.array_equal(*pair) for pair in pairs)


class _Piece(NamedTuple):
    rows: Array
    cells: list[list[Any]]  # the items of each variable

    def part(self, keep: Array) -> "_Piece":
        cells = [[x[keep] if type(x) is np.ndarray else x for x in cell] for cell in self.cells]
        return _Piece(self.rows[keep], cells)


def arguments_of(items: Sequence[Any]) -> list[list[Any]]:
    """The arguments of a flat term."""
    cells: list[list[Any]] = []
    missing = 0
    for item in items[1:]:
        if not missing:
            cells.append([])
            missing = 1
        is_compound = type(item) is tuple and len(item) == 2 and item[0] is not None
        missing += (item[1] - 1 if is_compound else 0) - 1
        cells[-1].append(item)
    return cells


def _is_continuous(cell: list[Any]) -> bool:
    floats = [x for x in cell if type(x) is np.ndarray and x.dtype.kind == "f"]
    return any(len(np.unique(x[:200])) > min(_FEW_VALUES, (len(x) + 1) // 2) for x in floats)


def _cases(piece: _Piece, variables: tuple[int, ...]) -> Iterator[tuple[tuple[Flat, ...], _Piece]]:
    """The parts of a piece in which these variables are constant, with their values."""
    arrays = [x for i in variables for x in piece.cells[i] if type(x) is np.ndarray]
    codes = np.zeros(len(piece.rows), np.int64)
    for array in arrays:
        own = np.unique(array, return_inverse=True)[1]
        codes = np.unique(codes * (own.max() + 1) + own, return_inverse=True)[1]
    parts = (
        [piece.part(codes == code) for code in range(codes.max() + 1)] if codes.any() else [piece]
    )
    for part in parts:
        yield tuple([_first(part.cells[i]) for i in variables]), part


def _first(cell: list[Any]) -> Flat:
    values = [x[0].item() if type(x) is np.ndarray else x for x in cell]
    return tuple([(x,) if type(x) is float else x for x in values])


def _grouped(pieces: list[_Piece], variables: tuple[int, ...]) -> dict[Any, list[_Piece]]:
    groups: dict[Any, list[_Piece]] = {}
    for piece in pieces:
        for key, part in _cases(piece, variables):
            groups.setdefault(key, []).append(part)
    return groups


def _apart(pieces: list[_Piece], size: int) -> list[list[_Piece]]:
    """Each world's first answer, each world's second, and so on."""
    if len(pieces) == 1:
        return [pieces]
    counts = np.zeros(size, np.intp)
    ranks: dict[int, list[_Piece]] = {}
    for piece in pieces:
        own = counts[piece.rows]
        for rank in np.unique(own).tolist():
            ranks.setdefault(rank, []).append(piece.part(own == rank))
        counts[piece.rows] += 1
    return list(ranks.values())


def _row_names(pieces: list[_Piece], size: int) -> tuple[int, ...]:
    """The fewest variables that tell each world's answers apart, and those that never vary."""
    count = len(pieces[0].cells)
    discrete = [i for i in range(count) if not any(_is_continuous(p.cells[i]) for p in pieces)]
    fixed = [i for i in discrete if len(_grouped(pieces, (i,))) == 1]
    # A number that is the same in every world is still what was asked for.
    named = [
        i
        for i in fixed
        if i < count - 1 or type(number_in(_first(pieces[0].cells[i])[0])) is not float
    ]
    others = [i for i in discrete if i not in fixed]
    for length in range(len(others)):
        for chosen in combinations(others[:_MOST_VARIABLES_SEARCHED], length):
            groups = _grouped(pieces, chosen).values()
            if all(len(_apart(group, size)) == 1 for group in groups):
                return tuple(sorted((*named, *chosen)))
    return tuple(sorted((*named, *others))) if len(_apart(pieces, size)) > 1 else tuple(named)


def quantities_of(layers: list[Layer], size: int, hidden: set[int]) -> list[Quantity]:
    """`hidden` variables may name rows, and are not summarised."""
    pieces = [_Piece(layer.rows, arguments_of(layer.items)) for layer in layers if len(layer.rows)]
    if not pieces:
        return [Quantity({}, np.zeros(0, np.intp))]
    names = _row_names(pieces, size)
    shown = [i for i in range(len(pieces[0].cells)) if i not in names and i not in hidden]
    quantities = []
    for key, group in _grouped(pieces, names).items():
        bindings = dict(zip(names, key, strict=True))
        if not shown:
            quantities.append(
                Quantity(bindings, np.unique(np.concatenate([p.rows for p in group])))
            )
        for rank, answers in enumerate(ranks := _apart(group, size) if shown else []):
            suffix = f" #{rank + 1}" if len(ranks) > 1 else ""
            for variable in shown:
                quantities += _of_variable(
                    answers, Quantity(bindings, None, None, variable, suffix)
                )
    return quantities


def _of_variable(pieces: list[_Piece], like: Quantity) -> Iterator[Quantity]:
    variable = like.variable
    is_continuous = any(_is_continuous(piece.cells[variable]) for piece in pieces)
    shapes: dict[Flat, list[_Piece]] = {}
    for piece in pieces:
        shape = tuple([x if number_in(x) is None else float for x in piece.cells[variable]])
        shapes.setdefault(shape, []).append(piece)
    cases = {} if is_continuous else _grouped(pieces, (variable,))
    are_flags = set(cases) <= {((0,),), ((1,),)} and not is_continuous
    is_list = len(shapes) == 1 and len(cases) > _FEW_VALUES
    for shape, alike in shapes.items():
        if (shape == (float,) and not are_flags) or is_continuous or is_list:
            yield from _numbers(shape, alike, like, len(shapes) > 1)
    listed = [(key, np.concatenate([p.rows for p in parts])) for key, parts in cases.items()]
    likeliest = sorted(listed, key=lambda case: -len(case[1]))[:_MOST_VALUES_LISTED]
    if list(shapes) == [(float,)]:
        likeliest.sort(key=lambda case: number_in(case[0][0][0]))
        if len(listed) == 1 and not are_flags:
            return
    for (value,), rows in likeliest:
        yield like._replace(bindings={**like.bindings, variable: value}, rows=rows)


def _numbers(
    shape: Flat, pieces: list[_Piece], like: Quantity, is_one_of: bool
) -> Iterator[Quantity]:
    """A quantity for each number in terms of one shape."""
    rows = np.concatenate([piece.rows for piece in pieces])
    positions = [i for i, item in enumerate(shape) if item is float]
    if shape != (float,) and (is_one_of or not set(shape) <= {(CONS, 3), NIL, float}):
        blank = tuple([(None, i) if item is float else item for i, item in enumerate(shape)])
        like = like._replace(bindings={**like.bindings, like.variable: blank})
    if not positions:
        yield like._replace(rows=rows)
    for count, position in enumerate(positions, 1):
        parts = [
            np.broadcast_to(number_in(p.cells[like.variable][position]), len(p.rows))
            for p in pieces
        ]
        suffix = like.suffix if shape == (float,) else f"[{count}]{like.suffix}"
        yield like._replace(rows=rows, values=np.concatenate(parts), suffix=suffix)


def numbers_of(layers: list[Layer]) -> list[Quantity]:
    """The quantities of answers that are all numbers, or all lists of as many numbers."""
    pieces = [_Piece(layer.rows, [layer.items]) for layer in layers]
    shape = tuple([x if number_in(x) is None else float for x in layers[0].items])
    return list(_numbers(shape, pieces, Quantity({}, None, None, 0), False))
