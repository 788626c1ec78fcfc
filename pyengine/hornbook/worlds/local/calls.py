"""When sampled worlds merge a goal's answers, and when they remember them."""

from ...terms.term import Term, deref
from ...terms.unify import bind
from ..calls import Call
from ..constructs import Merge
from ..nature import Nature
from ..procedures import Procedure
from ..search import RETURN, Branch, Frame, Search
from ..sets import Unbatchable, Worlds
from ..terms import is_small
from .loops import Round


def _can_collect(nature: Nature, frame: Frame) -> bool:
    # A goal that may not end has to be run twice, and open tables grow in between.
    return nature.ends or not (frame.table and nature.reaches_tables)


def _has_compound(goal: Term) -> bool:
    return type(goal) is tuple and any(type(deref(part)) is tuple for part in goal)


class LocalMerge(Merge):
    def plan(self, solver: Search, frame: Frame, observed: int) -> tuple[bool, bool]:
        return _can_collect(self.nature, frame), self.nature.ends


class LocalCall(Call):
    # A recursion this deep has most likely run away, which compiled code finds out much sooner.
    deepest = 300_000

    def too_deep(self) -> Exception:
        assert self.predicate is not None
        return Unbatchable(f"{self.predicate.name}/{self.predicate.arity} recurs very deeply")

    def merge(self, solver: Search, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        nature = self.nature
        if frame.after.next_call and self.following is RETURN and self.is_recursion:
            bind(frame.after.next_call, goal)
            return RETURN, frame, worlds
        if (
            nature.has_one_answer
            or self.is_merged(frame, nature.ends)
            or not _can_collect(nature, frame)
        ):
            return self.solve(solver, goal, frame, worlds)
        return self.collect(solver, goal, frame, worlds, nature.ends)

    def is_worth_remembering(self, goal: Term) -> bool:
        return (
            self.nature.repeats
            and not self.nature.switches
            and (type(goal) is str or all(type(deref(part)) in (str, int) for part in goal))
        )

    def unfold(self, solver: Search, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        assert isinstance(self.target, Procedure)
        loop = self.target.loop
        if loop is None or not _can_collect(loop.step, frame):
            return self.resolve(solver, goal, frame, worlds)
        # With one way round, only the shape of its arguments can part the worlds.
        if not loop.forks and not (_has_compound(goal) and is_small(goal)):
            return self.resolve(solver, goal, frame, worlds)
        outer = self.callee_frame([], len(solver.points), frame, self.observed(solver, frame))
        return Round(solver, self, loop.step, goal, outer, worlds).begin(self.untabled, [goal])
