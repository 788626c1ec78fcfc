"""Exact values of plans, each a setting of one circuit."""

from collections.abc import Sequence
from itertools import combinations, islice
from math import comb

import numpy as np

from ...circuits.layers import Arithmetic, Floats
from ..exact.routes import circuit_for, weights_of
from .problem import Plan, Problem
from .search import Judge

_CELLS_AT_ONCE = 2_000_000
_WORK = 100_000_000  # in cells, with each layer counted as so many more for each run:
_LAYER = 3_000


class CircuitJudge(Judge):
    """Raises `TooLarge`."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        sets, count = problem.sets, len(problem.decisions)
        self._circuit = circuit_for(sets, [worlds for worlds, _ in problem.stakes], batch=count + 1)
        self._weights = weights_of(sets, self._circuit)
        self._worths = np.array([worth for _, worth in problem.stakes])
        self._slots = np.array([sets.variables[v].slots[0] for v in problem.decisions], np.intp)
        self._at_once = max(1, _CELLS_AT_ONCE // self._circuit.size)
        layers = _LAYER * len(self._circuit.layers)
        self.steps = _WORK // ((count + 1) * self._circuit.size + layers)

    def values(self, plans: Sequence[Plan]) -> Floats:
        values = []
        for first in range(0, len(plans), self._at_once):
            some = plans[first : first + self._at_once]
            taken = np.zeros((len(self._slots), len(some)))
            for column, plan in enumerate(some):
                taken[list(plan), column] = 1
            weights = np.repeat(self._weights[:, None], len(some), axis=1)
            weights[self._slots], weights[self._slots + 1] = taken, 1 - taken
            run = self._circuit.run(weights, Arithmetic.PLAIN)
            values.append(self._worths @ run.values[self._circuit.roots])
        return np.concatenate(values)

    def best_of_all(self) -> tuple[float, Plan] | None:
        """None if there are too many plans to try."""
        count, sizes = len(self.problem.decisions), range(self.problem.budget + 1)
        if sum(comb(count, size) for size in sizes) * (self._circuit.size + 300) > _WORK:
            return None
        plans = (Plan(plan) for size in sizes for plan in combinations(range(count), size))
        best = -np.inf, Plan()
        while some := list(islice(plans, self._at_once)):
            values = self.values(some).round(12)
            if values.max() > best[0]:
                best = float(values.max()), some[values.argmax()]
        return best
