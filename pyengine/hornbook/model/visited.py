"""Recognising a search that keeps a list of visited nodes only so that it ends.

    path(X, Y, Seen) :- edge(X, Z), \\+ member(Z, Seen), path(Z, Y, [Z|Seen]).

There is a path that repeats no node just if there is any path. So where only success matters, the
list need not grow: the call then repeats, and a table solves it once for each node.
"""

from typing import NamedTuple

from ..prolog.bodies import has_cut
from ..prolog.clauses import Clause, Predicate
from ..prolog.database import make_clause
from ..terms.order import compare
from ..terms.reader import read_term
from ..terms.term import CONS, Term, Var, conjunction, deref, indicator, is_compound, operands
from ..terms.walk import variant_key
from .analysis import Host, analysis_of
from .goals import NEGATIONS

KNOWN_NODE = "$known_node"  # the argument holds only for nodes that are ground
_MEMBER = ["member(X, [X|_]) :- true.", "member(X, [_|T]) :- member(X, T)."]


class _Walk(NamedTuple):
    """How a clause goes on: by which argument, and whether it lists and tests the next node."""

    node: int
    lists_next: bool
    tests_next: bool


def without_visited_list(machine: Host, predicate: Predicate) -> Predicate | None:
    """A tabled predicate of the same name that holds of the same ground calls, if one is known."""
    traits = analysis_of(machine).of_predicate(predicate)
    if not traits.chooses or not traits.recursive or predicate.tabled or predicate.dynamic:
        return None
    if traits.impure or traits.open or traits.switches or predicate.count > 12:
        return None
    goals = (goal for clause in predicate.clauses for goal in operands(clause.body, ","))
    if not any(type(goal) is tuple and indicator(goal) in NEGATIONS for goal in goals):
        return None
    for position in range(1, predicate.arity + 1):
        found = [_rewritten(machine, predicate, clause, position) for clause in predicate.clauses]
        pairs = [pair for pair in found if pair]
        if len(pairs) == len(found) and len({walk for _, walk in pairs if walk}) == 1:
            twin = Predicate(*predicate.key)
            twin.replace([clause for clause, _ in pairs])
            twin.tabled = True
            return twin
    return None


def _rewritten(
    machine: Host, predicate: Predicate, clause: Clause, position: int
) -> tuple[Clause, _Walk | None] | None:
    head, (*before, last) = clause.head, operands(clause.body, ",")
    seen = deref(head[position])
    if type(seen) is not Var:
        return None
    uses = variant_key((":-", head, clause.body), {seen: 0}).count((None, 0))
    recurs = indicator(last) == predicate.key
    if predicate in analysis_of(machine).reach(conjunction(before if recurs else [*before, last])):
        return None
    if not recurs:
        return (make_clause((":-", head, clause.body), clause.origin), None) if uses == 1 else None
    longer = deref(last[position])
    moved = [at for at in range(1, len(head)) if at != position and compare(head[at], last[at])]
    tests = [goal for goal in before if _tested_list(machine, goal) is seen]
    if uses != 3 or len(moved) != 1 or len(tests) != 1 or has_cut(clause.body):
        return None
    if not is_compound(longer, CONS, 2) or deref(longer[2]) is not seen:
        return None
    here, following = deref(head[moved[0]]), deref(last[moved[0]])
    listed, tested = deref(longer[1]), deref(deref(tests[0][1])[1])
    if type(here) is not Var or type(following) is not Var:
        return None
    if not all(node is here or node is following for node in (listed, tested)):
        return None
    if listed is following and tested is here:
        return None
    check = (KNOWN_NODE, tested)
    goals = [part for goal in before for part in ((check, goal) if goal is tests[0] else (goal,))]
    again = (*last[:position], seen, *last[position + 1 :])
    body = conjunction([*goals, (KNOWN_NODE, following), again])
    walk = _Walk(moved[0], listed is following, tested is following)
    return make_clause((":-", head, body), clause.origin), walk


def _tested_list(machine: Host, goal: Term) -> Term:
    """The list in a goal that says that something is not a member of it."""
    if type(goal) is not tuple or indicator(goal) not in NEGATIONS:
        return None
    test = deref(goal[1])
    if not is_compound(test, "member", 2) and not is_compound(test, "memberchk", 2):
        return None
    own = machine.database.predicates.get(indicator(test))
    written = own and [variant_key((":-", c.head, c.body)) for c in own.clauses]
    is_usual = own is None or written == [variant_key(read_term(text).term) for text in _MEMBER]
    return deref(test[2]) if is_usual else None
