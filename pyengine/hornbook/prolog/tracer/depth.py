"""call_with_depth_limit/3."""

from ...terms.term import Term, indicator
from ...terms.unify import mark, undo, unify
from ..core import CONTROL_CONSTRUCTS
from ..machine import Machine
from ..registry import control
from ..results import FAIL, Choice, Result
from .interpreter import Frame, Interpreter, Observer


class _Limit(Observer):
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.reached = 1

    def admits(self, frame: Frame) -> bool:
        self.reached = max(self.reached, frame.depth)
        return frame.depth <= self.limit


@control("call_with_depth_limit(:Goal, +Limit:int, ?Result)", pure=True)
def call_with_depth_limit(machine: Machine, goal: Term, limit: int, reached: Term) -> Result:
    """Call Goal, failing calls that are nested deeper than Limit. Result is the depth that was
    reached, or `depth_limit_exceeded` if Goal has no further solution but met the limit."""
    observer, start = _Limit(limit), mark()

    def outcome(result: Result) -> Result:
        while result is not FAIL:
            depth, observer.reached = observer.reached, 1
            if unify(reached, depth):
                return True if result is True else [True, retry, result]
            if result is True:
                return FAIL
            result = result[1](result)
        undo(start)
        return True if observer.reached > limit and unify(reached, "depth_limit_exceeded") else FAIL

    def retry(choice: Choice) -> Result:
        return outcome(choice[2][1](choice[2]))

    # SWI-Prolog makes a clause of a conjunction or a disjunction, which counts as a level.
    base = Frame(None, depth=int(indicator(goal) in CONTROL_CONSTRUCTS))
    return outcome(Interpreter(machine, observer, base).solve(goal))
