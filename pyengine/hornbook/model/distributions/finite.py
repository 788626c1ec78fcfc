"""Distributions over a list of terms. Every spelling is read as `categorical(Values, Probs)`.

What is drawn and scored is a position in the list, from 0. A term may be listed more than once.
"""

from collections.abc import Callable, Sequence
from typing import Any

from ...terms.errors import explained
from ...terms.term import Term, deref, is_compound, list_items
from ...terms.writer import format_term
from .declaration import (
    SUM_TOLERANCE,
    Condition,
    Distribution,
    Domain,
    Parameter,
    Support,
)
from .functions import Numbers

ANY_TERM = Domain("a term", lambda _: True)
# A probability computed as 1 minus the others may be a rounding error below 0.
SHARE = Domain("from 0 to 1", lambda p: (p >= -1e-12) & (p <= 1 + SUM_TOLERANCE), 0, 1)
ADDS_UP = Condition(
    "the probabilities must add up to 1",
    lambda _, probabilities: abs(sum(probabilities) - 1) <= SUM_TOLERANCE,
)


def pick(shares: Sequence[float], point: float) -> int:
    """The share in which a point from 0 to 1 falls. They add up to 1, but for rounding."""
    for position, share in enumerate(shares):
        point -= share
        if point < 0:
            return position
    return shares.index(max(shares))


def _draw(rng: Any, size: int | None, values: list[Term], probabilities: list[Numbers]) -> Numbers:
    if size is None:
        return pick(probabilities, rng.random() * sum(probabilities))
    import numpy as np

    is_constant = all(isinstance(probability, int | float) for probability in probabilities)
    if is_constant and min(probabilities) == max(probabilities):
        return rng.integers(len(probabilities), size=size)
    left = rng.random(size) * sum(probabilities)
    if is_constant:
        return np.cumsum(probabilities[:-1]).searchsorted(left, side="right")
    positions = np.zeros(size, np.intp)
    for probability in probabilities[:-1]:
        left -= probability
        positions += left >= 0
    return positions


def _log_mass(f: Any, position: Numbers, _: list[Term], probabilities: list[Numbers]) -> Numbers:
    chosen = sum((position == i) * abs(p) for i, p in enumerate(probabilities))
    return f.log(chosen / sum(probabilities))


CATEGORICAL = Distribution(
    "a discrete distribution",
    (Parameter("value", ANY_TERM, 1), Parameter("probability", SHARE, 1)),
    Support.FINITE,
    draw=_draw,
    log_density=_log_mass,
    bounds=lambda values, _: (0, len(values) - 1),
    conditions=(
        Condition("each value needs one probability", lambda vs, ps: len(vs) == len(ps)),
        ADDS_UP,
    ),
)

Outcomes = tuple[list[Term], list[Term]]


def _pairs(listed: Term, shape: str) -> Outcomes:
    pairs = list_items(listed)
    for pair in pairs:
        if not is_compound(pair, ":", 2):
            message = f"A discrete distribution lists {shape} pairs, not {format_term(pair)}."
            raise explained(("type_error", "pair", pair), message)
    return [deref(pair[1]) for pair in pairs], [deref(pair[2]) for pair in pairs]


def _uniform(listed: Term) -> Outcomes:
    values = list_items(listed)
    if not values:
        message = "A uniform distribution needs at least one value, but its list is empty."
        raise explained(("domain_error", "non_empty_list", listed), message)
    return values, [1 / len(values)] * len(values)


# From the arguments of each spelling to its values and the terms for their probabilities.
SPELLINGS: dict[tuple[str, int], Callable[..., Outcomes]] = {
    ("categorical", 2): lambda values, shares: (list_items(values), list_items(shares)),
    ("discrete", 1): lambda listed: _pairs(listed, "Value:Probability"),
    ("finite", 1): lambda listed: _pairs(listed, "Value:Probability"),
    ("weighted", 1): lambda listed: _pairs(listed, "Probability:Value")[::-1],
    ("uniform", 1): _uniform,
    ("val", 1): lambda value: ([deref(value)], [1.0]),
}
