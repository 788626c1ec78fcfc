"""The linear solver of `{}/1`, run on arrays."""

from typing import Any

import numpy as np

from ...prolog.linear.form import FLOATS, TOLERANCE
from ...prolog.linear.slopes import Slope, Slopes
from ...prolog.linear.store import post, wake
from ...terms.term import Term, deref
from ...terms.unify import mark, undo
from ..sets import Split, Varying, Worlds
from ..terms import unify_in
from . import arithmetic
from .column import Column
from .space import Space

BUILTINS = frozenset({"$linear_post", "$linear_wake"})


class _Numbers:
    """Floats, or arrays over one set. Where its worlds would decide differently, it splits."""

    def __init__(self, space: Space, worlds: Worlds) -> None:
        self.space = space
        self.worlds = worlds

    def evaluate(self, term: Term) -> Any:
        return arithmetic.numbers(self.space, ("float", term), self.worlds)

    def term(self, n: Any) -> Term:
        if type(n) is not np.ndarray:
            return FLOATS.term(float(n))
        column = Column(self.space, float, self.space.members(self.worlds), n)
        return arithmetic.calculate(self.space, ("+", column, 0.0), self.worlds)

    def _decide(self, test: Any) -> bool:
        if type(test) is not np.ndarray:
            return bool(test)
        part = self.space.subset(self.space.members(self.worlds), test)
        if part not in (0, self.worlds):
            raise Split([part, self.worlds ^ part])
        return part != 0

    def is_zero(self, n: Any, scale: Any) -> bool:
        return self._decide(abs(n) <= TOLERANCE * scale)

    def holds(self, relation: str, n: Any, scale: Any) -> bool:
        if self.is_zero(n, np.maximum(scale, 1.0)):
            return FLOATS.holds(relation, 0.0, 1.0)
        sign = -1.0 if relation in ("<", "=<") and self._decide(n < 0) else 1.0
        return FLOATS.holds(relation, sign, 1.0)

    def concrete(self, n: Any) -> float:
        value = self.term(n)
        if isinstance(value, Varying):
            values = value.split(self.worlds)
            if len(values) > 1:
                raise Split([part for _, part in values])
            value = values[0][0]
        return float(value)


class ArraySlopes(Slopes):
    """The machine's slopes, kept as columns because a set may narrow before one is read."""

    def __init__(self, slopes: Slopes, space: Space, worlds: Worlds) -> None:
        self.slopes = slopes
        self.space = space
        self.worlds = worlds

    def _read(self, size: Any) -> Any:
        return size.at(self.space.members(self.worlds)) if type(size) is Column else size

    def record(self, slope: Slope) -> None:
        if type(slope.size) is np.ndarray:
            column = Column(self.space, float, self.space.members(self.worlds), slope.size)
            slope = slope._replace(size=column)
        self.slopes.record(slope)

    def of(self, value: Term) -> Any:
        return self._read(self.slopes.of(value))

    def source(self, equations: list[Term]) -> Slope | None:
        slope = self.slopes.source(equations)
        return slope and slope._replace(size=self._read(slope.size))


def constrain(space: Space, slopes: Slopes, goal: Term, worlds: Worlds) -> Worlds:
    name, *arguments, unknowns, values = [deref(part) for part in goal]
    numbers, slopes = _Numbers(space, worlds), ArraySlopes(slopes, space, worlds)
    start = mark()
    try:
        if name == "$linear_post":
            solved = post(arguments[0], numbers, slopes)
        else:
            solved = wake(arguments[0], arguments[1], numbers, slopes)
    except Split:
        undo(start)
        raise
    return 0 if solved is None else unify_in(("-", unknowns, values), ("-", *solved), worlds)


def has_slope(slopes: Slopes, parts: tuple[Term, ...]) -> bool:
    """Whether any part of a `variant_key` is a number that a copy would rob of its slope."""
    for part in parts:
        value = part[0] if type(part) is tuple and len(part) == 1 else part
        slope = slopes.source([("=", value, 0)]) if type(value) in (float, Column) else None
        if slope and (slope.from_evidence or type(slope.size) is not float or slope.size != 1.0):
            return True
    return False
