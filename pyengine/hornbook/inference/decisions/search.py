"""Local search for a plan: take or drop the decision that gains most, and shake what is stuck."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

import numpy as np

from ...circuits.layers import Floats
from .problem import Plan, Problem

_RESTARTS = 6
_MOST_STEPS = 3_000


class Judge(ABC):
    """Tells what plans are worth. The same plan always gets the same value."""

    steps: int  # how many calls of `neighbours` a search can afford

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @abstractmethod
    def values(self, plans: Sequence[Plan]) -> Floats: ...

    def neighbours(self, plan: Plan) -> Floats:
        """The value with each decision changed in turn, and last that of the plan itself."""
        return self.values([*[plan ^ {i} for i in range(len(self.problem.decisions))], plan])


class Search:
    """Greedy, as is near the best where gains diminish (Kempe, Kleinberg and Tardos 2003). Then
    each decision is changed and held so, while the others adapt."""

    def __init__(self, judge: Judge, random: Random) -> None:
        self._judge, self._problem = judge, judge.problem
        count, budget = len(self._problem.decisions), self._problem.budget
        self._seen: dict[Plan, Floats] = {}
        self._steps = max(min(judge.steps, _MOST_STEPS), min(budget, 10) + 2)
        self.value, self.plan = self._climb(Plan())
        self.is_cut_short = self._is_spent()
        starts = [random.sample(range(count), random.randint(0, budget)) for _ in range(_RESTARTS)]
        self._shake()
        for start in [range(count), *starts] if budget == count else starts:
            if not self._is_spent() and self._offer(*self._climb(Plan(start))):
                self._shake()

    def _is_spent(self) -> bool:
        return len(self._seen) >= self._steps

    def _offer(self, value: float, plan: Plan) -> bool:
        is_better = _exceeds(value, self.value)
        if is_better:
            self.value, self.plan = value, plan
        return is_better

    def _shake(self) -> None:
        is_moving = True
        while is_moving:
            is_moving = False
            has_room = len(self.plan) < self._problem.budget
            others = np.argsort(-self._around(self.plan)[:-1]).tolist() if has_room else []
            for decision in dict.fromkeys([*sorted(self.plan), *others]):
                if self._is_spent():
                    return
                if self._offer(*self._climb(self._climb(self.plan ^ {decision}, decision)[1])):
                    is_moving = True
                    break

    def _around(self, plan: Plan) -> Floats:
        if plan not in self._seen:
            self._seen[plan] = self._judge.neighbours(plan)
            self._problem.sets.show_progress("Searching", len(self._seen), None, "plans")
        return self._seen[plan]

    def _climb(self, plan: Plan, held: int | None = None) -> tuple[float, Plan]:
        while True:
            *_, value = values = self._around(plan)
            moves = sorted(plan) if len(plan) >= self._problem.budget else range(len(values) - 1)
            best = max((i for i in moves if i != held), key=values.__getitem__, default=None)
            if best is None or not _exceeds(values[best], value):
                return float(value), plan
            plan ^= {best}
            if self._is_spent():
                return float(values[best]), plan


def _exceeds(value: float, other: float) -> bool:
    return value - other > 1e-11 * max(abs(value), abs(other))
