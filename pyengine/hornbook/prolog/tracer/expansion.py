"""Turns `trace, Goals` into a call of the tracer on Goals."""

from collections.abc import Mapping

from ...terms.term import Term, Var, conjunction, indicator, is_compound, make_list, operands
from ..bodies import goal_positions, has_cut
from ..core import CONTROL_CONSTRUCTS

_STARTERS = ("trace", "gtrace")


def with_tracing(body: Term, names: Mapping[str, Var], *, is_query: bool = False) -> Term:
    """`names` are what the tracer will call these variables."""
    named = make_list([("=", name, var) for name, var in names.items()])

    def traced(goal: Term) -> Term:
        """A cut must stay outside, to cut its own clause."""
        if type(goal) is str and goal == "!":
            return goal
        if indicator(goal) in CONTROL_CONSTRUCTS and (has_cut(goal) or goal[0] in ("->", "*->")):
            return (goal[0], traced(goal[1]), traced(goal[2]))
        return ("$trace", goal, named)

    def rewritten(body: Term, may_take_cuts: bool = False) -> Term:
        goals = operands(body, ",")
        new: list[Term] = []
        for at, goal in enumerate(goals):
            if type(goal) is str and goal in _STARTERS and goals[at + 1 :]:
                rest = conjunction(goals[at + 1 :])
                whole = may_take_cuts and not new
                return conjunction([*new, ("$trace", rest, named) if whole else traced(rest)])
            parts = list(goal) if type(goal) is tuple else []
            for position in goal_positions(goal):
                parts[position] = rewritten(goal[position], is_compound(goal, "$trace_from", 3))
            changed = parts and any(a is not b for a, b in zip(parts, goal, strict=True))
            new.append(tuple(parts) if changed else goal)
        return body if all(a is b for a, b in zip(goals, new, strict=True)) else conjunction(new)

    return rewritten(body, is_query)
