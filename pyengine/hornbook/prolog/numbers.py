"""Operations on single numbers, with SWI-Prolog's results and errors.

Flags are looked at only where a result is not a plain integer or a finite float.
"""

import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from ..terms.errors import domain_error, evaluation_error, explained, resource_error, type_error
from .randomness import drawing

Number: TypeAlias = int | float | Fraction

MAX_INTEGER_BITS = 1 << 24

# For each error, the flag and the value with which it gives IEEE 754's result in its place.
_QUIET = {
    "float_overflow": ("float_overflow", "infinity"),
    "zero_divisor": ("float_zero_div", "infinity"),
    "undefined": ("float_undefined", "nan"),
}


def _exceptional(reason: str, result: float) -> float:
    flag, quiet = _QUIET[reason]
    if drawing.flags().get(flag) != quiet:
        raise evaluation_error(reason)
    return result


def _overflow(is_negative: bool) -> float:
    return _exceptional("float_overflow", -math.inf if is_negative else math.inf)


def _not_finite(value: float, *operands: Number) -> float:
    """Infinity and NaN pass through from the operands; an operation may not create them."""
    if value != value:
        if all(operand == operand for operand in operands):
            return _exceptional("undefined", value)
    elif not any(type(operand) is float and math.isinf(operand) for operand in operands):
        return _overflow(value < 0)
    return value


def exact(value: Fraction) -> Number:
    """A fraction as a term, which is an integer if it is whole."""
    if value.denominator == 1:
        return value.numerator
    bits, flags = value.numerator.bit_length() + value.denominator.bit_length(), drawing.flags()
    _require_room(bits)
    if type(most := flags.get("max_rational_size")) is int and bits > 8 * most:
        if flags.get("max_rational_size_action") == "float":
            return float(value)
        message = f"This fraction is larger than the {most} bytes of the flag max_rational_size."
        raise explained(("resource_error", "max_rational_size"), message)
    return value


def checked(operation: Callable[[Any, Any], Any]) -> Callable[[Number, Number], Any]:
    def apply(x: Number, y: Number) -> Any:
        try:
            value = operation(x, y)
        except OverflowError:  # from an operand that no float can hold
            return _overflow(operation(_clamped(x), _clamped(y)) < 0)
        except ValueError:
            return _exceptional("undefined", math.nan)
        if type(value) is float:
            return value if value - value == 0.0 else _not_finite(value, x, y)
        return value if type(value) is int else exact(value)

    return apply


def _clamped(x: Number) -> float:
    return float(max(-sys.float_info.max, min(x, sys.float_info.max)))


def real(operation: Callable[[Any], Any]) -> Callable[[Number], Any]:
    def apply(x: Number) -> Any:
        try:
            return operation(x)
        except OverflowError:
            return _overflow(x < 0 and operation in (float, math.sinh))
        except ValueError:
            return _exceptional("undefined", math.nan)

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


def prefers_rationals() -> bool:
    return drawing.flags().get("prefer_rationals") == "true"


def quotient_of_reals(x: Any, y: Any) -> Any:
    if not y:
        if not x and float in (type(x), type(y)):
            return _exceptional("undefined", math.nan)
        if not x:
            return _exceptional("zero_divisor", 0) or _exceptional("undefined", math.nan)
        return _exceptional("zero_divisor", sign(x) * math.copysign(math.inf, y))
    if type(x) is int and type(y) is int:
        if not x % y:
            return x // y
        if prefers_rationals():
            return exact(Fraction(x, y))
    return _divided(x, y)


def rational(x: Number) -> int | Fraction:
    if isinstance(x, float):
        raise type_error("rational", x)
    return x


def exact_quotient(x: Number, y: Number) -> Number:
    if not rational(y):
        raise evaluation_error("zero_divisor")
    return exact(Fraction(rational(x), rational(y)))


def as_fraction(x: Number) -> Number:
    if type(x) is float and not math.isfinite(x):
        raise evaluation_error("undefined" if x != x else "rational_overflow")
    return exact(Fraction(x))


def simplest_fraction(x: Number) -> Number:
    """The first of a float's continued fractions that rounds to it."""
    rest = Fraction(as_fraction(x))
    p, q, earlier_p, earlier_q = 1, 0, 0, 1
    while type(x) is float:
        whole, part = divmod(rest, 1)
        p, q, earlier_p, earlier_q = whole * p + earlier_p, whole * q + earlier_q, p, q
        if p / q == x:
            return exact(Fraction(p, q))
        rest = 1 / part
    return x


def whole_part(x: Number) -> Number:
    return math.modf(x)[1] if type(x) is float else math.trunc(x)


def fractional_part(x: Number) -> Number:
    return math.modf(x)[0] if type(x) is float else x - math.trunc(x)


def quotient(x: int, y: int) -> int:
    return x // y if (x < 0) == (y < 0) else -(-x // y)


def _require_room(bits: float) -> None:
    if bits > MAX_INTEGER_BITS:
        message = f"This integer would have more than {MAX_INTEGER_BITS:,} bits."
        raise resource_error("memory", message)


def power(x: Any, y: Any) -> Any:
    if not x and y < 0:
        return _exceptional("zero_divisor", math.copysign(math.inf, x if y % 2 == 1 else 1))
    if type(x) is int and type(y) is int and abs(x) <= 1:
        return x ** (y and 2 - y % 2)
    if type(x) is not float and type(y) is int:
        if y >= 0 or type(x) is Fraction or prefers_rationals():
            _require_room(min(abs(y), 1 << 60) * math.log2(max(abs(x.numerator), x.denominator)))
            return x**y if type(x) is int and y >= 0 else exact(Fraction(x) ** y)
    elif type(x) is not float and type(y) is Fraction and (root := _exact_root(x, y.denominator)):
        return power(root, y.numerator)
    try:
        value = math.pow(x, y)
    except OverflowError:
        return _overflow(x < 0 and y % 2 == 1)
    except ValueError:
        return _exceptional("undefined", math.nan)
    return value


def integer_root(value: int, n: int) -> int:
    """Of a natural number, rounded down."""
    if n >= value.bit_length():
        return min(value, 1)
    root = 1 << (value.bit_length() // n + 1)
    while (better := ((n - 1) * root + value // root ** (n - 1)) // n) < root:
        root = better
    return root


def _exact_root(x: int | Fraction, n: int) -> Number | None:
    root = Fraction(integer_root(abs(x.numerator), n), integer_root(x.denominator, n))
    return exact(signed) if n < 1 << 16 and (signed := root * sign(x)) ** n == x else None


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
    of_others = real(function)
    return lambda x: of_others(x) if x else _overflow(is_negative=True)


def rounding(function: Callable[[Any], int]) -> Callable[[Number], Number]:
    return lambda x: x if type(x) is float and not math.isfinite(x) else function(x)


def round_half_away(x: float) -> int:
    whole = math.trunc(x)
    return whole + (1 if x > 0 else -1) if abs(x - whole) >= 0.5 else whole


def sign(x: Number) -> Any:
    return (float if type(x) is float else int)((x > 0) - (x < 0)) if x == x else x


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
_divided = checked(operator.truediv)
