"""When a traced call is remembered. To remember a call on a list of rows is to copy the list, so
it is done only where hidden choices would otherwise multiply the work."""

from __future__ import annotations

from ...terms.term import Term
from ..search import Branch, Frame, Search
from ..sets import Worlds
from ..shared.calls import SharedCall
from ..shared.sets import SharedSets
from ..terms import is_small


class Branching(SharedSets):
    """What the calls need to know of a trace."""

    has_hidden_choices = False
    forks: set[TracedCall]  # the calls that were reached with an alternative still open


class TracedCall(SharedCall):
    def merge(self, solver: Search, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        sets = solver.sets
        assert isinstance(sets, Branching)
        if sets.has_hidden_choices and len(solver.points) > frame.barrier:
            sets.forks.add(self)
            sets.forks.add(self._alone)  # type: ignore[arg-type]
        return super().merge(solver, goal, frame, worlds)

    def is_tabled(self, solver: Search, goal: Term, frame: Frame) -> bool:
        sets = solver.sets
        assert isinstance(sets, Branching)
        is_cheap = self.has_table or bool(self.cycle) or self in sets.forks or is_small(goal)
        return is_cheap and super().is_tabled(solver, goal, frame)
