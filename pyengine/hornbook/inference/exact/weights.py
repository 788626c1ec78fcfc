"""Probabilities on a diagram: floats where they serve, decimals where floats would underflow."""

from collections.abc import Iterable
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
        self.of = self.under(self.chances, self.inner)

    def under(self, chances: dict[int, list[Weight]], inner: Iterable[int]) -> dict[int, Weight]:
        nodes = self.compiled.nodes
        weights: dict[int, Weight] = {FALSE: self.number(0), TRUE: self.number(1)}
        weight_of = weights.__getitem__
        for number in inner:
            node = nodes[number]
            shares = chances[node[0]]
            if len(node) == 3:
                weights[number] = shares[0] * weights[node[1]] + shares[1] * weights[node[2]]
            else:
                weights[number] = sum(map(mul, shares, map(weight_of, node[1:])))
        return weights

    def ratio(self, part: int, whole: int = TRUE) -> Weight:
        return min(self.of[part] / self.of[whole], self.number(1))

    def slopes(self, root: int) -> dict[int, list[Weight]]:
        """By level and outcome: how fast the root's probability grows with that outcome's, while
        the variable's other outcomes give way in proportion."""
        nodes, zero = self.compiled.nodes, self.number(0)
        arriving: dict[int, Weight] = {root: self.number(1)}
        through: dict[int, list[Weight]] = {}
        for number in reversed(reachable(nodes, [root])):
            level, *children = nodes[number]
            totals = through.setdefault(level, [zero] * len(children))
            for i, child in enumerate(children):
                totals[i] += arriving[number] * self.of[child]
                arriving[child] = (
                    arriving.get(child, zero) + arriving[number] * self.chances[level][i]
                )
        return {level: _against_the_rest(self.chances[level], t) for level, t in through.items()}


def _against_the_rest(chances: list[Weight], values: list[Weight]) -> list[Weight]:
    weighted = [p * value for p, value in zip(chances, values, strict=True)]
    return [
        value - sum(weighted[:i] + weighted[i + 1 :]) / sum(chances[:i] + chances[i + 1 :])
        for i, value in enumerate(values)
    ]
