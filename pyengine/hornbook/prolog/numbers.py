"""Operations on single numbers, with the results and errors of SWI-Prolog's default flags."""

import math
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

from ..terms.errors import domain_error, evaluation_error, resource_error, type_error
from .randomness import drawing

Number: TypeAlias = int | float

MAX_INTEGER_BITS = 1 << 24


def _not_finite(value: float, *operands: Number) -> float:
    """Infinity and NaN pass through from the operands; an operation may not create them."""
    if value != value:
        if all(operand == operand for operand in operands):
            raise evaluation_error("undefined")
    elif not any(type(operand) is float and math.isinf(operand) for operand in operands):
        raise evaluation_error("float_overflow")
    return value


def checked(operation: Callable[[Any, Any], Any]) -> Callable[[Number, Number], Any]:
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


def real(operation: Callable[[Any], Any]) -> Callable[[Number], Any]:
    def apply(x: Number) -> Any:
        try:
            return operation(x)
        except OverflowError:
            raise evaluation_error("float_overflow") from None
        except ValueError:
            raise evaluation_error("undefined") from None

    return apply


def integral(operation: Callable[[int, int], Any]) -> Callable[[Number, Number], Any]:
    def apply(x: Number, y: Number) -> Any:
        if type(x) is not int or type(y) is not int:
            raise type_error("integer", y if type(x) is int else x)
        try:
            return operation(x, y)
        except ZeroDivisionError:
            raise evaluation_error("zero_divisor") from None

    return apply


def integer(x: Number) -> int:
    if type(x) is not int:
        raise type_error("integer", x)
    return x


def positive(x: Number) -> int:
    if integer(x) < 1:
        raise domain_error("not_less_than_one", x)
    return int(x)


def divide(x: Any, y: Any) -> Any:
    if not y:
        both_integers = type(x) is int and type(y) is int
        raise evaluation_error("zero_divisor" if x or both_integers else "undefined")
    if type(x) is int and type(y) is int and not x % y:
        return x // y
    return x / y


def quotient(x: int, y: int) -> int:
    return x // y if (x < 0) == (y < 0) else -(-x // y)


def _require_room(bits: float) -> None:
    if bits > MAX_INTEGER_BITS:
        message = f"This integer would have more than {MAX_INTEGER_BITS:,} bits."
        raise resource_error("memory", message)


def power(x: Any, y: Any) -> Any:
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


def power_modulo(*operands: Number) -> int:
    base, exponent, modulus = (integer(operand) for operand in operands)
    if min(base, exponent) < 0:
        raise type_error("not_less_than_zero", min(base, exponent))
    return pow(base, exponent, positive(modulus))


def shift_left(x: int, y: int) -> int:
    if y < 0:
        return x >> -y
    _require_room(x and y)
    return x << y


def logarithm(function: Callable[[Any], float]) -> Callable[[Number], Any]:
    def apply(x: Number) -> float:
        if x == 0:
            raise OverflowError
        return function(x)

    return real(apply)


def rounding(function: Callable[[float], int]) -> Callable[[Number], Number]:
    return lambda x: x if type(x) is int or not math.isfinite(x) else function(x)


def round_half_away(x: float) -> int:
    whole = math.trunc(x)
    return whole + (1 if x > 0 else -1) if abs(x - whole) >= 0.5 else whole


def sign(x: Number) -> Number:
    return type(x)((x > 0) - (x < 0)) if x == x else x


def maximum(x: Number, y: Number) -> Number:
    return y if x < y or x != x or (x == y and type(y) is float) else x


def minimum(x: Number, y: Number) -> Number:
    return y if x > y or y != y or (x == y and type(y) is float) else x


def log_gamma(x: Number) -> float:
    if x <= 0 and x == math.floor(x):
        raise OverflowError
    return math.lgamma(x)


def random_float() -> float:
    return drawing.generator.random() or sys.float_info.min


log = logarithm(math.log)
quotient_of_reals = checked(divide)
