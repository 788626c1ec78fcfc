"""Names for quantities and variables, as the user wrote them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...terms.term import Term, Var, deref, operands
from ...terms.walk import copy, from_variant_key, variables
from ...terms.writer import format_term
from ...worlds.tracing.variables import Choice, Draw
from .instances import known_parts
from .quantities import Quantity

if TYPE_CHECKING:
    from ..machine import InferenceMachine

_LONGEST = 120


def text(
    machine: InferenceMachine, term: Term, names: dict[Var, str], longest: int = _LONGEST
) -> str:
    known = {var: names.get(var, "_") for var in variables(term)}
    return format_term(term, machine.operators, True, names=known, max_length=longest, spacing=True)


def names_in(machine: InferenceMachine, term: Term) -> dict[Var, str]:
    """The names that the user's query gave to a term's variables."""
    names = {deref(var): name for name, var in machine.query_variables.items() if _is_free(var)}
    return {var: names[var] for var in variables(term) if var in names}


def _is_free(term: Term) -> bool:
    return type(deref(term)) is Var


def variable_label(machine: InferenceMachine, variable: Choice | Draw) -> str:
    """The head that draws a variable, with what is known of its arguments."""
    rule = machine.model.rules[variable.name[0]]  # type: ignore[call-overload]
    return head_label(machine, rule.id, known_parts(rule, variable.name))


def head_label(machine: InferenceMachine, rule_id: int, known: dict[Var, Term]) -> str:
    rule = machine.model.rules[rule_id]
    own = {var: var for var in variables(rule.heads[0])}
    names = {var: name for name, var in rule.variable_names.items()}
    return text(machine, copy(rule.heads[0], own | known), names)


def labelled(
    machine: InferenceMachine, query: Term, quantities: list[Quantity]
) -> tuple[list[Quantity], list[str]]:
    """Each quantity once, named by the goal that binds it, or by more if that would not do."""
    unknowns, names, goals = variables(query), names_in(machine, query), operands(query, ",")
    homes = [next(goal for goal in goals if var in variables(goal)) for var in unknowns]

    def label(quantity: Quantity, is_whole: bool, is_named: bool) -> str:
        renamed: dict[Var, Term] = {var: var for var in unknowns}
        for position, flat in quantity.bindings.items():
            renamed[unknowns[position]] = from_variant_key(flat)
        subject = quantity.variable
        goal = query if is_whole or subject < 0 else homes[subject]
        shown = text(machine, copy(goal, renamed), names)
        if is_named and subject >= 0:
            name = names.get(unknowns[subject], f"variable {subject + 1}")
            return f"{name}{quantity.suffix} in {shown}"
        return shown + quantity.suffix

    namesakes: dict[str, list[Quantity]] = {}
    for quantity in sorted(quantities, key=lambda quantity: quantity.variable):
        alike = namesakes.setdefault(label(quantity, False, False), [])
        if not (alike and quantity.is_same(alike[0])) and not (
            alike and quantity.is_same(alike[-1])
        ):
            alike.append(quantity)
    labels: list[str] = []
    for alike in namesakes.values():
        for form in ((False, False), (False, True), (True, False), (True, True)):
            own = [label(quantity, *form) for quantity in alike]
            if len(set(own)) == len(own):
                break
        labels += own
    return [quantity for alike in namesakes.values() for quantity in alike], labels
