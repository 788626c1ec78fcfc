"""A guarded call whose order of answers, or whose duplicates, can be observed.

It runs as in Prolog, while each call inside it looks for itself among its callers. The worlds in
which one finds itself are those in which Prolog would loop, and only they are answered by a table.
"""

from __future__ import annotations

from collections.abc import Hashable
from math import inf
from typing import NamedTuple, Protocol

from ..prolog.attributes import attributes
from ..terms.errors import PrologError
from ..terms.term import Term
from ..terms.walk import copy, variables
from .keys import Flat
from .nature import DUPLICATES, Nature, Site
from .search import Branch, Frame, Point, Search, Step, each_of
from .sets import Meeting, Outcomes, Worlds
from .terms import is_constrained, unify_in

# Short cycles are looked for first, as each spares the search of all that lies behind it.
_FIRST_DEPTH, _DEEPENING = 1, 4
_MOST_STOPS = 200  # at one depth, before going deeper


class Guarded(Protocol):
    """The step that makes a guarded call."""

    following: Step
    nature: Nature
    site: Site | None

    @property
    def cycle(self) -> Hashable: ...

    @property
    def untabled(self) -> Step: ...

    def observed(self, solver: Search, frame: Frame) -> int: ...

    def callee_frame(
        self, slots: list[Term], barrier: int, frame: Frame, observed: int
    ) -> Frame: ...


class _Path(NamedTuple):
    probe: _Probe
    key: Flat
    caller: _Path | None
    depth: int


def probe(solver: Search, step: Guarded, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
    key = solver.tables.key_of(goal, step.nature, worlds)
    path: _Path | None = frame.path
    if path is None or path.probe.cycle != step.cycle:
        return _Probe(solver, step, goal, key, frame, worlds).start(solver)
    outermost = path.probe
    if key in outermost.called:
        caller: _Path | None = path
        while caller is not None and caller.key != key:
            caller = caller.caller
        if caller is not None:
            return solver.throw(outermost.meeting, frame, worlds)
    if path.depth >= outermost.deepest:
        outermost.stop_short(solver, worlds)
        return None
    outermost.called.add(key)
    inner = step.callee_frame([goal], len(solver.points), frame, step.observed(solver, frame))
    inner.path = _Path(outermost, key, path, path.depth + 1)
    return step.untabled, inner, worlds


class _Probe(Point):
    """The outermost call. If duplicates count, it holds its answers back until it knows."""

    def __init__(
        self, solver: Search, step: Guarded, goal: Term, key: Flat, frame: Frame, worlds: Worlds
    ) -> None:
        self.outputs = ("answer", *variables(goal), *solver.state_output(step.nature))
        super().__init__(solver, worlds)
        self.step, self.goal, self.key, self.frame = step, goal, key, frame
        self.cycle = step.cycle
        self.observed = step.observed(solver, frame)
        constrains = step.nature.constrains or (attributes and is_constrained(variables(goal)))
        self.holds_back = self.observed == DUPLICATES and not constrains
        self.meeting = Meeting("meeting")
        self.called = {key}
        self.answers: Outcomes = []
        self.looped: Worlds = 0
        self.deepest: float = _FIRST_DEPTH if self.holds_back else inf
        self.cut_short: Worlds = 0  # where the search came to that depth
        self.stops = 0
        self.unsettled = worlds

    def start(self, solver: Search) -> Branch:
        frame = self.inner_frame([self.goal], self.frame, self.observed)
        frame.site = self.step.site or frame.site
        frame.path = _Path(self, self.key, None, 0)
        return self.step.untabled, frame, self.unsettled

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        if not self.holds_back:
            return self.step.following, frame, worlds
        self.answers.append((copy(solver.with_state(self.outputs, self.step.nature)), worlds))
        return None

    def stop_short(self, solver: Search, worlds: Worlds) -> None:
        self.stops += 1
        if self.stops == _MOST_STOPS:
            worlds = self.unsettled
            solver.cut(self.height + 1, worlds)
        self.cut_short = solver.sets.either(self.cut_short, worlds)

    def intercept(self, solver: Search, error: PrologError, worlds: Worlds) -> bool:
        if error is self.meeting:
            self.looped = solver.sets.either(self.looped, worlds)
        elif self.holds_back:
            self.answers.append((error, worlds))
        else:
            return False
        solver.cut(self.height + 1, worlds)
        return True

    def resume(self, solver: Search) -> Branch:
        sets, step, frame = solver.sets, self.step, self.frame
        ended = sets.without(self.worlds, self.looped)
        if self.cut_short and sets.is_possible(sets.both(ended, self.cut_short)):
            self.answers, self.cut_short, self.stops, self.unsettled = [], 0, 0, ended
            self.deepest *= _DEEPENING
            return self.start(solver)
        solver.points.pop()

        def enter(answer: Term, worlds: Worlds) -> Branch:
            if answer is None:
                return _ByTable(step, self.goal), frame, worlds
            if isinstance(answer, PrologError):
                return solver.throw(answer, frame, worlds)
            worlds = unify_in(self.outputs, answer, worlds)
            return (step.following, frame, worlds) if worlds else None

        options = [(answer, sets.both(ended, of)) for answer, of in self.answers]
        if self.looped:
            options = [option for option in options if sets.is_possible(option[1])]
            options.append((None, sets.both(self.worlds, self.looped)))
        return each_of(solver, [option for option in options if option[1]], enter)


class _ByTable(Step):
    def __init__(self, step: Guarded, goal: Term) -> None:
        self.step, self.goal, self.site = step, goal, step.site

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        return solver.tables.call(self.step, self.goal, self.step.untabled, frame, worlds)
