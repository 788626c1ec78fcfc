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
from ..shared.recording import EMPTY, LEAF
from ..solver import Solver
from .exclusion import exclude_each_other
from .forest import Forest, Reading
from .projection import projected
from .sets import NoForest, OneProof, Proofs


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
    alternatives = sets.alternatives([root for _, root in answers])
    readings = {n: node[1:] for n, node in enumerate(sets.nodes) if node[0] == LEAF}
    forest = Forest(sets.switches, readings, alternatives, answers)
    return forest if exclude_each_other(forest) and forest.converges() else None


def answer_of(machine: WorldsMachine, goal: Term, forest: Forest, proof: list[Reading]) -> Term:
    """The instance of the goal that one of the forest's proofs gives."""
    sequences: dict[Hashable, list[Term]] = {}
    for position, outcome in proof:
        switch = forest.switches[position]
        sequences.setdefault(variant_key(switch.name), []).append(switch.outcomes[outcome])
    return Solver(machine, OneProof(machine, sequences)).answers(goal, goal, EMPTY)[0][0]
