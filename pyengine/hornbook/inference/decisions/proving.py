"""The best plan for certain, from diagrams that have the decisions above all chance."""

from typing import NamedTuple, TypeAlias

from ...worlds.diagrams.compiler import Compiled
from ...worlds.diagrams.diagram import Outgrown
from ..exact.weights import Weighing
from .problem import Plan, Problem

# Utilities that still hang on a decision: each is a node of the diagram and what it is worth.
Stakes: TypeAlias = tuple[tuple[int, float], ...]

_SHARE_OF_LIMIT = 8  # so that time is left for a search


class Strategy(NamedTuple):
    value: float
    taken: Plan


def proved_best(problem: Problem) -> Strategy | None:
    """None if the decisions depend on each other in too many ways."""
    sets, effort = problem.sets, problem.sets.limit // _SHARE_OF_LIMIT
    roots = [worlds for worlds, _ in problem.stakes]
    compiled = sets.try_to_compile(roots, set(problem.decisions), effort)
    try:
        return _Descent(problem, compiled, 2 * effort).strategy if compiled else None
    except Outgrown:
        return None


class _Descent:
    """Follows the diagrams of all utilities together, down through the decisions on their top."""

    def __init__(self, problem: Problem, compiled: Compiled, effort: int) -> None:
        self._sets, self._effort = problem.sets, effort
        self._nodes = compiled.nodes
        self._chance = Weighing(problem.sets, compiled).of
        positions = {variable: i for i, variable in enumerate(problem.decisions)}
        levels = compiled.variables.items()
        self._decisions = {level: positions[v] for level, v in levels if v in positions}
        self._cost = int(problem.budget < len(positions))  # of a decision, against the budget
        self._known: dict[tuple[Stakes, int], Strategy] = {}
        stakes = zip(compiled.roots, [worth for _, worth in problem.stakes], strict=True)
        self.strategy = self._best(tuple(stakes), problem.budget)

    def _best(self, stakes: Stakes, budget: int) -> Strategy:
        is_open = [self._nodes[node][0] in self._decisions for node, _ in stakes]
        marked = list(zip(stakes, is_open, strict=True))
        settled = sum(float(self._chance[n]) * worth for (n, worth), o in marked if not o)
        left = tuple([stake for stake, o in marked if o])
        value, taken = self._decide(left, budget) if left else (0.0, Plan())
        return Strategy(settled + value, taken)

    def _decide(self, stakes: Stakes, budget: int) -> Strategy:
        if (stakes, budget) not in self._known:
            self._effort -= len(stakes)
            if self._effort < 0:
                raise Outgrown
            nodes = self._nodes
            level = min(nodes[node][0] for node, _ in stakes)
            if_yes, if_no = [
                tuple([(nodes[n][i] if nodes[n][0] == level else n, w) for n, w in stakes])
                for i in (1, 2)
            ]
            best = self._best(if_no, budget)
            if budget:
                yes = self._best(if_yes, budget - self._cost)
                if yes.value - best.value > 1e-12 * abs(best.value):
                    best = yes._replace(taken=yes.taken | {self._decisions[level]})
            self._known[stakes, budget] = best
            if not len(self._known) % 100:
                self._sets.show_progress("Deciding", len(self._known), None, "strategies")
        return self._known[stakes, budget]
