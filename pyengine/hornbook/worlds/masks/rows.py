"""Going between a term with columns and the plain terms that its worlds see."""

from collections.abc import Callable, Hashable
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from ...terms.term import Term, Var
from ...terms.walk import from_variant_key, variant_key
from ..arrays import picked
from ..sets import Outcomes, Worlds
from ..terms import shape_of, substitute
from .column import Column, gather
from .space import Array, Members, Space

_DENSE = 4  # a table this many times as long as an array is still faster than sorting it


def distinct(term: Term, members: Members) -> tuple[list[Term], Array]:
    """The plain terms, and for each member the position of its term among them."""
    numbered: dict[Var, int] = {}
    flat = list(variant_key(term, numbered))
    columns = {i: part for i, part in enumerate(flat) if isinstance(part, Column)}
    count, codes = joint_codes([c.at(members) for c in dict.fromkeys(columns.values())], members)
    firsts = np.zeros(count, np.intp)
    firsts[codes] = np.arange(len(codes))
    lists = [column.decode(column.at(members)[firsts]) for column in columns.values()]
    if not columns or type(term) is Column:
        return lists[0] if lists else [term], codes
    terms, variables = [], list(numbered)
    for row in zip(*lists, strict=True):
        for position, value in zip(columns, row, strict=True):
            flat[position] = value
        terms.append(from_variant_key(flat, variables))
    return terms, codes


def by_cases(
    term: Term,
    column: Column,
    function: Callable[[Term], Any],
    variables: dict[Var, int],
    worlds: Worlds,
) -> Outcomes:
    """As `distinct` and then `regrouped`, without arrays, for a term with one listed column."""
    groups: dict[Hashable, Outcomes] = {}
    for value, part in column.split(worlds):
        if (flat := function(substitute(term, column, value))) is not None:
            groups.setdefault(_shape(flat), []).append((flat, part))
    outcomes = []
    for group in groups.values():
        flats, parts = zip(*group, strict=True)
        merged = [_gathered(column.space, values, parts) for values in zip(*flats, strict=True)]
        outcomes.append((from_variant_key(merged, list(variables)), reduce(or_, parts)))
    return outcomes


def _gathered(space: Space, values: tuple[Term, ...], parts: tuple[Worlds, ...]) -> Term:
    if values.count(values[0]) == len(values):
        return values[0]
    plain = [value[0] if type(value) is tuple else value for value in values]
    return gather(space, list(zip(plain, parts, strict=True)))


def _shape(flat: tuple[Term, ...]) -> Hashable:
    """A column that was only carried along stays as it is."""
    kinds = zip(flat, shape_of(flat), strict=True)
    return tuple([part if type(part) is Column else kind for part, kind in kinds])


def joint_codes(arrays: list[Array], members: Members) -> tuple[int, Array]:
    """How many combinations of values the members have, and the rank of each one's."""
    size = len(members.rows)
    span, codes = 1, np.zeros(size, np.int64)
    for array in arrays:
        own_span, own = _narrowed(array)
        if span * own_span > _DENSE * size:
            span, codes = _ranked(span, codes)
            if span == size:
                return span, codes
        span, codes = span * own_span, codes * own_span + own if span > 1 else own
    return _ranked(span, codes)


def _narrowed(array: Array) -> tuple[int, Array]:
    """A short range, and numbers in it that are in the same order as the array's."""
    if array.dtype.kind == "i":
        lowest = int(array.min())
        if (span := int(array.max()) - lowest + 1) <= _DENSE * len(array):
            return span, array - np.int64(lowest)
    values, ranks = np.unique(array, return_inverse=True)
    return len(values), ranks.astype(np.int64, copy=False)


def _ranked(span: int, codes: Array) -> tuple[int, Array]:
    if span > _DENSE * len(codes):
        values, ranks = np.unique(codes, return_inverse=True)
        return len(values), ranks.astype(np.int64, copy=False)
    places, is_used = codes.astype(np.intp, copy=False), np.zeros(span, bool)
    is_used[places] = True
    ranks = is_used.cumsum(dtype=np.int64) - 1
    return int(ranks[-1]) + 1, codes if ranks[-1] == span - 1 else picked(ranks, places)


def regrouped(
    space: Space,
    worlds: Worlds,
    flats: list[tuple[Term, ...] | None],
    codes: Array,
    variables: list[Var],
) -> Outcomes:
    """Terms with columns, one for each shape, from a `variant_key` (or None) for each code."""
    members = space.members(worlds)
    groups: dict[Hashable, list[int]] = {}
    for code, flat in enumerate(flats):
        if flat is not None:
            groups.setdefault(_shape(flat), []).append(code)
    outcomes = []
    for group in groups.values():
        places = np.full(len(flats), -1)
        places[group] = np.arange(len(group))
        places = picked(places, codes)
        inside = places >= 0
        part = space.subset(members, inside)
        rows: list[Any] = [flats[code] for code in group]
        flat_term = [
            _column(space, part, values, places, inside) for values in zip(*rows, strict=True)
        ]
        outcomes.append((from_variant_key(flat_term, variables), part))
    return outcomes


def _column(
    space: Space, worlds: Worlds, values: tuple[Term, ...], places: Array, inside: Array
) -> Term:
    first = values[0]
    if values.count(first) == len(values):
        return first
    kind: type
    if type(first) is tuple:
        kind, table = float, np.array([value[0] for value in values])
    elif type(first) is str:
        kind, table = str, np.array([space.atoms.code(value) for value in values], np.int64)
    else:
        kind, table = int, np.array(values, np.int64)
    return Column(space, kind, space.members(worlds), picked(table, places[inside]))
