"""Every arithmetic function, with all that is known of it.

The engine uses the scalar form, the compiler the inline form, batches the array form, and
gradients the derivatives.
"""

import math
import operator
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from types import ModuleType
from typing import Any, Literal, TypeAlias

from ..terms.reader import read_term
from ..terms.term import Term, operands
from . import numbers as n
from .modes import Effect, Key
from .randomness import drawing

# A name in NumPy, or a function that takes that module first: a plain query never imports it.
NumPyForm: TypeAlias = str | Callable[..., Any]


@dataclass(frozen=True)
class Function:
    scalar: Callable[..., Any]  # with Prolog's types and errors
    # real: always a float. mixed: a float if any argument is. either: one of its arguments.
    # rounded: an integer from any number. integer: an integer from integers.
    # exact: an integer or a fraction.
    result: Literal["real", "mixed", "either", "rounded", "integer", "exact"]
    numpy: NumPyForm | None = None
    # For each argument, in Prolog: the derivative in terms of arguments x and y and the value v.
    derivatives: str | None = None
    # From bounds on the size of integer arguments, one on the result, which `array` then gives.
    bound: Callable[..., int] | None = None
    inline: str | None = None  # a Python expression for integer arguments
    inline_needs: tuple[tuple[int, str], ...] = ()  # what must hold of which argument for that
    effects: Effect = Effect.PURE

    @cached_property
    def array(self) -> Callable[..., Any] | None:
        """It checks nothing, and agrees with `scalar` where both give a finite number."""
        import numpy

        form = self.numpy
        if form is None:
            return None
        return getattr(numpy, form) if isinstance(form, str) else partial(form, numpy)

    @cached_property
    def partials(self) -> tuple[Term, ...] | None:
        """The derivatives as terms, which this table's functions can evaluate."""
        text = self.derivatives
        return None if text is None else tuple(operands(read_term(f"{text} .").term, ","))


def _constant(value: n.Number) -> Function:
    return Function(lambda: value, "real" if type(value) is float else "integer")


def _real(name: str, array: NumPyForm, derivative: str) -> Function:
    return Function(n.real(getattr(math, name)), "real", array, derivative)


def _rounded(scalar: Callable[[float], int], array: NumPyForm) -> Function:
    return Function(n.rounding(scalar), "rounded", array, "0")


def _integral(
    operation: Callable[[int, int], Any],
    inline: str | None = None,
    *needs: tuple[int, str],
    array: NumPyForm | None = None,
) -> Function:
    return Function(
        n.integral(operation), "integer", array, None, max if array else None, inline, needs
    )


def _round_half_away(np: ModuleType, x: Any) -> Any:
    whole = np.trunc(x)
    return whole + np.trunc(2 * (x - whole))


def _truncated(np: ModuleType, x: Any, y: Any) -> Any:
    return (x - np.fmod(x, y)) // y


def _each(function: Callable[[float], float]) -> Callable[..., Any]:
    return lambda np, x: np.vectorize(function, otypes=[float])(x)


_DIVISOR = (1, "{} != 0")
_NATURALS = ((0, "{} >= 0"), (1, "{} > 0"))
_tan = n.real(math.tan)

