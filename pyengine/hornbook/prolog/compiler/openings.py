"""What the first goals of a rule say about the calls that it can take."""

from collections.abc import Sequence

from ...terms.term import Term, Var
from ..arithmetic import COMPARISONS
from ..clauses import principal_key
from .goals import TYPE_TESTS, Goal, Is, Procedure, Rule, Test, Unify, is_wake, last_calls

_MOST_GOALS = 8


def opening(rule: Rule) -> list[Goal]:
    goals = rule.body if rule.guard is None else rule.guard
    return [goal for goal in goals[: 2 * _MOST_GOALS] if not is_wake(goal)][:_MOST_GOALS]


def demands(rule: Rule) -> dict[Var, tuple[Term, Goal]]:
    """What a variable that is bound at the call must match, by a goal that the rule starts with."""
    if "demands" not in rule.derived:
        found = rule.derived["demands"] = {}
        for goal in opening(rule):
            name = goal.name if isinstance(goal, Test) else None
            if isinstance(goal, Unify) or name == "==":
                for var, value in (goal.args, goal.args[::-1]):
                    if type(var) is Var and type(value) is not Var:
                        found.setdefault(var, (value, goal))
            elif name not in TYPE_TESTS:
                break
    return rule.derived["demands"]  # type: ignore[no-any-return]


def patterns(rule: Rule) -> list[Term]:
    """The head's arguments, each variable replaced by what is demanded of it."""
    demanded = demands(rule)
    return [demanded[a][0] if type(a) is Var and a in demanded else a for a in rule.args]


def leading_tests(rule: Rule) -> list[Test]:
    """Up to the first that may raise an error, which a later test must not hide."""
    if "tests" not in rule.derived:
        tests = rule.derived["tests"] = []
        for goal in opening(rule):
            if not isinstance(goal, Test):
                break
            tests.append(goal)
            if goal.name in COMPARISONS:
                break
    return rule.derived["tests"]  # type: ignore[no-any-return]


def may_unify(a: Term, b: Term) -> bool:
    return type(a) is Var or type(b) is Var or principal_key(a) == principal_key(b)


def choose_switch(rules: Sequence[Rule], positions: list[int]) -> int | None:
    """Of these argument positions, the first that tells the most clauses apart."""
    heads = [patterns(rule) for rule in rules]
    best, most = None, 0
    for position in positions:
        keys = {principal_key(head[position]) for head in heads}
        if keys != {None} and len(keys) > most:
            best, most = position, len(keys)
    return best


def loop_operands(procedure: Procedure) -> list[int]:
    """The arguments that a rule which ends by calling its own predicate does arithmetic on."""
    found: dict[int, None] = {}
    for rule in procedure.rules:
        if procedure.owner and procedure.owner in last_calls(rule.body):
            goals = (*(rule.guard or ()), *rule.body)
            operands = [var for goal in goals if _is_arithmetic(goal) for var in goal.variables]
            found.update(
                {p: None for p, x in enumerate(rule.args) if any(x is v for v in operands)}
            )
    return sorted(found)


def _is_arithmetic(goal: Goal) -> bool:
    return isinstance(goal, Is) or (isinstance(goal, Test) and goal.name in COMPARISONS)


def looks_deterministic(procedure: Procedure, modes: str) -> bool:
    """A guess, for speed only: whether a call with its inputs bound has one clause to take."""
    heads = [patterns(rule) for rule in procedure.rules]
    tested = [bool(leading_tests(rule)) for rule in procedure.rules]
    inputs = [position for position, mode in enumerate(modes) if mode == "i"]
    return all(
        rule.guard is not None
        or tested[i]
        or tested[j]
        or not all(may_unify(heads[i][p], heads[j][p]) for p in inputs)
        for i, rule in enumerate(procedure.rules)
        for j in range(i + 1, len(heads))
    )
