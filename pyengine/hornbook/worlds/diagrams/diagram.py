"""Reduced ordered decision diagrams whose variables may have any number of outcomes.

A node is a number, and `nodes[n]` is `(level, child for outcome 0, child for outcome 1, ...)`.
Levels grow downwards, and a child's number is always less than its parent's.
"""

from collections.abc import Callable, Iterable
from typing import TypeAlias

FALSE, TRUE = 0, 1
BOTTOM = 1 << 29  # the level of the two leaves; a small integer in 32-bit Python too

Node: TypeAlias = tuple[int, ...]


class Outgrown(Exception):
    """More nodes are needed than may be had. An argument is the width that showed it."""


class Diagrams:
    """A store of nodes. It calls `refuel` for more each time its work has used up its fuel."""

    def __init__(self, refuel: Callable[[], int] = lambda: BOTTOM) -> None:
        nodes: list[Node] = [(BOTTOM,), (BOTTOM,)]
        numbers: dict[Node, int] = {}
        complements = {FALSE: TRUE, TRUE: FALSE}
        fuel = 0

        # These are closures because attribute look-ups would double the cost of their calls.
        def spend(amount: int) -> None:
            nonlocal fuel
            fuel -= amount
            while fuel < 0:
                fuel += refuel()

        def make(node: Node) -> int:
            first = node[1]
            if node[-1] == first and node[1:].count(first) == len(node) - 1:
                return first
            number = numbers.get(node)
            if number is None:
                number = numbers[node] = len(nodes)
                nodes.append(node)
            return number

        def operation(absorbing: int) -> Callable[[int, int], int]:
            results: dict[tuple[int, int], int] = {}

            def apply(a: int, b: int) -> int:
                nonlocal fuel
                if a > b:
                    a, b = b, a
                if a < 2:
                    return a if a == absorbing else b
                if a == b:
                    return a
                pair = (a, b)
                result = results.get(pair)
                if result is not None:
                    return result
                upper, lower = nodes[a], nodes[b]
                if upper[0] > lower[0]:
                    upper, lower, b = lower, upper, a
                if len(upper) == 3:
                    fuel -= 1
                    if fuel < 0:
                        spend(0)
                    level, low, high = upper
                    if level == lower[0]:
                        low, high = apply(low, lower[1]), apply(high, lower[2])
                    else:
                        low, high = apply(low, b), apply(high, b)
                    if low == high:
                        result = low
                    else:
                        node = (level, low, high)
                        result = numbers.get(node)
                        if result is None:
                            result = numbers[node] = len(nodes)
                            nodes.append(node)
                else:
                    spend(1 + len(upper) // 4)
                    if upper[0] == lower[0]:
                        children = [apply(upper[i], lower[i]) for i in range(1, len(upper))]
                    else:
                        children = [apply(child, b) for child in upper[1:]]
                    result = make((upper[0], *children))
                results[pair] = result
                return result

            self._tables.append(results)
            return apply

        def negate(a: int) -> int:
            result = complements.get(a)
            if result is None:
                node = nodes[a]
                spend(1 + len(node) // 4)
                result = complements[a] = make((node[0], *[negate(child) for child in node[1:]]))
                complements[result] = a
            return result

        self._tables: list[dict[Node, int] | dict[tuple[int, int], int] | dict[int, int]]
        self._tables = [numbers, complements]
        self.nodes = nodes
        self.make = make
        self.spend = spend
        self.both = operation(FALSE)
        self.either = operation(TRUE)
        self.negate: Callable[[int], int] = negate

    def outcome(self, level: int, outcome: int, outcomes: int) -> int:
        """The diagram that holds where one variable has one outcome."""
        children = [FALSE] * outcomes
        children[outcome] = TRUE
        return self.make((level, *children))

    def entries(self) -> int:
        """How much is stored, in nodes that each have one remembered result."""
        return sum(len(table) for table in self._tables) // 2

    def seal(self) -> None:
        """Keep only the nodes. The closures refer to each other, and would hold the rest."""
        for table in self._tables:
            table.clear()


def reachable(nodes: list[Node], roots: Iterable[int]) -> list[int]:
    """The inner nodes under the roots, children first."""
    found = set(roots)
    pending = list(found)
    while pending:
        for child in nodes[pending.pop()][1:]:
            if child not in found:
                found.add(child)
                pending.append(child)
    return sorted(found - {FALSE, TRUE})
