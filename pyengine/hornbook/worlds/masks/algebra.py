"""Sets of sampled worlds as bits, and computing across them."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ...terms.term import CONS, NIL, Term, Var
from ...terms.walk import subterms
from ..local.sets import LocalSets
from ..sets import Outcomes, Worlds
from . import arithmetic, constraints, rows
from .column import Column, gather
from .space import Space, Tally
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
        columns = {part for part in subterms(term) if type(part) is Column}
        if len(columns) == 1 and (column := columns.pop()).is_listed:
            return rows.by_cases(term, column, function, variables, worlds)
        terms, codes = rows.distinct(term, self.space.members(worlds))
        flats = [function(plain) for plain in terms]
        return rows.regrouped(self.space, worlds, flats, codes, list(variables))

    def summarised(self, summary: Term, answers: Outcomes) -> Outcomes | None:
        space = self.space
        name = summary[0] if type(summary) is tuple else summary
        if name == "count":
            counts = Tally(space, [worlds for _, worlds in answers]).array()
            lists: list[Term] = [NIL]
            for _ in range(counts.max()):
                lists.append((CONS, 1, lists[-1]))
            parts = Column(space, int, space.whole, counts).split(self.everything)
            return [(lists[count], worlds) for count, worlds in parts]
        amounts = [amount for amount, _ in answers]
        if name != "sum" or not all(type(x) is int and abs(x) < 1 << 31 for x in amounts):
            return None
        holders: dict[int, list[Worlds]] = {}
        for amount, worlds in answers:
            holders.setdefault(amount, []).append(worlds)
        totals = sum(amount * Tally(space, sets).array() for amount, sets in holders.items())
        return [((CONS, Column(space, int, space.whole, totals), NIL), self.everything)]

    def review(self, steps: int, worlds: Worlds) -> Worlds:
        return self.thinning.review(worlds)
