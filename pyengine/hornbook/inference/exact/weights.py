"""Probabilities on a diagram: floats where they serve, decimals where floats would underflow."""

from decimal import Decimal
from operator import mul
from typing import Any, TypeAlias

from ...worlds.diagrams.choices import SymbolicSets
from ...worlds.diagrams.compiler import Compiled
from ...worlds.diagrams.diagram import FALSE, TRUE, reachable

Weight: TypeAlias = Any  # a float or a Decimal, but the same throughout one Weighing

# Terms are all positive, so what underflows on the way to a larger result cannot be seen in it.
_SAFELY_ABOVE_UNDERFLOW = 1e-250


class Weighing:
    """The probability of every node under the roots."""

    def __init__(self, sets: SymbolicSets, compiled: Compiled, *, decimal: bool = False) -> None:
        self.compiled = compiled
        self.variables = {level: sets.variables[v] for level, v in compiled.variables.items()}
        self.inner = reachable(compiled.nodes, compiled.roots)
        if not decimal:
            self._weigh(float)
        if decimal or any(self.of[r] < _SAFELY_ABOVE_UNDERFLOW for r in compiled.roots if r):
            self._weigh(Decimal)

    def _weigh(self, number: type[float] | type[Decimal]) -> None:
        self.number = number
        self.chances: dict[int, list[Weight]] = {
            level: [number(p) for p in variable.probabilities]
            for level, variable in self.variables.items()
        }
        nodes, chances = self.compiled.nodes, self.chances
        weights: dict[int, Weight] = {FALSE: self.number(0), TRUE: self.number(1)}
        weight_of = weights.__getitem__
        for inner in self.inner:
            node = nodes[inner]
            shares = chances[node[0]]
            if len(node) == 3:
                weights[inner] = shares[0] * weights[node[1]] + shares[1] * weights[node[2]]
            else:
                weights[inner] = sum(map(mul, shares, map(weight_of, node[1:])))
        self.of = weights

    def ratio(self, part: int, whole: int = TRUE) -> Weight:
        return min(self.of[part] / self.of[whole], self.number(1))
