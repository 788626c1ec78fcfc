"""The likelihood of goals whose only choices are switches, from the forest of their proofs."""

from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from ...circuits.circuit import Circuit
from ...circuits.layering import Products, lay_out
from ...circuits.layers import FIRST_INPUT, ZERO
from ...relations.codes import Floats
from ...terms.term import Term, new_var
from ...worlds.forests.forest import Forest
from ...worlds.forests.grounding import forest_of
from .grounded import Distinct, Piece, Wired
from .unknowns import Unknowns

if TYPE_CHECKING:
    from ..machine import LearningMachine


def forest_piece(
    machine: "LearningMachine", unknowns: Unknowns, examples: Distinct
) -> Piece | None:
    """None unless each example is one goal, with proofs that exclude each other."""
    if not all(len(pattern) == 1 and pattern[0] >= 0 for pattern in examples.patterns):
        return None
    row = new_var()
    goals: list[Term] = [
        (",", ("=", row, number), examples.goals[pattern[0]])
        for number, pattern in enumerate(examples.patterns)
    ]
    while len(goals) > 1:  # a balanced disjunction, so that nothing recurses deeply
        goals = [
            (";", *goals[i : i + 2]) if goals[i + 1 :] else goals[i]
            for i in range(0, len(goals), 2)
        ]
    forest = forest_of(machine, goals[0], row)
    if forest is None:
        return None
    starts = list(accumulate((len(switch.outcomes) for switch in forest.switches), initial=0))
    inputs = np.array([p for switch in forest.switches for p in switch.probabilities], float)
    wires = [
        wire
        for start, switch in zip(starts, forest.switches, strict=False)
        for wire in enumerate(
            unknowns.of_switch(switch.rule, switch.name, switch.outcomes) or (), start
        )
    ]
    rows = np.arange(len(examples.patterns))
    if any(len(part) > 1 or _is_own_part(forest, part[0]) for part in forest.components):
        piece = _Cyclic(Circuit(0), inputs, wires, rows)
        piece.forest, piece.starts = forest, starts
        return piece
    return Wired(_circuit(forest, starts, len(rows)), inputs, wires, rows)


def _is_own_part(forest: Forest, node: int) -> bool:
    return any(node in sequence for sequence in forest.alternatives[node])


def _circuit(forest: Forest, starts: list[int], size: int) -> Circuit:
    cells = {
        node: FIRST_INPUT + starts[s] + outcome for node, (s, outcome) in forest.readings.items()
    }
    nodes: dict[int, Products] = {
        node: [
            tuple(cells.get(part, ~part) for part in parts) for parts in forest.alternatives[node]
        ]
        for (node,) in forest.components
    }
    circuit = Circuit(starts[-1])
    laid, roots = lay_out(circuit, nodes), dict(forest.answers)
    circuit.roots = [laid[roots[row]] if row in roots else ZERO for row in range(size)]
    return circuit


class _Cyclic(Wired):
    """No straight line computes a cycle's sum, so the forest iterates it."""

    forest: Forest
    starts: list[int]

    def _run(self, weights: Floats) -> tuple[Floats, Floats]:
        forest, logs = self.forest, np.full(len(weights), -np.inf)
        inside = forest.inside_given(
            [part.tolist() for part in np.split(self._inputs, self.starts[1:-1])]
        )
        rows = [row for row, _ in forest.answers]
        logs[rows] = [inside[root] for _, root in forest.answers]
        return logs, np.concatenate(forest.expected_counts(inside, weights[rows].tolist()))
