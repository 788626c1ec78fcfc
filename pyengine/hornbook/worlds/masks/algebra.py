"""Sets of sampled worlds as bits, and computing across them."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ...terms.term import Term, Var
from ..local.sets import LocalSets
from ..sets import Outcomes, Worlds
from . import arithmetic, constraints, rows
from .column import gather
from .space import Space
from .thinning import Thinning

if TYPE_CHECKING:
    from ..machine import WorldsMachine


class MaskAlgebra(LocalSets):
    has_varying_terms = True
    review_period = Thinning.PERIOD
    both = staticmethod(operator.and_)
    either = staticmethod(operator.or_)

    def __init__(self, machine: WorldsMachine, space: Space) -> None:
        self.machine = machine
        self.space = space
        self.everything = space.everything
        self.thinning = Thinning(space)

    def without(self, a: Worlds, b: Worlds, /) -> Worlds:
        return a ^ (a & b)

    def calculate(self, expression: Term, worlds: Worlds) -> Term:
        return arithmetic.calculate(self.space, expression, worlds)

    def compare(self, comparison: str, left: Term, right: Term, worlds: Worlds) -> Worlds:
        return arithmetic.compare(self.space, comparison, left, right, worlds)

    def constrain(self, goal: Term, worlds: Worlds) -> Worlds | None:
        if goal[0] not in constraints.BUILTINS:
            return None
        return constraints.constrain(self.space, self.machine.slopes, goal, worlds)

    def gather(self, values: Outcomes) -> Term:
        return gather(self.space, values)

    def map(
        self, term: Term, function: Callable[[Term], Any], variables: dict[Var, int], worlds: Worlds
    ) -> Outcomes:
        terms, codes = rows.distinct(term, self.space.members(worlds))
        flats = [function(plain) for plain in terms]
        return rows.regrouped(self.space, worlds, flats, codes, list(variables))

    def review(self, steps: int, worlds: Worlds) -> Worlds:
        return self.thinning.review(worlds)
