"""How steeply an observed value depends on the value that a constraint solved from it.

Observing `Y` under `{Y = a*X + b}` fixes `X`, and the density of `Y` is that of `X` over `|a|`.
A number carries no label, so values are recognised here by their identity.
"""

from __future__ import annotations

from typing import NamedTuple

from ...terms.term import String, Term, Var, deref
from ...terms.unify import on_backtrack
from ...terms.walk import subterms
from .form import Number


class Slope(NamedTuple):
    value: Term  # held so that its identity is not reused
    size: Number
    from_evidence: bool


def _real_values(term: Term) -> list[Term]:
    """The leaves that have an identity of their own. Equal integers may share one."""
    return [part for part in subterms(term) if type(part) not in (tuple, Var, str, int, String)]


class Slopes:
    """Backtracking undoes every change."""

    def __init__(self) -> None:
        self._known: dict[int, Slope] = {}

    def observe(self, evidence: Term) -> None:
        """Mark the real numbers in a term as observed."""
        for value in _real_values(evidence):
            self.record(Slope(value, 1.0, from_evidence=True))

    def record(self, slope: Slope) -> None:
        key = id(slope.value)
        if key not in self._known:
            self._known[key] = slope
            on_backtrack(lambda: self._known.pop(key, None))

    def of(self, value: Term) -> Number:
        """What to divide the density of `value` by. From now on it counts as a drawn value."""
        slope = self._known.pop(id(value), None)
        if slope is None:
            return 1.0
        on_backtrack(lambda: self._known.__setitem__(id(value), slope))
        return slope.size

    def source(self, equations: list[Term]) -> Slope | None:
        """The one observed value in these equations, if there is just one.

        Where the evidence does not say, it is a value that stands alone on one side.
        """
        alone = [
            side
            for equation in equations
            for side in map(deref, equation[1:])
            if type(side) not in (tuple, Var, str, int, String)
        ]
        marked = {
            id(value): slope
            for value in (_real_values((None, *equations)) if self._known else ())
            if (slope := self._known.get(id(value))) and slope.from_evidence
        }
        if len(marked) == 1:
            return marked.popitem()[1]
        if len(alone) == 1:
            return self._known.get(id(alone[0])) or Slope(alone[0], 1.0, from_evidence=False)
        return None
