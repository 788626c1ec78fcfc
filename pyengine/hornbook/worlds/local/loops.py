"""Keeping the worlds of a loop together, though they go round it by different ways.

A round runs the clauses up to their recursive last calls, and merges those calls before making
them. Calls that still differ in shape go into the next round side by side, so that they merge as
soon as they come to be alike.
"""

from functools import partial

from ...terms.term import Term, Var, deref, indicator, new_var
from ..calls import CALL, Call
from ..merging import Collector
from ..nature import Nature
from ..search import RETURN, Branch, Frame, Search, Step, each_of
from ..sets import Outcomes, Worlds
from ..terms import is_small, unify_in


class Round(Collector):
    """An answer's first part is the call to make next, or a variable if the loop has ended."""

    def __init__(
        self, solver: Search, call: Call, step: Nature, goal: Term, outer: Frame, worlds: Worlds
    ) -> None:
        self.call, self.looping = call, goal
        self.next_call = new_var()
        frame = outer.with_slots([self.next_call])
        both = ("-", self.next_call, goal)
        super().__init__(solver, both, step, _GO_ON, frame, worlds, outer.observed, step.ends)

    def begin(self, body: Step, slots: list[Term]) -> Branch:
        return self.start(body, slots, self.call.site)

    def arranged(self, answers: Outcomes) -> Outcomes:
        going: Outcomes = []
        others: Outcomes = []
        seen = together = 0
        for answer, worlds in answers:
            if answer is not None:
                if seen & worlds:  # then their order matters
                    return answers
                seen |= worlds
            if self._goes_round(answer):
                going.append((answer, worlds))
                together |= worlds
            else:
                others.append((answer, worlds))
        return [(going, together), *others] if len(going) > 1 else answers

    def _goes_round(self, answer: Term) -> bool:
        if type(answer) is not tuple or type(answer[1]) is Var:
            return False
        return indicator(answer[1]) == indicator(self.looping) and is_small(answer)

    def enter(self, solver: Search, answer: Term, worlds: Worlds) -> Branch:
        if type(answer) is not list:
            return super().enter(solver, answer, worlds)
        following = Round(solver, self.call, self.nature, self.looping, self.frame, worlds)
        return following.begin(_Each(self.variables, answer, self.call.untabled), [])


class _Each(Step):
    """Starts a round from each of the last round's calls."""

    def __init__(self, variables: Term, answers: Outcomes, clauses: Step) -> None:
        self.variables, self.answers, self.clauses = variables, answers, clauses

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        live = [(answer, part) for answer, of in self.answers if (part := of & worlds)]
        return each_of(solver, live, partial(self._enter, frame))

    def _enter(self, frame: Frame, answer: Term, worlds: Worlds) -> Branch:
        worlds = unify_in(self.variables, answer, worlds)
        return self.clauses, frame.with_slots([answer[1]]), worlds


class _GoOn(Step):
    """Makes the last call that a round came to, if it came to one."""

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        goal = deref(frame.slots[0])
        if type(goal) is Var:
            return RETURN, frame, worlds
        return CALL, frame.with_slots([("call", goal)]), worlds


_GO_ON = _GoOn()
