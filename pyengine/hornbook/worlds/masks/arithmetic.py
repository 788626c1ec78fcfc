"""Prolog's arithmetic on columns.

Arrays hold live worlds only, so nothing is checked in a dead one. Whatever NumPy cannot do exactly
as the engine does (an error, a large integer, a rare function) goes to the engine's own function,
world by world; the set is split where the results are not of one kind.
"""

from collections.abc import Callable
from math import isfinite
from typing import Any

import numpy as np

from ...prolog.arithmetic import FUNCTIONS, evaluate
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


def _truncated(x: Any, y: Any) -> Any:
    return (x - np.fmod(x, y)) // y


def _rounded(x: Any) -> Any:
    whole = np.trunc(x)
    return whole + np.trunc(2 * (x - whole))


# Functions whose result is a float, whatever the arguments are.
_REAL: dict[tuple[str, int], Callable[..., Any]] = {
    **{(name, 1): getattr(np, name) for name in ("sqrt", "exp", "log", "log2", "log10")},
    **{(name, 1): getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{("a" + name, 1): getattr(np, "arc" + name) for name in ("sin", "cos", "tan")},
    ("atan2", 2): np.arctan2,
    ("float", 1): lambda x: x + 0.0,
}
# Functions whose result is a float if any argument is.
_MIXED: dict[tuple[str, int], Callable[..., Any]] = {
    ("+", 2): np.add,
    ("-", 2): np.subtract,
    ("*", 2): np.multiply,
    ("/", 2): np.true_divide,
    ("**", 2): np.power,
    ("^", 2): np.power,
    ("-", 1): np.negative,
    ("+", 1): np.positive,
    ("abs", 1): np.abs,
    ("sign", 1): np.sign,
}
_EXTREMES: dict[tuple[str, int], Any] = {("max", 2): np.maximum, ("min", 2): np.minimum}
_ROUNDING: dict[tuple[str, int], Callable[..., Any]] = {
    ("floor", 1): np.floor,
    ("ceiling", 1): np.ceil,
    ("ceil", 1): np.ceil,
    ("truncate", 1): np.trunc,
    ("round", 1): _rounded,
    ("integer", 1): _rounded,
}
_DIVIDING: dict[tuple[str, int], Callable[..., Any]] = {
    ("//", 2): _truncated,
    ("div", 2): np.floor_divide,
    ("mod", 2): np.mod,
    ("rem", 2): np.fmod,
}
# Functions of integers, each with a bound on its result from bounds on its arguments.
_INTEGRAL: dict[tuple[str, int], tuple[Callable[..., Any], Callable[..., int]]] = {
    ("+", 2): (np.add, lambda x, y: x + y),
    ("-", 2): (np.subtract, lambda x, y: x + y),
    ("*", 2): (np.multiply, lambda x, y: max(x * y, x, y)),
    ("-", 1): (np.negative, abs),
    ("+", 1): (np.positive, abs),
    ("abs", 1): (np.abs, abs),
    ("sign", 1): (np.sign, abs),
    **{key: (function, max) for key, function in (_EXTREMES | _DIVIDING).items()},
}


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
        x = _evaluate(space, term[1], worlds)
        if len(term) == 2:
            if not isinstance(x, Column):
                return function(x)
            return _apply(space, key, [x], space.members(worlds))
        y = _evaluate(space, term[2], worlds)
        if not isinstance(x, Column) and not isinstance(y, Column):
            return function(x, y)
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
        elif kind is float or abs(operand) <= LARGEST_VARYING:
            arrays.append(operand)
            floats += kind is float
        else:
            return _one_by_one(space, key, operands, members)
    function = (floats and _MIXED.get(key)) or _REAL.get(key)
    if floats == len(operands):
        function = function or _EXTREMES.get(key)
    if function:
        result = function(*arrays)
        if isfinite(np.add.reduce(result)):
            return Column(space, float, members, result)
    elif key in _ROUNDING:
        result = _ROUNDING[key](*arrays)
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
    if not divides and key not in _INTEGRAL:
        return None
    function, bound_of = _INTEGRAL.get(key, (np.divmod, max))
    for afresh in (False, True):
        bound = bound_of(*[_bound(x, a, afresh) for x, a in zip(operands, arrays, strict=True)])
        if bound <= LARGEST_VARYING:
            break
    else:
        return None
    if (divides or key in _DIVIDING) and not np.all(arrays[1]):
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
    function = FUNCTIONS[key]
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
