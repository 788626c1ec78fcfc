"""What a tape can compute: Prolog's functions, and a few that densities need."""

from collections.abc import Callable
from functools import cache
from math import log, pi
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...model.distributions import special
from ...prolog.arithmetic import evaluate
from ...prolog.functions import FUNCTIONS
from ...terms.term import Term

Array: TypeAlias = Any
Slope: TypeAlias = Callable[..., Array]  # from the value and then the arguments

# The logarithm of 0 where a sum of products must stay a number: 0 * -inf would be NaN.
IMPOSSIBLE = -1e30


class Operation(NamedTuple):
    name: str
    array: Callable[..., Array]
    slopes: tuple[Slope, ...] | None  # None if it moves only by jumps

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled by name, as its functions cannot be."""
        for key, value in globals().items():
            if value is self:
                return _constant, (key,)
        return of_prolog, next(key for key in FUNCTIONS if of_prolog(*key) is self)


def _constant(key: str) -> Any:
    return globals()[key]


def _compiled(term: Term) -> Slope:
    """A derivative of the table of arithmetic, as a function of arrays."""
    if type(term) is str and term in ("v", "x", "y"):
        position = "vxy".index(term)
        return lambda *numbers: numbers[position]
    if type(term) is not tuple:
        constant = float(evaluate(term))
        return lambda *_: constant
    function = FUNCTIONS[term[0], len(term) - 1].array
    assert function is not None
    parts = [_compiled(part) for part in term[1:]]
    return lambda *numbers: function(*[part(*numbers) for part in parts])


@cache
def of_prolog(name: str, arity: int) -> Operation | None:
    """The operation for an arithmetic function, if it has a form on arrays."""
    if (name, arity) == ("lgamma", 1):
        return LOG_GAMMA
    function = FUNCTIONS.get((name, arity))
    if function is None or function.array is None:
        return None
    partials = function.partials
    if partials is None or all(type(term) is int and term == 0 for term in partials):
        return Operation(name, function.array, None)
    return Operation(name, function.array, tuple(_compiled(term) for term in partials))


def _of_prolog(name: str, arity: int) -> Operation:
    operation = of_prolog(name, arity)
    assert operation is not None
    return operation


TIMES, OVER, POWER = (_of_prolog(name, 2) for name in ("*", "/", "**"))
MAX, MIN, ATAN2 = (_of_prolog(name, 2) for name in ("max", "min", "atan2"))
EXP, LOG, SQRT, ABS = (_of_prolog(name, 1) for name in ("exp", "log", "sqrt", "abs"))

SQUARE = Operation("square", np.square, (lambda v, x: x + x,))
LOG1P = Operation("log1p", np.log1p, (lambda v, x: 1 / (1 + x),))
EXPM1 = Operation("expm1", np.expm1, (lambda v, x: v + 1,))
SIGMOID = Operation("sigmoid", lambda x: 1 / (1 + np.exp(-x)), (lambda v, x: v - v * v,))
SOFTPLUS = Operation("softplus", lambda x: np.logaddexp(0.0, x), (lambda v, x: np.exp(x - v),))
LOG_ADD = Operation(
    "log_add", np.logaddexp, (lambda v, x, y: np.exp(x - v), lambda v, x, y: np.exp(y - v))
)
LOG_GAMMA = Operation("lgamma", special.log_gamma, (lambda v, x: special.digamma(x),))
LOG_NORMAL_CDF = Operation(
    "log_normal_cdf",
    special.log_normal_cdf,
    (lambda v, x: np.exp(-0.5 * (x * x + log(2 * pi)) - v),),
)
# The logarithm of the chance that x is above 0, or at least 0, when x is known.
LOG_ABOVE = Operation("log_above", lambda x: np.where(x > 0, 0.0, IMPOSSIBLE), None)
LOG_AT_LEAST = Operation("log_at_least", lambda x: np.where(x >= 0, 0.0, IMPOSSIBLE), None)
# A log weight that may be NaN in a branch which is not taken.
GUARDED = Operation("guarded", lambda x: np.fmax(x, IMPOSSIBLE), (lambda v, x: x > IMPOSSIBLE,))
