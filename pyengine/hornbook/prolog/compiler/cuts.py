"""The pass over the goal form that turns cuts into guards and if-then-elses, or else signals."""

from .goals import (
    Call,
    Cut,
    Fail,
    Goal,
    Goals,
    If,
    Name,
    Or,
    Procedure,
    Rule,
    hidden,
    is_deterministic,
    variables_of,
)

_MOST_GOALS_DUPLICATED = 8


def has_cut(goal: Goal) -> bool:
    return isinstance(goal, Cut) or any(has_cut(g) for part in goal.parts() for g in part)


def _cuts_as_signals(goals: Goals) -> Goals:
    def convert(goal: Goal) -> Goal:
        if isinstance(goal, Cut):
            return hidden("$cut")
        if isinstance(goal, If):
            then, otherwise = _cuts_as_signals(goal.then), _cuts_as_signals(goal.otherwise)
            return If(condition=goal.condition, then=then, otherwise=otherwise)
        if isinstance(goal, Or):
            return Or(branches=tuple(_cuts_as_signals(branch) for branch in goal.branches))
        return goal

    return tuple(convert(goal) for goal in goals)


def _split_at_cut(goals: Goals) -> tuple[Goals, Goal | None, Goals]:
    for position, goal in enumerate(goals):
        if has_cut(goal):
            return goals[:position], goal, goals[position + 1 :]
    return goals, None, ()


def without_cuts(goals: Goals) -> Goals:
    """Goals whose cuts reach back to their own start and no further."""
    done: Goals = ()
    while True:
        before, cutting, after = _split_at_cut(goals)
        if not isinstance(cutting, Cut):
            break
        if not all(is_deterministic(goal) for goal in before):
            before = (If(condition=before, then=(), otherwise=(Fail(),)),)
        done, goals = done + before, after
    if cutting is None:
        return done + goals
    if (
        len(after) <= _MOST_GOALS_DUPLICATED
        and not any(goal.parts() for goal in after)
        and all(is_deterministic(goal) for goal in before)
    ):
        if isinstance(cutting, If):
            then, otherwise = (without_cuts(part + after) for part in cutting.parts()[1:])
            return (*done, *before, If(condition=cutting.condition, then=then, otherwise=otherwise))
        return (*done, *before, _as_procedure([part + after for part in cutting.parts()]))
    return (*done, _as_procedure([goals]))


def _as_procedure(bodies: list[Goals]) -> Call:
    args = tuple(variables_of(sum(bodies, ())))
    return Call(args, target=make_procedure("branch", [Rule(args, None, body) for body in bodies]))


def make_procedure(name: str, rules: list[Rule], owner: Name | None = None) -> Procedure:
    return finish_rules(Procedure(name, rules, owner))


def finish_rules(procedure: Procedure) -> Procedure:
    """Take the cuts out of a new procedure's rules."""
    rules, owner = procedure.rules, procedure.owner
    for rule in rules:
        before, cutting, after = _split_at_cut(rule.body)
        if isinstance(cutting, Cut):
            rule.guard, rule.body = before, without_cuts(after)
        elif cutting and rule is rules[-1] and owner is not None:
            rule.body = without_cuts(rule.body)
        elif cutting:
            rule.body = _cuts_as_signals(rule.body)
            procedure.has_barrier = True
    return procedure
