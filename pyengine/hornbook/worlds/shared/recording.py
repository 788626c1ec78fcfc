"""Sets that only record how they were made, to be evaluated afterwards."""

from collections.abc import Container
from dataclasses import replace
from typing import TypeAlias

from ...terms.place import Place
from ...terms.term import Term
from ..search import Step
from ..sets import Worlds
from ..table import Table
from .sets import SharedSets
from .tables import EquationTables

NONE, EMPTY = 0, 1  # no proof, and the proof that needs nothing
CONSTANT, LEAF, THEN, OR, NAMED = range(5)

Alternatives: TypeAlias = dict[int, list[tuple[int, ...]]]


class NamingTables(EquationTables):
    """Gives each answer a node of its own."""

    def close(self, members: list[Table[Step]]) -> None:
        sets = self.sets
        assert isinstance(sets, Recording)
        for table in members:
            for answer in table.answers:
                answer.worlds = sets.named(answer.worlds)
        super().close(members)


class Recording(SharedSets):
    """A set is the number of a node: its kind and two operands. `both` keeps its order."""

    strategy = replace(SharedSets.strategy, tables=NamingTables)
    everything = EMPTY

    def __init__(self) -> None:
        self.nodes: list[tuple[int, int, int]] = [(CONSTANT, 0, 0), (CONSTANT, 1, 1)]

    def add(self, kind: int, a: int, b: int) -> int:
        self.nodes.append((kind, a, b))
        return len(self.nodes) - 1

    def both(self, a: Worlds, b: Worlds, /) -> Worlds:
        if a <= EMPTY or b <= EMPTY:
            return a * b
        self.nodes.append((THEN, a, b))
        return len(self.nodes) - 1

    def either(self, a: Worlds, b: Worlds, /) -> Worlds:
        if not a or not b or a == b:
            return a or b
        self.nodes.append((OR, a, b))
        return len(self.nodes) - 1

    def named(self, proofs: Worlds) -> Worlds:
        is_plain = proofs <= EMPTY or self.nodes[proofs][0] == NAMED
        return proofs if is_plain else self.add(NAMED, proofs, 0)

    def unknown(self, answer: Term, place: Place | None) -> Worlds:
        return self.add(NAMED, NONE, 0)

    def define(self, unknown: Worlds, proofs: Worlds) -> None:
        self.nodes[unknown] = (NAMED, proofs, 0)

    def alternatives(self, roots: list[Worlds], known: Container[int] = ()) -> Alternatives:
        """For each node that the roots reach, short of those known: its distinct sequences of
        leaves and other nodes."""
        nodes = self.nodes
        found: Alternatives = {}
        pending = list(roots)
        while pending:
            if (number := pending.pop()) in found or number in known:
                continue
            sequences: dict[tuple[int, ...], None] = {}
            branches = [nodes[number][1] if nodes[number][0] == NAMED else number]
            while branches:
                kind, a, b = nodes[branch := branches.pop()]
                if kind == OR:
                    branches += (b, a)
                elif branch != NONE:
                    sequences[self._sequence(branch)] = None
            found[number] = list(sequences)
            pending += [part for parts in sequences for part in parts if nodes[part][0] != LEAF]
        return found

    def _sequence(self, proof: Worlds) -> tuple[int, ...]:
        parts = []
        pending = [proof]
        while pending:
            kind, a, b = self.nodes[part := pending.pop()]
            if kind == THEN:
                pending += (b, a)
            elif part != EMPTY:
                parts.append(part)
        return tuple(parts)
