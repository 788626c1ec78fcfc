"""Running a query in all worlds at once, which every exact method starts with."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ...model.actions import intervened
from ...model.rules import Kind, Model, place_of_definition
from ...prolog.messages import show_place
from ...prolog.registry import wrong_type
from ...terms.errors import PrologError, explained
from ...terms.place import Place
from ...terms.term import Term, Var, conjunction, deref, make_list, operands
from ...terms.walk import copy, is_ground, variables
from ...terms.writer import format_term
from ...worlds.diagrams.choices import SymbolicSets
from ...worlds.diagrams.diagram import FALSE, TRUE
from ...worlds.sets import Unbatchable, Worlds
from ...worlds.solver import Solver
from ..world import World

if TYPE_CHECKING:
    from ...prolog.machine import Machine

_LONGEST_SHOWN = 300


class Grounding:
    """The solver and the formulas of one exact query."""

    def __init__(self, machine: "Machine", sets: SymbolicSets, evidence: Term) -> None:
        self.machine = machine
        self.sets = sets
        self.evidence = evidence  # without its actions
        self.solver = Solver(machine, sets)

    def holds(self, goal: Term) -> Worlds:
        return self.solver.holds(goal, TRUE)

    def instances(self, goal: Term) -> list[tuple[Term, Worlds]]:
        """Each distinct answer with its worlds; the goal itself, in no world, if it has none."""
        if is_ground(goal):
            return [(goal, self.holds(goal))]
        return self.solver.answers(goal, goal, TRUE) or [(goal, FALSE)]

    def impossible_evidence(self, evidence: Term) -> PrologError:
        """The error that names a part of the evidence which cannot hold, with nothing to spare."""
        parts = self._conflict([], operands(evidence, ","))
        names = variable_names(evidence)
        shown = [show(self.machine, part, names) + self._line_of(part) for part in parts]
        cause = (
            f"{shown[0]} is true in no world"
            if len(shown) == 1
            else f"{', '.join(shown[:-1])} and {shown[-1]} are never true together"
        )
        formal = ("impossible_evidence", copy(make_list(parts)))
        return explained(formal, f"The evidence has probability 0: {cause}.")

    def _conflict(self, given: list[Term], parts: list[Term]) -> list[Term]:
        """A least subset of the parts that cannot hold with `given` (Junker's QuickXplain)."""
        if given and not self._can_hold(given):
            return []
        if len(parts) == 1:
            return parts
        first, second = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        later = self._conflict(given + first, second)
        return self._conflict(given + later, first) + later

    def _can_hold(self, parts: list[Term]) -> bool:
        try:
            return self.sets.is_possible(self.holds(conjunction(parts)))
        except PrologError:
            return True  # a test such as X > 2 says nothing without the goal that binds X

    def _line_of(self, literal: Term) -> str:
        atom = deref(literal[1]) if type(literal) is tuple and literal[0] == "\\+" else literal
        place = place_of_definition(self.machine, atom)
        return f" ({show_line(self.machine, place)})" if place else ""


@contextmanager
def grounding(
    machine: "Machine", query: Term, evidence: Term = "true", open_kind: Kind | None = None
) -> Iterator[Grounding]:
    for goal in (query, evidence):
        if type(goal) not in (str, tuple):
            raise wrong_type("callable", goal)
    asked = copy(("", query, evidence))
    sets = SymbolicSets(machine, lambda: _sampling_query(machine, *asked[1:]), open_kind)
    if is_outermost(machine):
        sets.show_progress = lambda label, done, total, unit: machine.report(
            {"type": "progress", "label": label, "done": done, "total": total, "unit": unit}
        )
    world = machine.state(World)
    world.depth += 1
    try:
        with intervened(machine, evidence) as observed:
            yield Grounding(machine, sets, observed)
    except Unbatchable as obstacle:
        message = (
            f"Exact inference runs all worlds at once, and cannot here: {obstacle}."
            f" Sampling runs them one by one: {_sampling_query(machine, *asked[1:])}"
        )
        raise explained(("permission_error", "infer", "exactly", asked[1]), message) from None
    finally:
        world.depth -= 1


def is_outermost(machine: "Machine") -> bool:
    """Whether no other query's worlds are running. Only an outermost query reports anything."""
    return machine.state(World).depth == 0


def is_true(goal: Term) -> bool:
    return type(goal := deref(goal)) is str and goal == "true"


def variable_names(term: Term) -> dict[Var, str]:
    return {var: f"_{i}" for i, var in enumerate(variables(term), 1)}


def show(machine: "Machine", term: Term, names: dict[Var, str] | None = None) -> str:
    """A term as an argument is written, for a message."""
    names = variable_names(term) if names is None else names
    return format_term(
        term, machine.operators, quoted=True, priority=999, names=names, max_length=_LONGEST_SHOWN
    )


def show_line(machine: "Machine", place: Place) -> str:
    """A line, with its cell unless the whole model is there."""
    rules = machine.state(Model).rules
    is_alone = all(rule.place is None or rule.place.cell == place.cell for rule in rules)
    return show_place(place, place if is_alone else None)


def _sampling_query(machine: "Machine", query: Term, evidence: Term) -> str:
    names = variable_names(("", query, evidence))
    if is_true(evidence):
        return f"mc_sample({show(machine, query, names)}, 10000, P)."
    return (
        f"mc_lw_sample({show(machine, query, names)}, {show(machine, evidence, names)}, 10000, P)."
    )
