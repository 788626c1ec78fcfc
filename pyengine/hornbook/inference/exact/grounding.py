"""Running a query in all worlds at once, which every exact method starts with."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...model.actions import intervened
from ...model.rules import Kind, place_of_definition
from ...prolog.messages import show_place
from ...prolog.registry import wrong_type
from ...terms.errors import PrologError, explained
from ...terms.place import Place
from ...terms.term import (
    NIL,
    Term,
    Var,
    conjunction,
    deref,
    is_compound,
    make_list,
    operands,
    split_list,
)
from ...terms.walk import copy, is_ground, variables
from ...terms.writer import format_term
from ...worlds.diagrams.choices import NotExact
from ...worlds.diagrams.diagram import FALSE, TRUE
from ...worlds.machine import WorldsMachine
from ...worlds.sets import Unbatchable, Worlds
from ...worlds.solver import Solver
from ...worlds.templates import Layout
from .routes import ExactSets

_LONGEST_SHOWN = 300
_MOST_KEPT = 250_000  # gates


class Grounding:
    """The solver and the formulas of one exact query."""

    def __init__(
        self, machine: WorldsMachine, sets: ExactSets, solver: Solver, evidence: Term
    ) -> None:
        self.machine = machine
        self.sets = sets
        self.evidence = evidence  # without its actions
        self.solver = solver

    def holds(self, goal: Term) -> Worlds:
        return self.solver.holds(goal, TRUE)

    def instances(self, goal: Term) -> list[tuple[Term, Worlds]]:
        """Each distinct answer with its worlds; the goal itself, in no world, if it has none."""
        if is_ground(goal):
            return [(copy(goal), self.holds(goal))]
        # Only the bindings are gathered, as the rest of the goal may hold long lists.
        layout, pattern = Layout(renames=True), copy(goal)
        places = [layout.variable(var) for var in variables(pattern)]
        template = layout.template(pattern)
        found = []
        for answer, worlds in self.solver.answers(goal, ("answer", *variables(goal)), TRUE):
            slots = layout.slots.copy()
            for slot, value in zip(places, answer[1:], strict=True):
                slots[slot] = value
            found.append((template.build(slots), worlds))
        return found or [(copy(goal), FALSE)]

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


class _Kept(NamedTuple):
    circumstances: tuple[object, ...]
    sets: ExactSets
    solver: Solver


def _circumstances(machine: WorldsMachine) -> tuple[object, ...]:
    """All that a grounding depends on."""
    model = machine.model
    switches = tuple(machine.switches.declared)
    return machine.database.changes, dict(model.settings), dict(machine.flags), switches


@contextmanager
def grounding(
    machine: WorldsMachine,
    query: Term,
    evidence: Term = "true",
    open_kind: Kind | None = None,
    *,
    keeps_impossible: bool = False,
    reuses: bool = False,
    effort: int | None = None,
) -> Iterator[Grounding]:
    """With `reuses`, it goes on from the formulas of the last such query, if the program is as it
    was. `effort` lowers the limit of nodes."""
    evidence = joined(evidence)
    for goal in (query, evidence):
        if type(goal) not in (str, tuple):
            raise wrong_type("callable", goal)
    if is_compound(query, "|", 2):
        message = "A | B means A given B, which this predicate does not take. For or, write A ; B."
        raise explained(("domain_error", "unconditional_goal", query), message)
    asked = copy(("", query, evidence))
    reuses, warned = reuses and is_outermost(machine), len(machine.model.warned)

    def advice() -> str:
        return _sampling_query(machine, *asked[1:])

    def show_progress(label: str, done: int, total: int | None, unit: str) -> None:
        if is_shown:
            machine.report(
                {"type": "progress", "label": label, "done": done, "total": total, "unit": unit}
            )

    is_shown = is_outermost(machine)
    machine.world.depth += 1
    try:
        with intervened(machine, evidence) as observed:
            kept: _Kept | None = machine.kept_grounding if reuses else None
            if kept is None or kept.circumstances != _circumstances(machine):
                sets = ExactSets(machine, advice, open_kind, keeps_impossible)
                kept = _Kept(_circumstances(machine), sets, Solver(machine, sets))
            if reuses:
                machine.kept_grounding = None  # until this query has ended well
            sets = kept.sets
            sets.advice, sets.show_progress = advice, show_progress
            limit = machine.model.settings["node_limit"]
            sets.allow(min(effort or limit, limit))
            yield Grounding(machine, sets, kept.solver, observed)
            is_repeatable = not sets.has_side_effects and len(machine.model.warned) == warned
            if reuses and is_repeatable and len(sets.gates) < _MOST_KEPT:
                machine.kept_grounding = kept
    except Unbatchable as obstacle:
        message = (
            f"Exact inference runs all worlds at once, and cannot here: {obstacle}."
            f" Sampling runs them one by one: {advice()}"
        )
        formal = ("permission_error", "infer", "exactly", asked[1])
        raise NotExact(explained(formal, message).term) from None
    finally:
        machine.world.depth -= 1


def joined(evidence: Term) -> Term:
    """Evidence as a goal, if it was given as a list."""
    items, tail = split_list(evidence)
    return conjunction(items) if type(tail) is str and tail == NIL else deref(evidence)


def question(query: Term, evidence: Term) -> tuple[Term, Term]:
    """The query and the evidence, with `A | B` read as A given B."""
    query, evidence = deref(query), joined(evidence)
    if not is_compound(query, "|", 2):
        return query, evidence
    given = joined(query[2])
    return deref(query[1]), given if is_true(evidence) else (",", given, evidence)


def is_outermost(machine: WorldsMachine) -> bool:
    """Whether no other query's worlds are running. Only an outermost query reports anything."""
    return machine.world.depth == 0


def is_true(goal: Term) -> bool:
    return type(goal := deref(goal)) is str and goal == "true"


def variable_names(term: Term) -> dict[Var, str]:
    return {var: f"_{i}" for i, var in enumerate(variables(term), 1)}


def show(machine: WorldsMachine, term: Term, names: dict[Var, str] | None = None) -> str:
    """A term as an argument is written, for a message."""
    names = variable_names(term) if names is None else names
    return format_term(
        term, machine.operators, quoted=True, priority=999, names=names, max_length=_LONGEST_SHOWN
    )


def show_line(machine: WorldsMachine, place: Place) -> str:
    """A line, with its cell unless the whole model is there."""
    rules = machine.model.rules
    is_alone = all(rule.place is None or rule.place.cell == place.cell for rule in rules)
    return show_place(place, place if is_alone else None)


def _sampling_query(machine: WorldsMachine, query: Term, evidence: Term) -> str:
    names = variable_names(("", query, evidence))
    if is_true(evidence):
        return f"mc_sample({show(machine, query, names)}, 10000, P)."
    return f"posterior_prob({show(machine, query, names)}, {show(machine, evidence, names)}, P)."
