"""When sampled worlds merge a goal's answers, and when they remember them."""

from ...terms.term import Term, Var, deref, new_var
from ...terms.unify import bind
from ..calls import CALL, Call
from ..constructs import Merge
from ..merging import Collector
from ..nature import Nature
from ..procedures import Procedure
from ..search import RETURN, Branch, Frame, Search, Step
from ..sets import Unbatchable, Worlds


def _can_collect(nature: Nature, frame: Frame) -> bool:
    # A goal that may not end has to be run twice, and open tables grow in between.
    return nature.ends or not (frame.table and nature.reaches_tables)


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
        """Run a loop's clauses up to their last calls, and merge those calls before making them."""
        assert isinstance(self.target, Procedure)
        step = self.target.forking_step
        if step is None or not _can_collect(step, frame):
            return self.resolve(solver, goal, frame, worlds)
        next_call, observed = new_var(), self.observed(solver, frame)
        outer = self.callee_frame([next_call], len(solver.points), frame, observed)
        both = ("-", goal, next_call)
        point = Collector(solver, both, step, _GO_ON, outer, worlds, observed, step.ends)
        point.next_call = next_call
        return point.start(self.untabled, [goal], self.site)


class _GoOn(Step):
    """Makes the last call that a loop's step came to, if it came to one."""

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        goal = deref(frame.slots[0])
        if type(goal) is Var:
            return RETURN, frame, worlds
        return CALL, CALL.callee_frame([("call", goal)], 0, frame, frame.observed), worlds


_GO_ON = _GoOn()
