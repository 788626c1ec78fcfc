"""Adding, finding and removing clauses."""

from typing import TYPE_CHECKING

from ...terms.errors import permission_error, type_error
from ...terms.term import Term, Var, indicator
from ...terms.unify import mark, undo, unifiable, unify
from ..clauses import ALIVE, Clause, Predicate
from ..database import head_and_body, is_flat_fact, make_clause, strip_module
from ..registry import builtin, control, wrong_type
from ..results import FAIL, Choice, Result

if TYPE_CHECKING:
    from ..machine import Machine


class Reference:
    """A clause as a term, for erase/1."""

    def __init__(self, predicate: Predicate, clause: Clause) -> None:
        self.predicate = predicate
        self.clause = clause

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reference) and other.clause is self.clause

    def __hash__(self) -> int:
        return id(self.clause)

    def __repr__(self) -> str:
        return f"<clause>({id(self.clause):#x})"


def _add(machine: "Machine", term: Term, at_front: bool) -> Clause:
    clause = make_clause(term)
    machine.database.add(clause, at_front)
    if not clause.ground:
        machine.notice(clause)
    return clause


def _reference(machine: "Machine", clause: Clause) -> Reference:
    return Reference(machine.predicates[indicator(clause.head)], clause)


@builtin("assert(+Clause)")
@builtin("assertz(+Clause)")
def assertz(machine: "Machine", term: Term) -> bool:
    """Adds Clause after its predicate's other clauses, until the query ends."""
    if is_flat_fact(term):
        machine.database.add(Clause(term))
    else:
        _add(machine, term, False)
    return True


@builtin("asserta(+Clause)")
def asserta(machine: "Machine", term: Term) -> bool:
    """Adds Clause before its predicate's other clauses, until the query ends."""
    _add(machine, term, True)
    return True


@builtin("assert(+Clause, -Reference)")
@builtin("assertz(+Clause, -Reference)")
def assertz_with_reference(machine: "Machine", term: Term) -> Reference:
    """As assertz/1, giving a reference for erase/1."""
    return _reference(machine, _add(machine, term, False))


@builtin("asserta(+Clause, -Reference)")
def asserta_with_reference(machine: "Machine", term: Term) -> Reference:
    """As asserta/1, giving a reference for erase/1."""
    return _reference(machine, _add(machine, term, True))


@builtin("erase(+Reference)")
def erase(machine: "Machine", reference: Term) -> bool:
    """Removes the clause or record that Reference names."""
    if not isinstance(reference, Reference):
        raise wrong_type("db_reference", reference)
    machine.database.erase(reference.predicate, reference.clause)
    return True


def _matching(
    machine: "Machine", predicate: Predicate, head: Term, body: Term, removing: bool, named: Term
) -> Result:
    node = predicate.candidates(head)
    if node is None:
        return FAIL
    request = (machine, predicate, head, body, removing, named)
    return _next_match([None, None, mark(), node, predicate.version, request])


def _next_match(choice: Choice) -> Result:
    _, _, start, node, version, request = choice
    machine, predicate, head, body, removing, named = request
    while node is not None:
        if mark() is not start:
            undo(start)
        clause, node = node
        if not clause.born <= version < clause.died:
            continue
        its_head, its_body = (clause.head, clause.body) if clause.ground else clause.renamed()
        if unify(head, its_head) and (body is its_body or unify(body, its_body)):
            if removing:
                machine.database.erase(predicate, clause)
            if named is None or unify(named, Reference(predicate, clause)):
                last = node is None or node[0].rank > version  # added at the end since the call
                return True if last else [True, _next_match, start, node, version, request]
    return FAIL


def _changeable(machine: "Machine", head: Term) -> Predicate | None:
    key = indicator(head)
    predicate = machine.predicates.get(key)
    if predicate is None and not machine.may_be_builtin(key):
        return None
    return predicate if predicate and predicate.dynamic else machine.database.dynamic(key)


@control("retract(+Clause)")
def retract(machine: "Machine", term: Term) -> Result:
    """Removes a clause that unifies with Clause, and on backtracking the next."""
    if type(term) is tuple and len(term) > 1:
        for part in term:
            if type(part) is not int and type(part) is not str:
                break
        else:
            table = machine.predicates.get((term[0], len(term) - 1))
            if table and table.dynamic and not table.not_ground and term[0] != ":":
                if (node := table.equal_to(term)) is None:
                    return FAIL
                if node[1] is None and node[0].died == ALIVE:
                    machine.database.erase(table, node[0])
                    return True
    head, body = head_and_body(term)
    predicate = machine.predicates.get((head[0], len(head) - 1)) if type(head) is tuple else None
    if predicate is None or not predicate.dynamic:
        predicate = _changeable(machine, head)
    return _matching(machine, predicate, head, body, True, None) if predicate else FAIL


@builtin("retractall(+Head)")
def retractall(machine: "Machine", term: Term) -> bool:
    """Removes every clause whose head unifies with Head, and makes the predicate dynamic."""
    head = _callable(term)
    predicate = machine.database.dynamic(indicator(head))
    args = head[1:] if type(head) is tuple else ()
    if all(type(arg) is Var and arg.ref is None for arg in args) and len(set(args)) == len(args):
        machine.database.erase_all(predicate)
        return True
    for clause in predicate.visible(head):
        if unifiable(head, clause.renamed()[0]):
            machine.database.erase(predicate, clause)
    return True


def _callable(term: Term) -> Term:
    head = strip_module(term)
    if type(head) is not tuple and type(head) is not str:
        raise wrong_type("callable", head)
    return head


@control("clause(?Head, ?Body, ?Reference) is nondet, looks")
@control("clause(+Head, ?Body) is nondet, looks")
def clause(machine: "Machine", term: Term, body: Term, named: Term = None) -> Result:
    """Head :- Body is a clause of the program. A fact's body is true."""
    if isinstance(named, Reference):
        alive = named.clause.died == ALIVE
        return (alive and unify(("", term, body), ("", *named.clause.renamed()))) or FAIL
    head = _callable(term)
    if type(body) not in (Var, tuple, str):
        raise type_error("callable", body)
    name, arity = indicator(head)
    found = machine.lookup(name, arity)
    if found is None:
        return FAIL
    if not isinstance(found, Predicate):
        raise permission_error("access", "private_procedure", ("/", name, arity))
    return _matching(machine, found, head, body, False, named)
