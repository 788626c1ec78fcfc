"""ProbLog's builtins with effects. They run while a program is grounded, whatever the world."""

from ...prolog.machine import Machine
from ...prolog.registry import builtin
from ...terms.errors import explained
from ...terms.term import Term, deref, make_list
from ...terms.walk import copy
from ...terms.writer import format_term


def _line(machine: Machine, terms: list[Term]) -> str:
    return " ".join(format_term(term, machine.operators) for term in terms)


@builtin("'$problog_write'(+Terms:list)", pure=True)
def write(machine: Machine, terms: list[Term]) -> bool:
    machine.write(_line(machine, terms))
    return True


@builtin("'$problog_writenl'(+Terms:list)", pure=True)
def write_line(machine: Machine, terms: list[Term]) -> bool:
    machine.write(_line(machine, terms) + "\n")
    return True


@builtin("'$problog_debugprint'(+Terms:list)", pure=True)
def debug_print(machine: Machine, terms: list[Term]) -> bool:
    machine.report({"type": "text", "stream": "error", "text": _line(machine, terms) + "\n"})
    return True


@builtin("'$problog_error'(+Terms:list)", pure=True)
def error(machine: Machine, terms: list[Term]) -> bool:
    raise explained("user_error", f"The program stopped with an error: {_line(machine, terms)}")


@builtin("'$problog_store'(?Goal)", pure=True)
def store(machine: Machine, goal: Term) -> bool:
    # Grounding reaches a goal once, where sampling may reach it in every world.
    goal = deref(goal)
    is_there = goal[0].startswith("assert") and machine.once(("clause", copy(goal[1]), "true"))
    return is_there or machine.once(goal)


@builtin("'$problog_defined'(+Name:atom, +Arity:int)", pure=True)
def is_defined(machine: Machine, name: str, arity: int) -> bool:
    return machine.lookup(name, arity) is not None


@builtin("'$problog_clauses'(+Name:atom, +Arity:int, -Clauses)", pure=True)
def clauses(machine: Machine, name: str, arity: int) -> Term:
    predicate = machine.predicates.get((name, arity))
    return make_list([(":-", *each.renamed()) for each in predicate.clauses] if predicate else [])
