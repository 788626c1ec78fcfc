"""What it takes to declare a distribution: its domains and support, a draw and a density."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from math import inf
from typing import Any, NamedTuple

from ...terms.errors import PrologError, explained
from ...terms.term import Term, make_list
from ...terms.writer import format_term
from .functions import Numbers

# NumPy draws counts as 64-bit integers.
LARGEST_COUNT = 10**18
MOST_LISTED = 100_000
# How far a list of probabilities may be from 1 through having been typed with few digits.
SUM_TOLERANCE = 1e-3


class Support(Enum):
    REAL = "a float"
    INTEGER = "an integer"
    REAL_VECTOR = "a list of floats"
    INTEGER_VECTOR = "a list of integers"
    FINITE = "one of the terms listed"


class Domain(NamedTuple):
    description: str
    holds: Callable[[Numbers], Numbers]  # on arrays too, so joined with `&` and not with `and`
    low: float = -inf
    high: float = inf


REAL = Domain("a finite number", lambda x: abs(x) < inf)
POSITIVE = Domain("above 0", lambda x: (x > 0) & (x < inf), 0)
PROBABILITY = Domain("from 0 to 1", lambda p: (p >= 0) & (p <= 1), 0, 1)
COUNT = Domain(
    "a whole number from 0 to 10^18",
    lambda n: (n >= 0) & (n <= LARGEST_COUNT) & (n % 1 == 0),
    0,
    LARGEST_COUNT,
)


class Parameter(NamedTuple):
    name: str
    domain: Domain
    depth: int = 0  # 1 for a list of numbers, 2 for a list of rows


class Condition(NamedTuple):
    """What must hold of the parameters together."""

    description: str
    holds: Callable[..., Numbers]


@dataclass(frozen=True, eq=False, slots=True)
class Distribution:
    name: str
    parameters: tuple[Parameter, ...]
    support: Support
    # (NumPy generator, size or None, *parameters)
    draw: Callable[..., Numbers]
    # (functions, value, *parameters); it means something only inside the bounds. The value of a
    # vector is a list of numbers.
    log_density: Callable[..., Numbers]
    # (*parameters): the least and the greatest value, of each item if it is a vector
    bounds: Callable[..., tuple[Numbers, Numbers]] = lambda *_: (-inf, inf)
    excludes_low: bool = False  # the density's formula fails at the lower bound, where it is 0
    simplex: bool = False  # the items add up to 1
    # (value, *parameters): what else a vector must meet
    admits: Callable[..., Numbers] | None = None
    # Like the density: the logarithms of P(X =< value) and of P(X > value)
    log_cdf: Callable[..., Numbers] | None = None
    log_survival: Callable[..., Numbers] | None = None
    # (functions, normal score, *parameters): the inverse of those, if it has a closed form
    at_score: Callable[..., Numbers] | None = None
    # The positions of parameters that only shift or stretch the value
    location: int | None = None
    scale: int | None = None
    variance: int | None = None
    # (functions, *parameters): a location and scale that are not parameters themselves; those of
    # the logarithm, for a positive value
    frame: Callable[..., tuple[Numbers, Numbers]] | None = None
    # For stretching a real value. (functions, *parameters): a typical one, if the scale is not.
    middle: Callable[..., Numbers] | None = None
    # (*parameters): the exponent of its heaviest tail, where that falls as a power
    tail: Callable[..., Numbers] | None = None
    # For counts and vectors. (power from 0 to 1, *parameters): a law whose tails are about that
    # power of this one's, as a distribution, or None for this one, and then its parameters.
    widened: Callable[..., tuple[Any, ...]] | None = None
    # (*parameters): if it is no more than a choice, the probabilities of 0, 1 and so on
    shares: Callable[..., list[Numbers]] | None = None
    conditions: tuple[Condition, ...] = ()
    # The position of a probability that may stray: below 0 it counts as 0, and above 1 the
    # variable has no value.
    straying: int | None = None
    # (*parameters): every value of a finite support, or None if there are more than MOST_LISTED
    listed: Callable[..., Iterable[Term] | None] | None = None

    @property
    def continuous(self) -> bool:
        return self.support is Support.REAL or self.support is Support.REAL_VECTOR

    @property
    def is_vector(self) -> bool:
        return self.support is Support.REAL_VECTOR or self.support is Support.INTEGER_VECTOR

    def dimensions(self, length: int) -> int:
        """How many of the items of a value are free."""
        return length - self.simplex

    def contains(self, value: Numbers, *parameters: Any) -> Numbers:
        """Whether a number of the right kind, or a list of them, is in the support."""
        inside = self.admits(value, *parameters) if self.admits else True
        if inside is False:
            return False
        low, high = self.bounds(*parameters)
        for x in value if self.is_vector else (value,):
            fits = abs(x) < inf
            if type(low) is not float or low > -inf:
                fits = fits & (x > low if self.excludes_low else x >= low)
            if type(high) is not float or high < inf:
                fits = fits & (x <= high)
            inside = fits if inside is True else inside & fits  # `True & array` is slow
        return inside

    def refuse(self, parameter: Parameter, value: Term) -> PrologError:
        message = (
            f"The {parameter.name} of {self.name} must be {parameter.domain.description}, "
            f"but it is {format_term(value)}."
        )
        return explained(("domain_error", parameter.name, value), message)

    def refuse_together(self, condition: Condition, parameters: list[Any]) -> PrologError:
        given = ", ".join(format_term(_as_term(parameter)) for parameter in parameters)
        message = f"For {self.name}, {condition.description}, but it was given {given}."
        return explained(("domain_error", self.name, _as_term(parameters)), message)


def _as_term(parameter: Any) -> Term:
    return make_list([_as_term(x) for x in parameter]) if type(parameter) is list else parameter


def numbers_in(parameter: Any, depth: int) -> list[Numbers]:
    if depth == 2:
        return [number for row in parameter for number in row]
    return parameter if depth else [parameter]


DISTRIBUTIONS: dict[tuple[str, int], Distribution] = {}


def declare(distribution: Distribution, *other_names: str) -> Distribution:
    for name in (distribution.name, *other_names):
        DISTRIBUTIONS[name, len(distribution.parameters)] = distribution
    return distribution
