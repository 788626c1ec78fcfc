"""Evaluating a ground program in a batch: each node's worlds spread along the clauses that use it.

It costs a few operations on masks for each ground clause, however the recursion is written.
"""

from collections import deque
from typing import Protocol

import numpy as np

from ...terms.term import Term
from ..machine import WorldsMachine
from ..naming import Name
from ..search import Step
from ..sets import Outcomes, Worlds
from ..table import Table
from .choices import Choices
from .coins import MOST_OUTCOMES, tossed
from .ground import Choice, Piece, ground_program
from .space import Space

_POINTS_AT_ONCE = 1 << 19


class Drawing(Protocol):
    machine: WorldsMachine
    space: Space
    generator: np.random.Generator
    home: Choices

    def choose(
        self, rule: Term, key: Term, probabilities: Term, index: Term, worlds: Worlds
    ) -> Outcomes: ...

    def is_undrawn(self, name: Name) -> bool: ...

    def note_tossed(self, rule: int, shares: tuple[float, ...], cases: list[list[Worlds]]) -> None:
        """Some new variables of a rule have been drawn: for each, the worlds of each head."""


class Spreading:
    """For one goal in one batch. Every world draws every choice that the clauses hold."""

    def __init__(self) -> None:
        self._calls: list[Table[Step]] = []
        self._worlds: dict[int, Worlds] = {}

    def answers(self, sets: Drawing, table: Table[Step]) -> Outcomes | None:
        """A table's answers in all worlds; None if it cannot be done this way."""
        self._calls.append(table)
        program = ground_program(sets.machine, self._calls)
        piece = program.pieces[len(self._calls) - 1]
        if piece is None:
            return None
        self._draw(sets, program.sets.choices, piece)
        everything, worlds = sets.space.everything, self._worlds
        for component in piece.components:
            if component[0] in piece.alternatives:
                spread(worlds, component, piece, everything)
            else:
                worlds[component[0]] = everything ^ worlds[program.sets.nodes[component[0]][2]]
        return [(answer, worlds[node]) for answer, node in piece.answers]

    def _draw(self, sets: Drawing, choices: list[Choice], piece: Piece) -> None:
        alike: dict[tuple[int, tuple[float, ...]], list[int]] = {}
        for variable, leaves in piece.choices.items():
            name, rule, key, probabilities, shares = choices[variable]
            if len(shares) <= MOST_OUTCOMES and sets.is_undrawn(name):
                alike.setdefault((rule, shares), []).append(variable)
                continue
            for leaf, head in leaves:
                chosen = sets.choose(rule, key, probabilities, head, sets.space.everything)
                self._worlds[leaf] = chosen[0][1]
        block = _POINTS_AT_ONCE // sets.space.size + 1
        for (rule, shares), variables in alike.items():
            for start in range(0, len(variables), block):
                some = variables[start : start + block]
                cases = tossed(sets.space, sets.generator, shares, len(some))
                sets.note_tossed(rule, shares, cases)
                for variable, heads in zip(some, cases, strict=True):
                    sets.home.keep_for_later(choices[variable].name, heads)
                    for leaf, head in piece.choices[variable]:
                        self._worlds[leaf] = heads[head]


def spread(
    worlds: dict[int, Worlds], component: list[int], piece: Piece, everything: Worlds
) -> None:
    """Find the worlds of a component's nodes, given those of all that it needs."""
    uses: dict[int, list[tuple[int, Worlds, list[int]]]] = {node: [] for node in component}
    worlds.update(dict.fromkeys(component, 0))
    for node in component:
        for sequence in piece.alternatives[node]:
            settled, inner = everything, []
            for part in sequence:
                if part in uses:
                    inner.append(part)
                else:
                    settled = worlds[part] if settled is everything else settled & worlds[part]
            if not inner:
                worlds[node] |= settled
            elif settled:
                for part in inner:
                    uses[part].append((node, settled, [x for x in inner if x != part]))
    # Only the worlds that a node has gained since its last turn are passed on.
    gained = {node: worlds[node] for node in component if worlds[node] and uses[node]}
    queue = deque(gained)
    while queue:
        fresh = gained.pop(source := queue.popleft())
        for node, settled, others in uses[source]:
            new = fresh & settled
            for other in others:
                new &= worlds[other]
            if new and (new := new ^ (new & worlds[node])):
                worlds[node] |= new
                if node in gained:
                    gained[node] |= new
                else:
                    gained[node] = new
                    queue.append(node)
