"""A ProbLog clause's body as the Prolog that means the same."""

from collections.abc import Callable, Iterable
from functools import partial

from ...prolog.arithmetic import COMPARISONS
from ...prolog.bodies import map_goals
from ...prolog.clauses import Clause
from ...prolog.database import make_clause
from ...prolog.machine import Machine
from ...terms.term import Term, Var, deref, extended, indicator, is_compound, make_list
from ...terms.walk import subterms

_LIBRARY = "problog"
_WRITERS = ("write", "writenl", "debugprint", "error")  # which take any number of arguments
_STREAMS = ("user_output", "user_error")
_STORING = frozenset(["assert", "asserta", "assertz", "retract", "retractall"])
_RENAMED = {("//", 2): "div", ("rem", 2): "mod", ("integer", 1): "truncate", ("^", 2): "**"}
_MOST_NESTED = 100


def rewrite(machine: Machine, has_assert_library: bool) -> None:
    change = partial(_goal, machine, has_assert_library)
    for key, predicate in list(machine.predicates.items()):
        if predicate.not_ground:
            old = predicate.clauses
            new = [_rewritten(machine, clause, change) for clause in old]
            if any(a is not b for a, b in zip(old, new, strict=True)):
                machine.database.replace(key, new)


def _rewritten(machine: Machine, clause: Clause, change: Callable[[Term], Term]) -> Clause:
    if type(clause.body) is str and clause.body == "true":
        return clause
    body = map_goals(clause.body, change, machine.predicates)
    return clause if body is clause.body else make_clause((":-", clause.head, body), clause.origin)


def _goal(machine: Machine, has_assert_library: bool, goal: Term) -> Term:
    name, arity = key = indicator(goal)
    if key in machine.predicates or key in machine.defined:
        return goal
    if key == ("once", 1):
        return ("call", goal[1])
    if has_assert_library and name in _STORING and arity == 1:
        return ("$problog_store", goal)
    if key == ("is", 2) or (name in COMPARISONS and arity == 2):
        parts = [_arithmetic(part) for part in goal[1:]]
        return goal if all(a is b for a, b in zip(parts, goal[1:], strict=True)) else (name, *parts)
    if name in _WRITERS and arity and not _names_a_stream(goal):
        return (f"$problog_{name}", make_list(goal[1:]))
    if name == "try_call" and arity > 1 and type(closure := deref(goal[1])) is not Var:
        return (name, extended(closure, goal[2:]))
    if name == "clause" and arity in (2, 3):
        return (":", _LIBRARY, ("clause_as_written", *goal[1:]))
    if key == ("nl", 0):
        return ("$problog_writenl", make_list([]))
    if machine.lookup(*key) is None and key in machine.libraries.predicates(_LIBRARY):
        return (":", _LIBRARY, goal)
    return goal


def _names_a_stream(goal: Term) -> bool:
    return type(first := deref(goal[1])) is str and first in _STREAMS and len(goal) == 3


def _arithmetic(term: Term, depth: int = 0) -> Term:
    """ProbLog computes as Python does: `/` gives a float, `//` rounds down, and so on."""
    if type(term) is not tuple or depth > _MOST_NESTED:
        return term
    parts = [_arithmetic(part, depth + 1) for part in term[1:]]
    match key := indicator(term):
        case "/", 2:
            return ("/", ("float", parts[0]), parts[1])
        case "exp", 2:
            return ("**", ("float", parts[0]), parts[1])
        case "round", 1:  # a half goes to the even side
            up = ("floor", ("+", parts[0], 0.5))
            is_half = ("-", 1, ("ceiling", ("abs", ("-", up, ("+", parts[0], 0.5)))))
            return ("-", up, ("*", is_half, ("mod", up, 2)))
        case "sign", 1:
            return ("truncate", ("sign", parts[0]))
    if key not in _RENAMED and all(a is b for a, b in zip(parts, term[1:], strict=True)):
        return term
    return (_RENAMED.get(key, term[0]), *parts)


def open_to_changes(machine: Machine, directives: Iterable[Term]) -> None:
    """Declare dynamic whatever the program asserts or retracts: ProbLog needs no declaration."""
    bodies = [clause.body for each in machine.predicates.values() for clause in each.clauses]
    for part in subterms(("", *directives, *bodies)):
        if type(part) is tuple and len(part) == 2 and part[0] in _STORING:
            head = deref(part[1][1]) if is_compound(deref(part[1]), ":-", 2) else deref(part[1])
            if type(head) in (str, tuple):
                machine.declare_dynamic(*indicator(head))
