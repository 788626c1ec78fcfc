"""Evaluating arithmetic, as SWI-Prolog does with its default flags."""

import math
import operator
import random
import sys
import time
from collections.abc import Callable
from typing import Any, TypeAlias

from ..terms.errors import (
    domain_error,
    evaluation_error,
    instantiation_error,
    resource_error,
    type_error,
)
from ..terms.term import CONS, NIL, String, Term, Var, deref
from .registry import kind

Number: TypeAlias = int | float

MAX_INTEGER_BITS = 1 << 24

# Whose random numbers `random/1` draws; a running machine puts its own source last.
random_sources: list[Callable[[], random.Random]] = [random.Random]


@kind("eval")
def evaluate(term: Term) -> Any:
    while type(term) is Var:
        term = term.ref
        if term is None:
            raise instantiation_error()
    if type(term) is int or type(term) is float:
        return term
    if type(term) is tuple:
        if len(term) == 3 and (function := _BINARY.get(term[0])):
            name, x, y = term
            if type(x) is not int:
                x = evaluate(x)
            if type(y) is not int:
                y = evaluate(y)
            if type(x) is int and type(y) is int:
                if name == "+":
                    return x + y
                if name == "-":
                    return x - y
            return function(x, y)
        if len(term) == 2 and (function := _UNARY.get(term[0])):
            return function(evaluate(term[1]))
        if len(term) == 4 and term[0] == "powm":
            return _power_modulo(*[evaluate(arg) for arg in term[1:]])
        if term[0] == CONS:
            return _character_code(term)
        raise type_error("evaluable", ("/", term[0], len(term) - 1))
    if type(term) is String:
        if len(term.text) == 1:
            return ord(term.text)
        raise type_error(NIL, term)
    if type(term) is str and term in _CONSTANTS:
        return _CONSTANTS[term]()
    raise type_error("evaluable", term if term == NIL else ("/", term, 0))


def _character_code(cell: Term) -> Any:
    if deref(cell[2]) != NIL:
        raise type_error(NIL, cell)
    item = deref(cell[1])
    return ord(item) if type(item) is str and len(item) == 1 else evaluate(item)


def _not_finite(value: float, *operands: Number) -> float:
    """Infinity and NaN pass through from the operands; an operation may not create them."""
    if value != value:
        if all(operand == operand for operand in operands):
            raise evaluation_error("undefined")
    elif not any(type(operand) is float and math.isinf(operand) for operand in operands):
        raise evaluation_error("float_overflow")
    return value


def _checked(operation: Callable[[Any, Any], Any]) -> Callable[[Number, Number], Any]:
    def apply(x: Number, y: Number) -> Any:
        try:
            value = operation(x, y)
        except OverflowError:
            raise evaluation_error("float_overflow") from None
        except ValueError:
            raise evaluation_error("undefined") from None
        if type(value) is int or value - value == 0.0:
            return value
        return _not_finite(value, x, y)

    return apply


def _real(operation: Callable[[Any], Any]) -> Callable[[Number], Any]:
    def apply(x: Number) -> Any:
        try:
            return operation(x)
        except OverflowError:
            raise evaluation_error("float_overflow") from None
        except ValueError:
            raise evaluation_error("undefined") from None

    return apply


def _integral(operation: Callable[[int, int], Any]) -> Callable[[Number, Number], Any]:
    def apply(x: Number, y: Number) -> Any:
        if type(x) is not int or type(y) is not int:
            raise type_error("integer", y if type(x) is int else x)
        try:
            return operation(x, y)
        except ZeroDivisionError:
            raise evaluation_error("zero_divisor") from None

    return apply


def _integer(x: Number) -> int:
    if type(x) is not int:
        raise type_error("integer", x)
    return x


def _positive(x: Number) -> int:
    if _integer(x) < 1:
        raise domain_error("not_less_than_one", x)
    return int(x)


def _divide(x: Any, y: Any) -> Any:
    if not y:
        both_integers = type(x) is int and type(y) is int
        raise evaluation_error("zero_divisor" if x or both_integers else "undefined")
    if type(x) is int and type(y) is int and not x % y:
        return x // y
    return x / y


def _quotient(x: int, y: int) -> int:
    return x // y if (x < 0) == (y < 0) else -(-x // y)


def _require_room(bits: float) -> None:
    if bits > MAX_INTEGER_BITS:
        message = f"This integer would have more than {MAX_INTEGER_BITS:,} bits."
        raise resource_error("memory", message)


def _power(x: Any, y: Any) -> Any:
    if not x and y < 0:
        raise evaluation_error("zero_divisor")
    if type(x) is not int or type(y) is not int:
        return math.pow(x, y)
    if abs(x) <= 1:
        return x ** (y and 2 - y % 2)
    if y < 0:
        return math.pow(x, y)
    _require_room(min(y, 1 << 60) * math.log2(abs(x)))
    return x**y


def _power_modulo(*operands: Number) -> int:
    base, exponent, modulus = (_integer(operand) for operand in operands)
    if min(base, exponent) < 0:
        raise type_error("not_less_than_zero", min(base, exponent))
    return pow(base, exponent, _positive(modulus))


