"""Showing the program's clauses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...terms.errors import existence_error, instantiation_error
from ...terms.reader import Parsed, names_of
from ...terms.term import CONS, NIL, Term, Var, deref, indicator, is_compound, list_items, operands
from ..messages import show_indicator
from ..printing import clause_text
from ..registry import KINDS, builtin
from ..streams import emit

if TYPE_CHECKING:
    from ..machine import Machine


def _calls_hidden_predicate(body: Term) -> bool:
    return any(type(goal) is tuple and goal[0][:1] == "$" for goal in operands(body, ","))


def _list_predicate(machine: Machine, key: tuple[str, int]) -> None:
    predicate = machine.predicates[key]
    if predicate.dynamic:
        emit(machine, f":- dynamic {show_indicator(*key)}.\n\n")
    if predicate.is_declared_tabled:
        emit(machine, f":- table {show_indicator(*key)}.\n\n")
    shown = None
    for clause in list(predicate.clauses):
        if isinstance(clause.origin, Parsed) and _calls_hidden_predicate(clause.body):
            # A notation was translated into it, and only the text means anything to its author.
            if clause.origin is not shown:
                emit(machine, clause.origin.text.rstrip() + "\n")
            shown = clause.origin
            continue
        names = names_of(clause.origin)
        emit(machine, clause_text((":-", clause.head, clause.body), machine.operators, names))
    emit(machine, "\n")


@builtin("listing is det, looks, prints")
def list_all(machine: Machine) -> bool:
    """Write every clause of the program."""
    for key in list(machine.predicates):
        if not key[0].startswith("$"):
            _list_predicate(machine, key)
    return True


@builtin("listing(+Predicates) is det, looks, prints")
def listing(machine: Machine, spec: Term) -> bool:
    """Write the clauses of `Name`, `Name/Arity` or `Name//Arity`, or of a list of these."""
    for item in list_items(spec) if indicator(spec) in ((CONS, 2), (NIL, 0)) else [spec]:
        item = deref(item[2]) if is_compound(item, ":", 2) else item
        if type(item) is Var:
            raise instantiation_error()
        name, arity = indicator(KINDS["callable"](item))
        wanted: Term = arity or None
        if name in ("/", "//") and arity == 2:
            extra, name, wanted = 2 * (name == "//"), KINDS["atom"](deref(item[1])), deref(item[2])
            wanted = None if type(wanted) is Var else KINDS["int"](wanted) + extra
        keys = [key for key in machine.predicates if key[0] == name and wanted in (None, key[1])]
        if not keys:
            raise existence_error("procedure", ("/", name, wanted or 0))
        for key in sorted(keys):
            _list_predicate(machine, key)
    return True
