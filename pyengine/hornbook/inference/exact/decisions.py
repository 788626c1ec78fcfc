"""Decision problems: the decisions with the highest expected utility."""

from typing import NamedTuple, TypeAlias

from ...model.rules import Kind
from ...prolog.arithmetic import evaluate
from ...prolog.registry import builtin
from ...terms.errors import explained
from ...terms.term import Term, make_list, new_var
from ...terms.walk import copy
from ...worlds.diagrams.choices import SymbolicSets
from ...worlds.machine import WorldsMachine
from .grounding import grounding
from .weights import Weighing
from .wording import instance

# Utilities that still hang on a decision: each is a node of the diagram and what it is worth.
Stakes: TypeAlias = tuple[tuple[int, float], ...]


class Strategy(NamedTuple):
    value: float
    taken: frozenset[int]


@builtin("dt_solve(-Strategy, -Value)", pure=True)
def dt_solve(machine: WorldsMachine) -> tuple[Term, float]:
    """Strategy lists the decisions, `? :: Atom`, to take for the highest expected Value of the
    `utility/2` facts. Each decision comes in a list of its own."""
    if ("utility", 2) not in machine.predicates:
        message = "dt_solve/2 needs facts such as utility(dry, 60), and the program has none."
        raise explained(("existence_error", "clause", ("/", "utility", 2)), message)
    goal = ("utility", new_var(), new_var())
    with grounding(machine, goal, open_kind=Kind.DECISION) as ground:
        stakes = [
            (ground.sets.both(applies, worlds), float(evaluate(utility[2])))
            for utility, applies in ground.instances(goal)
            if applies
            for _, worlds in ground.instances(utility[1])
        ]
    value, taken = _Search(ground.sets, stakes).strategy
    atoms = [copy(instance(ground.sets.variables[i]).heads[0]) for i in sorted(taken)]
    return make_list([make_list([atom]) for atom in atoms]), value


class _Search:
    """Follows the diagrams of all utilities together, down through the decisions on their top."""

    def __init__(self, sets: SymbolicSets, stakes: list[tuple[int, float]]) -> None:
        self._sets = sets
        decisions = {i for i, v in enumerate(sets.variables) if v.rule.kind is Kind.DECISION}
        compiled = sets.compile([worlds for worlds, _ in stakes], decisions)
        self._nodes = compiled.nodes
        self._chance = Weighing(sets, compiled).of
        self._decisions = {level: v for level, v in compiled.variables.items() if v in decisions}
        self._known: dict[Stakes, Strategy] = {(): Strategy(0.0, frozenset())}
        self.strategy = self._best(tuple(zip(compiled.roots, [w for _, w in stakes], strict=True)))

    def _best(self, stakes: Stakes) -> Strategy:
        is_open = [self._nodes[node][0] in self._decisions for node, _ in stakes]
        marked = list(zip(stakes, is_open, strict=True))
        settled = sum(float(self._chance[n]) * worth for (n, worth), o in marked if not o)
        value, taken = self._decide(tuple([stake for stake, o in marked if o]))
        return Strategy(settled + value, taken)

    def _decide(self, stakes: Stakes) -> Strategy:
        if stakes not in self._known:
            nodes = self._nodes
            level = min(nodes[node][0] for node, _ in stakes)
            yes, no = [
                self._best(
                    tuple([(nodes[n][i] if nodes[n][0] == level else n, w) for n, w in stakes])
                )
                for i in (1, 2)
            ]
            pays = yes.value - no.value > 1e-12 * abs(no.value)
            self._known[stakes] = (
                yes._replace(taken=yes.taken | {self._decisions[level]}) if pays else no
            )
            if len(self._known) > self._sets.limit // len(stakes):
                message = "These decisions depend on each other in too many ways to try them all."
                raise explained(("resource_error", "node_limit"), message)
            self._sets.show_progress("Deciding", len(self._known), None, "strategies")
        return self._known[stakes]
