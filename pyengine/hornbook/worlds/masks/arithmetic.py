"""Prolog's arithmetic on columns.

Arrays hold live worlds only, so nothing is checked in a dead one. Whatever NumPy cannot do exactly
as the engine does (an error, a large integer, a rare function) goes to the engine's own function,
world by world; the set is split where the results are not of one kind.
"""

from math import isfinite
from typing import Any

import numpy as np

from ...prolog.arithmetic import evaluate
from ...prolog.functions import FUNCTIONS
from ...prolog.numbers import prefers_rationals
from ...terms.errors import PrologError
from ...terms.term import Term, Var, deref
from ..sets import COMPARISONS, LARGEST_VARYING, Split, Worlds
from .column import Column
from .space import Array, Members, Space


class _Quotient(Column):
    """One integer over another: an integer where that is exact, and a float elsewhere.

    It is held as floats, and the set is split only if the difference comes to matter.
    """

    __slots__ = ("whole",)
    whole: Array


# How many of its arguments must be floats for a function to give one, by its kind of result.
_FLOATS_NEEDED = {"real": 0, "mixed": 1, "either": 2}
_DIVIDING = {("/", 2), ("//", 2), ("div", 2), ("mod", 2), ("rem", 2)}


def calculate(space: Space, expression: Term, worlds: Worlds) -> Term:
    """A number, or a column of integers or of floats."""
    value = _evaluate(space, expression, worlds)
    if type(value) is _Quotient:
        raise _split_by(space, space.members(worlds), value.whole)
    return value


def numbers(space: Space, expression: Term, worlds: Worlds) -> Any:
    """A number, or an array over the worlds, for a use to which 2 and 2.0 are the same."""
    value = _evaluate(space, expression, worlds)
    return value.at(space.members(worlds)) if isinstance(value, Column) else value


def compare(space: Space, comparison: str, left: Term, right: Term, worlds: Worlds) -> Worlds:
    x, y = numbers(space, left, worlds), numbers(space, right, worlds)
    if type(x) is not np.ndarray and type(y) is not np.ndarray:
        return worlds if COMPARISONS[comparison](x, y) else 0
    if _is_large(x) or _is_large(y):
        x, y = np.asarray(x, object), np.asarray(y, object)
    return space.subset(space.members(worlds), COMPARISONS[comparison](x, y))


def _is_large(number: Any) -> bool:
    return type(number) is int and abs(number) > LARGEST_VARYING


def _evaluate(space: Space, term: Term, worlds: Worlds) -> Term:
    kind = type(term)
    if kind is Var:
        term = deref(term)
        kind = type(term)
    if kind is int or kind is float:
        return term
    if kind is Column:
        return term if term.kind is not str else evaluate(_constant(term, worlds))
    if kind is tuple and (function := FUNCTIONS.get(key := (term[0], len(term) - 1))):
        if len(term) > 3:
            operands = [_evaluate(space, part, worlds) for part in term[1:]]
            if not any(isinstance(operand, Column) for operand in operands):
                return function.scalar(*operands)
            return _one_by_one(space, key, operands, space.members(worlds))
        x = _evaluate(space, term[1], worlds)
        if len(term) == 2:
            if not isinstance(x, Column):
                return function.scalar(x)
            return _apply(space, key, [x], space.members(worlds))
        y = _evaluate(space, term[2], worlds)
        if not isinstance(x, Column) and not isinstance(y, Column):
            return function.scalar(x, y)
        return _apply(space, key, [x, y], space.members(worlds))
    return evaluate(term)


def _constant(column: Column, worlds: Worlds) -> Term:
    values = column.split(worlds)
    if len(values) > 1:
        raise Split([part for _, part in values])
    return values[0][0]


def _split_by(space: Space, members: Members, test: Array) -> Split:
    part = space.subset(members, test)
    return Split([part, members.worlds ^ part])


def _apply(space: Space, key: tuple[str, int], operands: list[Term], members: Members) -> Term:
    arrays = []
    floats = 0
    quotient = None
    for operand in operands:
        kind = type(operand)
        if kind is Column:
            arrays.append(operand.at(members))
            floats += operand.kind is float
        elif kind is _Quotient:
            arrays.append(operand.at(members))
            quotient = operand
        elif kind is float or (kind is int and abs(operand) <= LARGEST_VARYING):
            arrays.append(operand)
            floats += kind is float
        else:
            return _one_by_one(space, key, operands, members)
    function = FUNCTIONS[key]
    if function.array is None:
        return _one_by_one(space, key, operands, members)
    floats_needed = _FLOATS_NEEDED.get(function.result)
    if floats_needed is not None and floats >= floats_needed:
        result = function.array(*arrays)
        if isfinite(np.add.reduce(result)):
            return Column(space, float, members, result)
    elif function.result == "rounded":
        result = function.array(*arrays)
        if abs(result).max() <= LARGEST_VARYING:
            return Column(space, int, members, result.astype(np.int64))
    elif not floats and not quotient:
        column = _of_integers(space, key, operands, arrays, members)
        if column is not None:
            return column
    return _one_by_one(space, key, operands, members)


def _bound(operand: Term, array: Any, afresh: bool) -> int:
    if type(operand) is int:
        return abs(operand)
    if afresh:  # for the live worlds alone, so not to be kept
        return int(abs(array).max())
    return operand.bound()  # type: ignore[no-any-return]


def _of_integers(
    space: Space, key: tuple[str, int], operands: list[Term], arrays: list[Any], members: Members
) -> Column | None:
    divides = key == ("/", 2)
    function, bound_of = FUNCTIONS[key].array, max if divides else FUNCTIONS[key].bound
    if function is None or bound_of is None or (divides and prefers_rationals()):
        return None
    for afresh in (False, True):
        bound = bound_of(*[_bound(x, a, afresh) for x, a in zip(operands, arrays, strict=True)])
        if bound <= LARGEST_VARYING:
            break
    else:
        return None
    if key in _DIVIDING and not np.all(arrays[1]):
        return None
    if not divides:
        return Column(space, int, members, function(*arrays), bound)
    ratio = np.true_divide(*arrays)
    whole = np.rint(ratio) == ratio  # exact: the integers are too small to round to a whole ratio
    count = np.count_nonzero(whole)
    if count == len(whole):
        return Column(space, int, members, ratio.astype(np.int64), bound)
    if not count:
        return Column(space, float, members, ratio)
    quotient = _Quotient(space, float, members, ratio)
    quotient.whole = whole
    return quotient


def _one_by_one(space: Space, key: tuple[str, int], operands: list[Term], members: Members) -> Term:
    for operand in operands:
        if type(operand) is _Quotient:
            raise _split_by(space, members, operand.whole)
    count = len(members.rows)
    function = FUNCTIONS[key].scalar
    lists = [x.at(members).tolist() if type(x) is Column else [x] * count for x in operands]
    results = []
    for arguments in zip(*lists, strict=True):
        try:
            result = function(*arguments)
        except PrologError:
            result = None
        results.append(None if _is_large(result) else result)
    kind = type(results[0])
    alike = np.array([type(result) is kind for result in results])
    if not alike.all():
        raise _split_by(space, members, alike)
    if kind is int or kind is float:
        return Column(space, kind, members, np.array(results, np.int64 if kind is int else float))
    return function(*[_constant(x, members.worlds) if type(x) is Column else x for x in operands])
