"""Evidence as a series of goals, each prefix of which holds wherever the whole does."""

from ...model.analysis import analysis_of
from ...model.rules import CHOOSE, DRAW
from ...prolog.bodies import has_cut
from ...terms.term import (
    CONS,
    NIL,
    Term,
    deref,
    extended,
    indicator,
    is_compound,
    list_items,
    new_var,
    operands,
    split_list,
)
from ...terms.unify import mark, undo, unifiable, unify
from ...terms.walk import copy, is_ground
from ..machine import InferenceMachine

_MOST_UNFOLDINGS = 5000


def pieces_of(machine: InferenceMachine, evidence: Term) -> list[Term]:
    """Take apart conjunctions, `forall/2`, `maplist/2` and predicates with one fitting clause."""
    pieces: list[Term] = []
    pending, unfoldings = [copy(evidence)], 0
    while pending:
        goal = deref(pending.pop())
        parts = _parts(machine, goal) if unfoldings < _MOST_UNFOLDINGS else None
        if parts is None:
            pieces.append(goal)
        else:
            pending += reversed(parts)
            unfoldings += 1
    if any(map(has_cut, pieces)):
        return [evidence]
    return [("->", piece, "true") if is_ground(piece) else piece for piece in pieces]


def _parts(machine: InferenceMachine, goal: Term) -> list[Term] | None:
    if type(goal) not in (str, tuple) or not analysis_of(machine).of_goal(goal).random:
        return None
    if is_compound(goal, ",", 2):
        return operands(goal, ",")
    if is_compound(goal, "->", 2) and goal[2] == "true" and is_ground(goal[1]):
        return [goal[1]]
    if predicate := machine.predicates.get(indicator(goal)):
        clauses = predicate.clauses if is_ground(goal) and not predicate.tabled else []
        fitting = [pair for clause in clauses if unifiable((pair := clause.renamed())[0], goal)]
        return _body(goal, *fitting[0]) if len(fitting) == 1 else None
    if is_compound(goal, "forall", 2):
        return _instances(machine, goal[1], goal[2])
    if is_compound(goal, "maplist", 2) and is_compound(deref(goal[2]), CONS, 2) and is_ground(goal):
        items, tail = split_list(goal[2])
        return [extended(deref(goal[1]), (item,)) for item in items] if tail == NIL else None
    return None


def _body(goal: Term, head: Term, body: Term) -> list[Term] | None:
    """Only a body that is ground, or has no variable outside its `forall` goals, is a series."""
    start = mark()
    unify(head, goal)
    parts = operands(copy(body), ",")
    undo(start)
    is_series = all(is_ground(part) or is_compound(part, "forall", 2) for part in parts)
    is_choice = type(parts[-1]) is tuple and parts[-1][0] in (CHOOSE, DRAW)
    return parts if is_series and not (is_choice or has_cut(body)) else None


def _instances(machine: InferenceMachine, condition: Term, action: Term) -> list[Term] | None:
    traits = analysis_of(machine).of_goal(condition)
    if traits.random or traits.impure:
        return None
    found, start = new_var(), mark()
    machine.once(("findall", action, condition, found))
    actions = list_items(copy(found))
    undo(start)
    return [goal if is_ground(goal) else ("\\+", ("\\+", goal)) for goal in actions]