FUNCTIONS: dict[Key, Function] = {
    ("pi", 0): _constant(math.pi),
    ("e", 0): _constant(math.e),
    ("inf", 0): _constant(math.inf),
    ("nan", 0): _constant(math.nan),
    ("epsilon", 0): _constant(sys.float_info.epsilon),
    ("max_tagged_integer", 0): _constant((1 << 56) - 1),
    ("min_tagged_integer", 0): _constant(-(1 << 56)),
    ("max_integer", 0): _constant((1 << 63) - 1),
    ("min_integer", 0): _constant(-(1 << 63)),
    ("random_float", 0): Function(n.random_float, "real", effects=Effect.DRAWS),
    ("cputime", 0): Function(time.process_time, "real", effects=Effect.LOOKS),
    ("realtime", 0): Function(lambda: int(time.time()), "integer", effects=Effect.LOOKS),
    ("random", 1): Function(
        lambda x: drawing.generator.randrange(n.positive(x)), "integer", effects=Effect.DRAWS
    ),
    ("-", 1): Function(operator.neg, "mixed", "negative", "-1", abs, "-{0}"),
    ("+", 1): Function(operator.pos, "mixed", "positive", "1", abs),
    ("abs", 1): Function(abs, "mixed", "abs", "sign(x)", abs, "abs({0})"),
    ("sign", 1): Function(n.sign, "mixed", "sign", "0", abs),
    ("\\", 1): Function(lambda x: ~n.integer(x), "integer", inline="~{0}"),
    ("msb", 1): Function(lambda x: n.positive(x).bit_length() - 1, "integer"),
    ("lsb", 1): Function(lambda x: (n.positive(x) & -x).bit_length() - 1, "integer"),
    ("popcount", 1): Function(lambda x: n.integer(x).bit_count(), "integer"),
    ("succ", 1): Function(lambda x: n.integer(x) + 1, "integer"),
    ("float", 1): Function(n.real(float), "real", lambda _, x: x + 0.0, "1"),
    ("round", 1): _rounded(n.round_half_away, _round_half_away),
    ("truncate", 1): _rounded(math.trunc, "trunc"),
    ("floor", 1): _rounded(math.floor, "floor"),
    ("ceiling", 1): _rounded(math.ceil, "ceil"),
    ("float_integer_part", 1): Function(n.whole_part, "mixed", "trunc", "0"),
    ("float_fractional_part", 1): Function(
        n.fractional_part, "mixed", lambda np, x: np.modf(x)[0], "1"
    ),
    ("rational", 1): Function(n.as_fraction, "exact"),
    ("rationalize", 1): Function(n.simplest_fraction, "exact"),
    ("numerator", 1): Function(lambda x: n.rational(x).numerator, "rounded"),
    ("denominator", 1): Function(lambda x: n.rational(x).denominator, "rounded"),
    ("rdiv", 2): Function(n.exact_quotient, "exact"),
    ("log", 1): Function(n.log, "real", "log", "1 / x"),
    ("log2", 1): Function(n.logarithm(math.log2), "real", "log2", "1 / (x * log(2))"),
    ("log10", 1): Function(n.logarithm(math.log10), "real", "log10", "1 / (x * log(10))"),
    ("lgamma", 1): Function(n.real(n.log_gamma), "real"),
    ("sqrt", 1): _real("sqrt", "sqrt", "0.5 / v"),
    ("exp", 1): _real("exp", "exp", "v"),
    ("erf", 1): _real("erf", _each(math.erf), "2 / sqrt(pi) * exp(-(x * x))"),
    ("erfc", 1): _real("erfc", _each(math.erfc), "-2 / sqrt(pi) * exp(-(x * x))"),
    ("sin", 1): _real("sin", "sin", "cos(x)"),
    ("cos", 1): _real("cos", "cos", "-sin(x)"),
    ("tan", 1): _real("tan", "tan", "1 + v * v"),
    ("asin", 1): _real("asin", "arcsin", "1 / sqrt(1 - x * x)"),
    ("acos", 1): _real("acos", "arccos", "-1 / sqrt(1 - x * x)"),
    ("atan", 1): _real("atan", "arctan", "1 / (1 + x * x)"),
    ("sinh", 1): _real("sinh", "sinh", "cosh(x)"),
    ("cosh", 1): _real("cosh", "cosh", "sinh(x)"),
    ("tanh", 1): _real("tanh", "tanh", "1 - v * v"),
    ("asinh", 1): _real("asinh", "arcsinh", "1 / sqrt(x * x + 1)"),
    ("acosh", 1): _real("acosh", "arccosh", "1 / sqrt(x * x - 1)"),
    ("atanh", 1): _real("atanh", "arctanh", "1 / (1 - x * x)"),
    ("cot", 1): Function(
        lambda x: n.quotient_of_reals(1.0, _tan(x)),
        "real",
        lambda np, x: 1 / np.tan(x),
        "-1 - v * v",
    ),
    ("acot", 1): Function(lambda x: math.atan(n.quotient_of_reals(1.0, x)), "real"),
    ("+", 2): Function(n.checked(operator.add), "mixed", "add", "1, 1", operator.add, "{0} + {1}"),
    ("-", 2): Function(
        n.checked(operator.sub), "mixed", "subtract", "1, -1", operator.add, "{0} - {1}"
    ),
    ("*", 2): Function(
        n.checked(operator.mul),
        "mixed",
        "multiply",
        "y, x",
        lambda x, y: max(x * y, x, y),
        "{0} * {1}",
    ),
    ("/", 2): Function(n.quotient_of_reals, "mixed", "true_divide", "1 / y, -v / y"),
    ("**", 2): Function(n.power, "mixed", "power", "y * x ** (y - 1), v * log(x)"),
    ("max", 2): Function(
        n.maximum, "either", "maximum", "0.5 + 0.5 * sign(x - y), 0.5 - 0.5 * sign(x - y)", max
    ),
    ("min", 2): Function(
        n.minimum, "either", "minimum", "0.5 - 0.5 * sign(x - y), 0.5 + 0.5 * sign(x - y)", max
    ),
    ("//", 2): _integral(n.quotient, "{0} // {1}", *_NATURALS, array=_truncated),
    ("div", 2): _integral(operator.floordiv, "{0} // {1}", _DIVISOR, array="floor_divide"),
    ("mod", 2): _integral(operator.mod, "{0} % {1}", _DIVISOR, array="mod"),
    ("rem", 2): _integral(
        lambda x, y: x - y * n.quotient(x, y), "{0} % {1}", *_NATURALS, array="fmod"
    ),
    ("gcd", 2): _integral(math.gcd),
    ("lcm", 2): _integral(math.lcm),
    ("<<", 2): _integral(n.shift_left, "{0} << {1}", (1, "0 <= {} < 4096")),
    (">>", 2): _integral(lambda x, y: n.shift_left(x, -y), "{0} >> {1}", (1, "{} >= 0")),
    ("/\\", 2): _integral(operator.and_, "{0} & {1}"),
    ("\\/", 2): _integral(operator.or_, "{0} | {1}"),
    ("xor", 2): _integral(operator.xor, "{0} ^ {1}"),
    ("getbit", 2): _integral(lambda x, y: n.shift_left(x, -y) & 1),
    ("atan2", 2): Function(
        n.checked(math.atan2), "real", "arctan2", "y / (x * x + y * y), -x / (x * x + y * y)"
    ),
    ("copysign", 2): Function(n.checked(math.copysign), "real", "copysign", "sign(x * v), 0"),
    ("nexttoward", 2): Function(n.checked(math.nextafter), "real"),
    ("log", 2): Function(
        lambda base, x: n.quotient_of_reals(n.log(x), n.log(base)),
        "real",
        lambda np, base, x: np.log(x) / np.where(base > 0, np.log(base), math.nan),
        "-v / (x * log(x)), 1 / (y * log(x))",
    ),
    ("powm", 3): Function(n.power_modulo, "integer"),
}

_OTHER_NAMES = {
    ("infinite", 0): "inf",
    ("random", 0): "random_float",
    ("eval", 1): "+",
    ("integer", 1): "round",
    ("trunc", 1): "truncate",
    ("ceil", 1): "ceiling",
    ("^", 2): "**",
    ("atan", 2): "atan2",
}
FUNCTIONS.update({key: FUNCTIONS[name, key[1]] for key, name in _OTHER_NAMES.items()})