def _shift_left(x: int, y: int) -> int:
    if y < 0:
        return x >> -y
    _require_room(x and y)
    return x << y


def _logarithm(function: Callable[[Any], float]) -> Callable[[Number], Any]:
    def apply(x: Number) -> float:
        if x == 0:
            raise OverflowError
        return function(x)

    return _real(apply)


def _rounding(function: Callable[[float], int]) -> Callable[[Number], Number]:
    return lambda x: x if type(x) is int or not math.isfinite(x) else function(x)


def _round_half_away(x: float) -> int:
    whole = math.trunc(x)
    return whole + (1 if x > 0 else -1) if abs(x - whole) >= 0.5 else whole


def _sign(x: Number) -> Number:
    return type(x)((x > 0) - (x < 0)) if x == x else x


def _maximum(x: Number, y: Number) -> Number:
    return y if x < y or x != x or (x == y and type(y) is float) else x


def _minimum(x: Number, y: Number) -> Number:
    return y if x > y or y != y or (x == y and type(y) is float) else x


def _log_gamma(x: Number) -> float:
    if x <= 0 and x == math.floor(x):
        raise OverflowError
    return math.lgamma(x)


def _random_float() -> float:
    return random_sources[-1]().random() or sys.float_info.min


_log = _logarithm(math.log)
_quotient_of_reals = _checked(_divide)

_CONSTANTS: dict[str, Callable[[], Number]] = {
    "pi": lambda: math.pi,
    "e": lambda: math.e,
    "inf": lambda: math.inf,
    "infinite": lambda: math.inf,
    "nan": lambda: math.nan,
    "epsilon": lambda: sys.float_info.epsilon,
    "max_tagged_integer": lambda: (1 << 56) - 1,
    "min_tagged_integer": lambda: -(1 << 56),
    "max_integer": lambda: (1 << 63) - 1,
    "min_integer": lambda: -(1 << 63),
    "random": _random_float,
    "random_float": _random_float,
    "cputime": time.process_time,
    "realtime": lambda: int(time.time()),
}

_UNARY: dict[str, Callable[..., Any]] = {
    "-": operator.neg,
    "+": operator.pos,
    "eval": operator.pos,
    "abs": abs,
    "sign": _sign,
    "\\": lambda x: ~_integer(x),
    "msb": lambda x: _positive(x).bit_length() - 1,
    "lsb": lambda x: (_positive(x) & -x).bit_length() - 1,
    "popcount": lambda x: _integer(x).bit_count(),
    "succ": lambda x: _integer(x) + 1,
    "random": lambda x: random_sources[-1]().randrange(_positive(x)),
    "float": _real(float),
    "integer": _rounding(_round_half_away),
    "round": _rounding(_round_half_away),
    "truncate": _rounding(math.trunc),
    "trunc": _rounding(math.trunc),
    "floor": _rounding(math.floor),
    "ceiling": _rounding(math.ceil),
    "ceil": _rounding(math.ceil),
    "float_integer_part": lambda x: x if type(x) is int else math.modf(x)[1],
    "float_fractional_part": lambda x: 0 if type(x) is int else math.modf(x)[0],
    "log": _log,
    "log2": _logarithm(math.log2),
    "log10": _logarithm(math.log10),
    "lgamma": _real(_log_gamma),
    "cot": lambda x: _quotient_of_reals(1.0, _UNARY["tan"](x)),
    "acot": lambda x: math.atan(_quotient_of_reals(1.0, x)),
    **{
        name: _real(getattr(math, name))
        for name in (
            *("sqrt", "exp", "erf", "erfc", "sin", "cos", "tan", "asin", "acos", "atan"),
            *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
        )
    },
}

_BINARY: dict[str, Callable[..., Any]] = {
    "+": _checked(operator.add),
    "-": _checked(operator.sub),
    "*": _checked(operator.mul),
    "/": _quotient_of_reals,
    "**": _checked(_power),
    "^": _checked(_power),
    "//": _integral(_quotient),
    "div": _integral(operator.floordiv),
    "mod": _integral(operator.mod),
    "rem": _integral(lambda x, y: x - y * _quotient(x, y)),
    "gcd": _integral(math.gcd),
    "lcm": _integral(math.lcm),
    "<<": _integral(_shift_left),
    ">>": _integral(lambda x, y: _shift_left(x, -y)),
    "/\\": _integral(operator.and_),
    "\\/": _integral(operator.or_),
    "xor": _integral(operator.xor),
    "getbit": _integral(lambda x, y: _shift_left(x, -y) & 1),
    "max": _maximum,
    "min": _minimum,
    "atan2": _checked(math.atan2),
    "atan": _checked(math.atan2),
    "copysign": _checked(math.copysign),
    "nexttoward": _checked(math.nextafter),
    "log": lambda base, x: _quotient_of_reals(_log(x), _log(base)),
}

# Every evaluable functor, as a function of numbers.
FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    (name, arity): function
    for arity, table in enumerate((_CONSTANTS, _UNARY, _BINARY))
    for name, function in table.items()
}

# Each comparison as Python writes it.
COMPARISONS = {"<": "<", ">": ">", "=<": "<=", ">=": ">=", "=:=": "==", "=\\=": "!="}
