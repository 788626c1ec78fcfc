"""All the minimal cut sets of a diagram, held as a diagram of sets (Rauzy 1993, Minato 1993).

A family of sets is 0 if it is empty, 1 if it holds just the empty set, and otherwise a node: an
event, the sets without it, and the rest of the sets with it.
"""

import heapq
from collections.abc import Iterator
from itertools import count
from math import inf, log
from typing import TypeAlias

from ...circuits.linked import Linked, unlinked
from ...worlds.diagrams.choices import SymbolicSets
from ...worlds.diagrams.compiler import Compiled
from ...worlds.diagrams.diagram import BOTTOM, reachable
from .search import Choice

Event: TypeAlias = tuple[int, int]  # a level of the diagram, and an outcome


class CutSets:
    """`working` has each variable's outcome that is no event."""

    def __init__(self, sets: SymbolicSets, compiled: Compiled, working: list[int]) -> None:
        self._sets, self._variables = sets, compiled.variables
        self._nodes: list[tuple[Event, int, int]] = [((BOTTOM, 0), 0, 0), ((BOTTOM, 0), 1, 0)]
        self._numbers: dict[tuple[Event, int, int], int] = {}
        self._results: dict[tuple[int, int], int] = {}
        families = {0: 0, 1: 1}
        for number in reachable(compiled.nodes, compiled.roots):
            level, *children = compiled.nodes[number]
            usual = working[compiled.variables[level]]
            family = spared = families[children[usual]]
            for outcome in reversed(range(len(children))):
                if outcome != usual:
                    needed = self._without_supersets(families[children[outcome]], spared)
                    family = self._node((level, outcome), family, needed)
            families[number] = family
        self._root = families[compiled.roots[0]]

    def _node(self, event: Event, lacking: int, having: int) -> int:
        if not having:
            return lacking
        number = self._numbers.setdefault(node := (event, lacking, having), len(self._nodes))
        if number == len(self._nodes):
            self._nodes.append(node)
        return number

    def _without_supersets(self, family: int, others: int) -> int:
        """The sets of a family that hold none of the others."""
        if not family or others == 1 or family == others:
            return 0
        if not others or family == 1:  # of minimal sets, only the family 1 has the empty one
            return family
        result = self._results.get((family, others))
        if result is None:
            event, lacking, having = self._nodes[family]
            their_event, they_lack, they_have = self._nodes[others]
            if their_event < event:
                result = self._without_supersets(family, they_lack)
            else:
                if their_event == event:
                    having = self._without_supersets(having, they_have)
                rest = they_lack if their_event == event else others
                lacking, having = [
                    self._without_supersets(part, rest) for part in (lacking, having)
                ]
                result = self._node(event, lacking, having)
            self._results[family, others] = result
            if len(self._results) > self._sets.limit:
                raise self._sets.too_large("This query has too many cut sets to rank them.")
        return result

    def likeliest(self, k: int) -> Iterator[list[Choice]]:
        costs, least = [0.0, 0.0], [inf, 0.0]
        for (level, outcome), lacking, having in self._nodes[2:]:
            costs.append(-log(self._sets.variables[self._variables[level]].probabilities[outcome]))
            least.append(min(least[lacking], costs[-1] + least[having]))
        ticks = count(0, -1)  # among equals the latest goes first, so that sets get finished
        queue: list[tuple[float, int, float, int, Linked]] = [(0.0, 1, 0.0, self._root, None)]
        while queue and k:
            _, _, cost, family, taken = heapq.heappop(queue)
            if family == 1:
                k -= 1
                yield unlinked(taken)
            elif family:
                (level, outcome), lacking, having = self._nodes[family]
                more = (self._variables[level], outcome), taken
                for paid, rest, chosen in (
                    (cost, lacking, taken),
                    (cost + costs[family], having, more),
                ):
                    if rest:
                        rank = round(paid + least[rest], 9)
                        heapq.heappush(queue, (rank, next(ticks), paid, rest, chosen))
