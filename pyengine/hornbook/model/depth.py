"""The depth bound: a rewrite that gives each model predicate a count of the steps left."""

from ..prolog.bodies import map_goals
from ..prolog.clauses import Clause
from ..prolog.database import Key, make_clause
from ..prolog.registry import builtin
from ..terms.term import Term, conjunction, indicator, most_general, new_var
from .machine import ModelMachine
from .rules import CHOOSE, DRAW

_SUFFIX = " within a depth"


def bounded_key(key: Key) -> Key:
    return key[0] + _SUFFIX, key[1] + 1


def bounded(goal: Term, depth: Term) -> Term:
    return (bounded_key(indicator(goal))[0], *(goal[1:] if type(goal) is tuple else ()), depth)


def bound_depth(machine: ModelMachine, keys: list[Key]) -> None:
    """Move these predicates' clauses to bounded twins. Using a clause with a body is one step."""
    defined = machine.predicates
    keys = [
        key
        for key in keys
        if not defined[key].dynamic
        and not key[0].endswith(_SUFFIX)
        and bounded_key(key) not in defined
    ]
    twins = {*keys, *[key for key in defined if bounded_key(key) in defined]}
    for key in keys:
        clauses = defined[key].clauses
        machine.database.replace(bounded_key(key), [_counting(c, twins) for c in clauses])
        call, depth = most_general(*key), new_var()
        entry = (":-", call, (",", ("$depth_limit", depth), bounded(call, depth)))
        machine.database.replace(key, [make_clause(entry, clauses[0].origin if clauses else None)])


def _counting(clause: Clause, twins: set[Key]) -> Clause:
    depth, left = new_var(), new_var()
    head = bounded(clause.head, depth)
    if indicator(clause.body) in (("true", 0), (CHOOSE, 4), (DRAW, 4)):
        return make_clause((":-", head, clause.body), clause.origin)
    body = map_goals(clause.body, lambda g: bounded(g, left) if indicator(g) in twins else g)
    counted = conjunction([(">=", depth, 1), ("is", left, ("-", depth, 1)), body])
    return make_clause((":-", head, counted), clause.origin)


@builtin("'$depth_limit'(-Depth)", pure=True)
def depth_limit(machine: ModelMachine) -> Term:
    return machine.model.settings["depth"]
