"""A goal as ground clauses, to be run again and again on choices that the caller holds."""

from __future__ import annotations

from collections import Counter

from ...terms.term import Term
from ..machine import WorldsMachine
from ..sets import Worlds
from .coins import MOST_OUTCOMES
from .ground import GroundProgram, Piece
from .spreading import spread


class GroundGoal:
    def __init__(self, program: GroundProgram, piece: Piece) -> None:
        self.choices = [program.sets.choices[variable] for variable in piece.choices]
        self.leaves = list(piece.choices.values())  # for each choice: its nodes, and their heads
        self._negated = {
            component[0]: program.sets.nodes[component[0]][2]
            for component in piece.components
            if component[0] not in piece.alternatives
        }
        self._piece = _inlined(piece, {*self._negated.values(), *(n for _, n in piece.answers)})

    @classmethod
    def of(cls, machine: WorldsMachine, goal: Term) -> GroundGoal | None:
        """None unless it is made of choices among a few heads, and not too many of them."""
        program = GroundProgram(machine)
        piece = program.piece_of(goal, "true")
        if piece is None or any(len(c.shares) > MOST_OUTCOMES for c in program.sets.choices):
            return None
        return cls(program, piece)

    def holds(
        self, leaves: dict[int, Worlds], gifts: dict[int, Worlds], everything: Worlds
    ) -> Worlds:
        """Where it has a proof, if each leaf is also granted in the worlds of its gift.

        A negation looks at the leaves alone, so that a gift never takes a proof away.
        """
        plain = self._run(dict(leaves), None, everything) if self._negated or not gifts else {}
        helped = {leaf: leaves[leaf] | gift for leaf, gift in gifts.items()}
        worlds, found = self._run(helped, plain, everything) if gifts else plain, 0
        for _, node in self._piece.answers:
            found |= worlds[node]
        return found

    def _run(
        self, worlds: dict[int, Worlds], plain: dict[int, Worlds] | None, everything: Worlds
    ) -> dict[int, Worlds]:
        for component in self._piece.components:
            if (node := component[0]) in self._negated:
                worlds[node] = everything ^ (plain or worlds)[self._negated[node]]
            else:
                spread(worlds, component, self._piece, everything)
        return worlds


def _inlined(piece: Piece, kept: set[int]) -> Piece:
    """Without the nodes that have one clause and one use, as most links of a network do."""
    uses = Counter(part for found in piece.alternatives.values() for way in found for part in way)
    bodies: dict[int, tuple[int, ...]] = {}
    alternatives, components = {}, []
    for component in piece.components:
        for node in filter(piece.alternatives.__contains__, component):
            alternatives[node] = [
                tuple(inner for part in way for inner in bodies.get(part, (part,)))
                for way in piece.alternatives[node]
            ]
        node, *others = component
        ways = alternatives.get(node, [])
        if not others and node not in kept and uses[node] == len(ways) == 1:
            bodies[node] = alternatives.pop(node)[0]
        else:
            components.append(component)
    return piece._replace(alternatives=alternatives, components=components)
