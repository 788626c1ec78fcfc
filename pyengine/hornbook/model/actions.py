"""Interventions. `do(Atom)` in the evidence makes the atom true by decree, whatever its causes
say, and `do(\\+ Atom)` makes it false. Every method sees the same rewritten clauses."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..prolog.clauses import Clause
from ..prolog.database import Key, make_clause
from ..terms.errors import explained
from ..terms.term import Term, conjunction, deref, indicator, is_compound, new_var, operands
from ..terms.unify import unifiable
from ..terms.walk import copy
from ..terms.writer import format_term
from .depth import bounded, bounded_key
from .goals import NEGATIONS
from .machine import ModelMachine
from .rules import DRAW


@contextmanager
def intervened(machine: ModelMachine, evidence: Term) -> Iterator[Term]:
    """Apply the evidence's actions for the length of the block, and give the rest of it."""
    parts = operands(evidence, ",")
    is_ours = ("do", 1) not in machine.predicates
    actions = [part[1] for part in parts if is_ours and is_compound(part, "do", 1)]
    if not actions:
        yield evidence
        return
    original: dict[Key, list[Clause]] = {}
    try:
        for action in actions:
            for literal in operands(action, ","):
                _apply(machine, literal, original)
        yield conjunction([part for part in parts if not is_compound(part, "do", 1)])
    finally:
        for key, clauses in original.items():
            machine.replace_clauses(*key, clauses)


def _apply(machine: ModelMachine, literal: Term, original: dict[Key, list[Clause]]) -> None:
    holds = type(literal) is not tuple or indicator(literal) not in NEGATIONS
    atom = copy(literal if holds else literal[1])
    if type(atom) not in (str, tuple) or indicator(atom) not in machine.predicates:
        message = f"do/1 needs an atom that the program defines, not {format_term(atom)}."
        raise explained(("domain_error", "action", atom), message)
    if bounded_key(indicator(atom)) in machine.predicates:
        atom = bounded(atom, new_var())
    key = indicator(atom)
    clauses = machine.predicates[key].clauses
    original.setdefault(key, clauses)
    kept = [_overruled(clause, atom, holds) for clause in clauses]
    machine.replace_clauses(*key, [make_clause(atom), *kept] if holds else kept)


def _overruled(clause: Clause, atom: Term, holds: bool) -> Clause:
    """The clause, giving none of the answers that the action settles."""
    settled = copy(atom)
    for goal in operands(clause.body, ",") if holds and type(atom) is tuple else ():
        if is_compound(goal, DRAW, 4):
            # To set a drawn value is to rule out every other value too.
            pairs = zip(settled, clause.head, strict=True)
            settled = tuple([new_var() if own is deref(goal[4]) else part for part, own in pairs])
    if not unifiable(settled, clause.head):
        return make_clause((":-", clause.head, clause.body), clause.origin)
    # The first test keeps the body's causes out of the query; the second is for open calls.
    before, after = [("\\+", ("subsumes_term", copy(settled), clause.head)) for _ in range(2)]
    body = conjunction([before, clause.body, after])
    return make_clause((":-", clause.head, body), clause.origin)
