"""cplint's keys: each atom of an example is stored with the example's name as a first argument."""

from collections.abc import Container
from typing import TYPE_CHECKING

from ..prolog.bodies import map_goals
from ..prolog.database import Key
from ..terms.term import Term, deref, indicator, is_compound, list_items, new_var
from ..terms.unify import mark, undo, unifiable

if TYPE_CHECKING:
    from ..prolog.machine import Machine


def with_key(atom: Term, key: Term) -> Term:
    atom = deref(atom)
    return (atom[0], key, *atom[1:]) if type(atom) is tuple else (atom, key)


def without_key(atom: Term) -> Term:
    return (atom[0], *atom[2:]) if len(atom) > 2 else atom[0]


def takes_key(machine: "Machine", key: Key, defined: Container[Key] = ()) -> bool:
    """All predicates do but those that exist only without one, as the builtins."""
    name, arity = key
    if key in defined or (name, arity + 1) in machine.predicates:
        return True
    return machine.lookup(name, arity) is None


def keyed_body(machine: "Machine", body: Term, key: Term, defined: Container[Key] = ()) -> Term:
    def change(goal: Term) -> Term:
        return with_key(goal, key) if takes_key(machine, indicator(goal), defined) else goal

    return map_goals(body, change, defined)


def keyed_clause(machine: "Machine", clause: Term, key: Term, defined: Container[Key] = ()) -> Term:
    head, body = (deref(clause[1]), clause[2]) if is_compound(clause, ":-", 2) else (clause, None)
    head = ("neg", with_key(head[1], key)) if is_compound(head, "neg", 1) else with_key(head, key)
    return head if body is None else (":-", head, keyed_body(machine, body, key, defined))


def all_solutions(machine: "Machine", template: Term, goal: Term) -> list[Term]:
    found, start = new_var(), mark()
    try:
        machine.once(("findall", template, goal, found))
        return list_items(found)
    finally:
        undo(start)


def solutions(machine: "Machine", goal: Term) -> list[Term]:
    """The instances of a call to one of the user's predicates; none if there is no such one."""
    predicate = machine.predicates.get(indicator(goal))
    if predicate is None or predicate.not_ground:
        return all_solutions(machine, goal, goal) if predicate else []
    return [clause.head for clause in predicate.clauses if unifiable(clause.head, goal)]


def declarations(machine: "Machine", name: str, arity: int) -> list[Term]:
    return solutions(machine, (name, *[new_var() for _ in range(arity)]))
