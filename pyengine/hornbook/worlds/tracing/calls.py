"""When a traced call is remembered.

Every row asks for the same few parameters, so those answers are kept at hand. A row's own
observation is asked for once. To remember a call on a list of rows is to copy the list, so that is
done only where hidden choices would otherwise multiply the work.
"""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property

from ...model.rules import DRAW
from ...terms.term import NIL, Term, Var, deref, is_compound, split_list
from ...terms.unify import bind
from ..nature import SET
from ..search import Branch, Frame, Search, Step
from ..sets import Worlds
from ..shared.calls import SharedCall
from ..shared.sets import SharedSets
from ..shared.tables import EquationTables
from ..table import Table
from ..tabling import Caller
from ..terms import is_small, unify_in

_SUM = ("sum_list", 2)


class Branching(SharedSets):
    """What the calls need to know of a trace."""

    has_hidden_choices = False
    forks: set[Hashable]  # the predicates that were called with an alternative still open
    at_hand: dict[Hashable, tuple[list[Term], Worlds]]  # by pattern: a call's only answer


def _pattern(goal: Term, unbound: list[Var]) -> tuple[Hashable, ...] | None:
    """A goal with None for each of its variables, if it is flat and no variable is there twice."""
    parts = list(goal)
    for position, part in enumerate(goal):
        if type(part) is Var and type(part := deref(part)) is Var:
            if part in unbound:
                return None
            unbound.append(part)
            part = None
        elif type(part) is tuple:
            return None
        parts[position] = (part,) if type(part) is float else part
    return tuple(parts)


class TracedCall(SharedCall):
    def merge(self, solver: Search, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        sets: Branching = solver.sets  # type: ignore[assignment]
        if self.is_sum and (listed := split_list(goal[1]))[1] == NIL:
            total: Term = 0
            for item in listed[0]:
                total = ("+", total, item)
            worlds = unify_in(goal[2], sets.calculate(total, worlds), worlds)
            return (self.following, frame, worlds) if worlds else None
        if self.is_plain and type(goal) is tuple and not solver.machine.linker.coroutining:
            unbound: list[Var] = []
            pattern = _pattern(goal, unbound)
            known = sets.at_hand.get(pattern)
            if known and (self.is_one_draw or self.observed(solver, frame) == SET):
                for var, value in zip(unbound, known[0], strict=True):
                    bind(var, value)
                worlds = sets.both(worlds, known[1])
                return (self.following, frame, worlds) if worlds else None
            is_once = pattern and not unbound and self.nature.ends and not sets.has_hidden_choices
            if is_once and self.is_merged(frame, True):
                return self.resolve(solver, goal, frame, worlds)
        if sets.has_hidden_choices and len(solver.points) > frame.barrier:
            sets.forks.add(self.predicate)
        return super().merge(solver, goal, frame, worlds)

    @cached_property
    def is_plain(self) -> bool:
        nature, is_users = self.nature, self.predicate is not None and not self.predicate.module
        return is_users and nature.random and not (nature.switches or self.has_table)

    @cached_property
    def is_sum(self) -> bool:
        """The library's sum_list/2 makes one node here, and not one for each running total."""
        predicate = self.predicate
        return predicate is not None and (predicate.module, predicate.key) == ("lists", _SUM)

    @cached_property
    def is_one_draw(self) -> bool:
        """Such a call has one proof in a world, so even findall/3 cannot tell it is remembered."""
        predicate = self.predicate
        is_lone = predicate is not None and self.is_plain and predicate.count == 1
        return is_lone and is_compound(deref(predicate.clauses[0].body), DRAW, 4)  # type: ignore[union-attr]

    def is_tabled(self, solver: Search, goal: Term, frame: Frame) -> bool:
        if self.has_table or not self.nature.random:
            return super().is_tabled(solver, goal, frame)
        if self.predicate is None or self.predicate.module:
            return False
        sets: Branching = solver.sets  # type: ignore[assignment]
        if self.predicate not in sets.forks and not is_small(goal):
            return False
        is_safe = self.is_one_draw and not solver.machine.linker.coroutining
        return is_safe or super().is_tabled(solver, goal, frame)


class TracedTables(EquationTables):
    def consume(
        self, table: Table[Step], caller: Caller, worlds: Worlds, missing: Worlds
    ) -> Branch:
        if not missing and table.outputs and len(table.answers) == 1 and not table.errors:
            sets: Branching = self.sets  # type: ignore[assignment]
            answer, goal = table.answers[0], table.goal
            if answer.ground and type(goal) is tuple and (pattern := _pattern(goal, [])):
                sets.at_hand[pattern] = list(answer.ground[1:]), answer.worlds
        return super().consume(table, caller, worlds, missing)
