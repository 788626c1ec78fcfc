"""Rewrites that turn sugar into plain clauses: `Dict.key`, and rules written with `=>`."""

from ..terms.parser import DOT_ACCESS
from ..terms.term import Term, Var, conjunction, deref, is_compound, new_var, operands, skeleton
from .bodies import joined, map_goals


def expand_dots_in_goal(body: Term) -> Term:
    """Put a call of `./3` before each goal that holds a `Dict.key`."""
    return map_goals(body, _evaluate_dots)


def expand_dots_in_clause(clause: Term) -> Term:
    if is_compound(clause, ":-", 1) or is_compound(clause, "?-", 1):
        return (clause[0], expand_dots_in_goal(clause[1]))
    is_rule = is_compound(clause, ":-", 2)
    goals: list[Term] = []
    head = _lift_dots(clause[1] if is_rule else clause, goals)
    if is_rule:
        goals.append(expand_dots_in_goal(clause[2]))
    return (":-", head, joined(goals)) if goals else head


def _evaluate_dots(goal: Term) -> Term:
    calls: list[Term] = []
    goal = _lift_dots(goal, calls)
    return conjunction([*calls, goal])


def _lift_dots(term: Term, calls: list[Term]) -> Term:
    """The term with a variable for each `Dict.key`; `calls` gains the goals that bind them."""
    term = deref(term)
    if type(term) is not tuple:
        return term
    known = len(calls)
    args = []
    for arg in term:
        args.append(_lift_dots(arg, calls))
    if is_compound(term, DOT_ACCESS, 2):
        calls.append((*args, new_var()))
        return calls[-1][3]
    return term if len(calls) == known else tuple(args)


def expand_matching_rule(rule: Term) -> Term:
    """`Head, Guard => Body` commits to the first head that is at least as general as the call."""
    head, *guard = operands(rule[1], ",")
    if type(head) is not tuple:
        return (":-", head, joined([*guard, "!", rule[2]]))
    call = skeleton(head)
    matches: list[Term] = []
    named: set[Var] = set()
    pending = list(zip(call[:0:-1], head[:0:-1], strict=True))
    while pending:
        value, pattern = pending.pop()
        if type(pattern) is Var and pattern not in named:
            named.add(pattern)
            matches.append(("=", pattern, value))
        elif type(pattern) is tuple:
            shape = skeleton(pattern)
            matches += [("nonvar", value), ("=", value, shape)]
            pending += zip(shape[:0:-1], pattern[:0:-1], strict=True)
        else:
            matches.append(("==", value, pattern))
    return (":-", call, joined([*matches, *guard, "!", rule[2]]))


def no_matching_rule(head: Term) -> Term:
    """The last clause of a predicate written with `=>`."""
    call = skeleton(head)
    return (":-", call, ("throw", ("error", ("existence_error", "matching_rule", call), new_var())))
