"""Drawing and scoring one value, as a term."""

import math
from collections.abc import Callable, Hashable
from math import inf
from typing import Any

from ...terms.term import NIL, Term, deref, indicator, make_list, split_list
from ...terms.unify import unifiable
from ...terms.walk import variant_key
from .counts import ABOVE, BELOW, ROUNDING
from .declaration import Distribution, Support, numbers_in
from .finite import ANY_TERM
from .functions import Functions
from .reading import USER, read
from .vectors import whitened


class _Floats(Functions):
    sqrt = staticmethod(math.sqrt)
    abs = staticmethod(math.fabs)
    whitened = staticmethod(whitened)

    def exp(self, x: float) -> float:
        return math.exp(x) if x < 709 else inf

    def log1p(self, x: float) -> float:
        return math.log1p(x) if x > -1 else -inf

    def log(self, x: float) -> float:
        return math.log(x) if x > 0 else -inf

    def log_gamma(self, x: float) -> float:
        return math.lgamma(x)

    def times_log(self, factor: float, x: float) -> float:
        return factor * self.log(x) if factor else 0.0

    def times_log1p(self, factor: float, x: float) -> float:
        return factor * self.log1p(x) if factor else 0.0


FLOATS = _Floats()


def check(distribution: Distribution, parameters: list[Any]) -> str | None:
    """Refuse parameters outside their domains. Clamp one that strays, and say which way."""
    for position, declared in enumerate(distribution.parameters):
        given = parameters[position]
        holds = declared.domain.holds
        if not declared.depth:
            if not holds(given):
                raise distribution.refuse(declared, given)
        elif declared.domain is not ANY_TERM:
            numbers = numbers_in(given, declared.depth)
            # These domains are intervals. Only the sum is sure to show a NaN.
            if numbers and holds(min(numbers)) and holds(max(numbers)) and sum(numbers) < inf:
                continue
            for number in numbers:
                if not holds(number):
                    raise distribution.refuse(declared, number)
    for condition in distribution.conditions:
        if not condition.holds(*parameters):
            raise distribution.refuse_together(condition, parameters)
    if distribution.straying is not None:
        probability = parameters[distribution.straying]
        if not 0 <= probability <= 1:
            parameters[distribution.straying] = 0.0 if probability < 0 else 1.0
            return BELOW if probability < 0 else ABOVE if probability > 1 + ROUNDING else None
    return None


def draw(distribution: Distribution, parameters: list[Any], generator: Any) -> Term:
    drawn = distribution.draw(generator, None, *parameters)
    support = distribution.support
    if support is Support.REAL:
        return float(drawn)
    if support is Support.INTEGER:
        return int(drawn)
    return parameters[0][drawn] if support is Support.FINITE else make_list(drawn.tolist())


def log_density(distribution: Distribution, parameters: list[Any], value: Term) -> float:
    """The log density or mass of a ground term; minus infinity if it cannot be drawn."""
    support = distribution.support
    if support is Support.FINITE:
        values, shares = parameters
        mass = sum(p for listed, p in zip(values, shares, strict=True) if unifiable(listed, value))
        return FLOATS.log(min(mass / sum(shares), 1.0))
    kinds = (float, int) if distribution.continuous else (int,)
    if distribution.is_vector:
        value, tail = split_list(value)
        if type(tail) is not str or tail != NIL or any(type(x) not in kinds for x in value):
            return -inf
    elif type(value) not in kinds:
        return -inf
    if not distribution.contains(value, *parameters):
        return -inf
    return float(distribution.log_density(FLOATS, value, *parameters))


def outcomes(term: Term, evaluate: Callable[[Term], Any]) -> list[tuple[Term, float]] | None:
    """Each possible value with its probability, or None if there are too many to list."""
    if indicator(deref(term)) == USER:
        return None
    distribution, parameters = read(term, evaluate)
    if check(distribution, parameters) == ABOVE:
        return []
    if distribution.support is Support.FINITE:
        total = sum(parameters[1])
        merged: dict[Hashable, tuple[Term, float]] = {}
        for value, share in zip(*parameters, strict=True):
            if share > 0:
                key = variant_key(value)
                merged[key] = value, merged.get(key, (value, 0.0))[1] + share / total
        return list(merged.values())
    values = distribution.listed(*parameters) if distribution.listed else None
    if values is None:
        return None
    masses = ((value, log_density(distribution, parameters, value)) for value in values)
    return [(value, math.exp(mass)) for value, mass in masses if mass > -inf]
