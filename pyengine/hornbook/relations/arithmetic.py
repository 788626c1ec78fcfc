"""Arithmetic on columns. Whatever might overflow, round otherwise or raise an error is declined."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..prolog import functions
from ..prolog.modes import Effect
from ..terms.errors import PrologError
from ..terms.term import Term, Var, deref
from .codes import EXACT, Declined, Mask, Numbers
from .table import Table

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": np.less,
    ">": np.greater,
    "=<": np.less_equal,
    ">=": np.greater_equal,
    "=:=": np.equal,
    "=\\=": np.not_equal,
}
_DEEPEST = 40
_MODEST = ("real", "mixed", "either", "rounded")  # no shift or factorial, which might take ages


def _keeping_kind(operation: Callable[..., Any]) -> Callable[..., Numbers]:
    def apply(*operands: Numbers) -> Numbers:
        whole = operands[0].whole & operands[-1].whole
        return Numbers(operation(*[operand.values for operand in operands]), whole)

    return apply


def _on_integers(operation: Callable[[Any, Any], Any]) -> Callable[..., Numbers]:
    def apply(x: Numbers, y: Numbers) -> Numbers:
        if not np.all(x.whole & y.whole) or not np.all(y.values):
            raise Declined
        result = operation(np.asarray(x.values, np.int64), np.asarray(y.values, np.int64))
        return Numbers(np.asarray(result, np.float64), True)

    return apply


def _picking(operation: Callable[[Any, Any], Any]) -> Callable[..., Numbers]:
    def apply(x: Numbers, y: Numbers) -> Numbers:
        # Of two equal numbers that differ in kind or in sign, Prolog's choice would show.
        is_plain = (x.whole & y.whole) | ((x.whole == y.whole) & (x.values != 0))
        if np.any((x.values == y.values) & np.logical_not(is_plain)):
            raise Declined
        values = operation(x.values, y.values)
        return Numbers(values, np.where(values == x.values, x.whole, y.whole))

    return apply


def _divide(x: Numbers, y: Numbers) -> Numbers:
    return Numbers(x.values / y.values, x.whole & y.whole & (np.fmod(x.values, y.values) == 0))


def _rounding(operation: Callable[[Any], Any]) -> Callable[..., Numbers]:
    return lambda x: Numbers(operation(x.values), True)


def _one_by_one(key: tuple[str, int]) -> Callable[..., Numbers]:
    """Prolog's own function, on each row."""
    function = functions.FUNCTIONS.get(key)
    if function is None or function.effects != Effect.PURE or function.result not in _MODEST:
        raise Declined

    def apply(*operands: Numbers) -> Numbers:
        parts = np.broadcast_arrays(*[np.atleast_1d(part) for pair in operands for part in pair])
        columns = [
            [int(x) if is_whole else x for x, is_whole in zip(values.tolist(), whole, strict=True)]
            for values, whole in zip(parts[::2], parts[1::2], strict=True)
        ]
        try:
            results = list(map(function.scalar, *columns))
            floats = np.array(results, np.float64)
        except (PrologError, ArithmeticError, TypeError, ValueError):
            raise Declined from None
        if not set(map(type, results)) <= {int, float}:
            raise Declined
        return Numbers(floats, np.array([type(result) is int for result in results]))

    return apply


def _power(key: tuple[str, int]) -> Callable[..., Numbers]:
    def apply(x: Numbers, y: Numbers) -> Numbers:
        if np.any(np.abs(y.values) > 64):
            raise Declined
        return _one_by_one(key)(x, y)

    return apply


# Only operations whose floats are the same to the last bit in NumPy and in Python.
FUNCTIONS: dict[tuple[str, int], Callable[..., Numbers]] = {
    ("+", 2): _keeping_kind(np.add),
    ("-", 2): _keeping_kind(np.subtract),
    ("*", 2): _keeping_kind(np.multiply),
    ("-", 1): _keeping_kind(np.negative),
    ("abs", 1): _keeping_kind(np.abs),
    ("/", 2): _divide,
    ("mod", 2): _on_integers(np.mod),
    ("rem", 2): _on_integers(np.fmod),
    ("div", 2): _on_integers(np.floor_divide),
    ("//", 2): _on_integers(lambda x, y: (x - np.fmod(x, y)) // y),
    ("min", 2): _picking(np.minimum),
    ("max", 2): _picking(np.maximum),
    ("floor", 1): _rounding(np.floor),
    ("ceiling", 1): _rounding(np.ceil),
    ("truncate", 1): _rounding(np.trunc),
    ("**", 2): _power(("**", 2)),
    ("^", 2): _power(("^", 2)),
    ("float", 1): lambda x: Numbers(x.values, False),
    ("sqrt", 1): lambda x: Numbers(np.sqrt(x.values), False),
}


def evaluate(table: Table, expression: Term, depth: int = 0) -> Numbers:
    expression = deref(expression)
    if type(expression) is Var and expression in table.columns:
        result = table.codes.numbers(table.columns[expression])
    elif type(expression) is float or (type(expression) is int and abs(expression) < EXACT):
        result = Numbers(np.float64(expression), type(expression) is int)
    elif type(expression) is tuple and depth < _DEEPEST:
        key = (expression[0], len(expression) - 1)
        function = FUNCTIONS.get(key) or _one_by_one(key)
        operands = [evaluate(table, operand, depth + 1) for operand in expression[1:]]
        with np.errstate(all="ignore"):
            values, whole = function(*operands)
        result = Numbers(np.where(whole, values + 0.0, values), whole)  # no integer is -0
    else:
        raise Declined
    if not np.all(np.abs(result.values) < np.where(result.whole, EXACT, np.inf)):
        raise Declined
    return result


def compare(table: Table, name: str, left: Term, right: Term) -> Mask:
    holds = COMPARISONS[name](evaluate(table, left).values, evaluate(table, right).values)
    return np.broadcast_to(holds, table.size)
