"""Finding the forest of a goal's proofs."""

from collections.abc import Hashable

from ...model.analysis import analysis_of
from ...terms.errors import PrologError
from ...terms.term import Term
from ...terms.walk import variant_key
from ..constructs import Handler
from ..machine import WorldsMachine
from ..search import Branch, Frame, Step, Uncaught
from ..sets import Unbatchable, Worlds
from ..solver import Solver
from .exclusion import exclude_each_other
from .forest import Alternatives, Forest, Reading
from .projection import projected
from .sets import EMPTY, NAMED, NONE, OR, READ, THEN, NoForest, OneProof, Proofs


class _Grounder(Solver):
    def throw(
        self, error: PrologError, frame: Frame, worlds: Worlds, step: Step | None = None
    ) -> Branch:
        """Every branch is that of some worlds, so an error that nothing can catch ends it all."""
        if any(isinstance(point, Handler) for point in self.points):
            raise NoForest
        raise Uncaught(self.placed(error, frame, step))


def forest_of(machine: WorldsMachine, goal: Term, template: Term = None) -> Forest | None:
    """The proofs of each answer to a goal; None unless the forest gives their probabilities.

    An answer is an instance of the template, by default the goal itself.
    """
    traits = analysis_of(machine).of_goal(goal)
    if not traits.switches or traits.impure:
        return None
    template = goal if template is None else template
    sets = Proofs(machine)
    try:
        with projected(machine, goal, template) as shorter:
            answers = _Grounder(machine, sets).answers(shorter, template, EMPTY)
    except (NoForest, Unbatchable):
        return None
    alternatives = _alternatives(sets.nodes, [root for _, root in answers])
    readings = {n: node[1:] for n, node in enumerate(sets.nodes) if node[0] == READ}
    forest = Forest(sets.switches, readings, alternatives, answers)
    return forest if exclude_each_other(forest) and forest.converges() else None


def answer_of(machine: WorldsMachine, goal: Term, forest: Forest, proof: list[Reading]) -> Term:
    """The instance of the goal that one of the forest's proofs gives."""
    sequences: dict[Hashable, list[Term]] = {}
    for position, outcome in proof:
        switch = forest.switches[position]
        sequences.setdefault(variant_key(switch.name), []).append(switch.outcomes[outcome])
    return Solver(machine, OneProof(machine, sequences)).answers(goal, goal, EMPTY)[0][0]


def _alternatives(nodes: list[tuple[int, int, int]], roots: list[int]) -> Alternatives:
    """For each node that the roots reach, its distinct sequences of readings and other nodes."""
    found: Alternatives = {}
    pending = list(roots)
    while pending:
        if (number := pending.pop()) in found:
            continue
        sequences: dict[tuple[int, ...], None] = {}
        branches = [nodes[number][1] if nodes[number][0] == NAMED else number]
        while branches:
            kind, a, b = nodes[branch := branches.pop()]
            if kind == OR:
                branches += (b, a)
            elif branch != NONE:
                sequences[_sequence(nodes, branch)] = None
        found[number] = list(sequences)
        parts = {part for sequence in sequences for part in sequence}
        pending += [part for part in parts if nodes[part][0] != READ]
    return found


def _sequence(nodes: list[tuple[int, int, int]], proof: int) -> tuple[int, ...]:
    parts = []
    pending = [proof]
    while pending:
        kind, a, b = nodes[part := pending.pop()]
        if kind == THEN:
            pending += (b, a)
        elif part != EMPTY:
            parts.append(part)
    return tuple(parts)
