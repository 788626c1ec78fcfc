"""Names for quantities and variables, as the user wrote them."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from ...terms.term import Term, Var, deref, list_items, operands
from ...terms.walk import copy, from_variant_key, variables
from ...terms.writer import format_term
from ...worlds.tracing.variables import Choice, Draw, Symbol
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
    unknown = (None, 0)
    key = from_variant_key([unknown if type(x) is Symbol else x for x in variable.name[1:]])
    parts = list_items(key) if rule.key else []
    known = {var: part for var, part in zip(rule.key, parts, strict=False) if not _is_free(part)}
    return head_label(machine, rule.id, known)


def head_label(machine: InferenceMachine, rule_id: int, known: dict[Var, Term]) -> str:
    rule = machine.model.rules[rule_id]
    own = {var: var for var in variables(rule.heads[0])}
    names = {var: name for name, var in rule.variable_names.items()}
    return text(machine, copy(rule.heads[0], own | known), names)


def labels_of(machine: InferenceMachine, query: Term, quantities: list[Quantity]) -> list[str]:
    """Each is the goal that binds its variable, or the whole query if that would not tell it from
    the others."""
    unknowns, names, goals = variables(query), names_in(machine, query), operands(query, ",")
    homes = [next((g for g in goals if var in variables(g)), query) for var in unknowns]
    for goal in goals:
        if type(goal) is tuple and goal[0] in ("is", "=") and deref(goal[1]) in unknowns:
            homes[unknowns.index(deref(goal[1]))] = goal

    def label(quantity: Quantity, is_whole: bool, is_named: bool) -> str:
        renamed: dict[Var, Term] = {var: var for var in unknowns}
        for position, flat in quantity.bindings.items():
            renamed[unknowns[position]] = from_variant_key(flat)
        subject = quantity.variable
        goal = query if is_whole or subject < 0 else homes[subject]
        shown = text(machine, copy(goal, renamed), names)
        if quantity.suffix and goal is query and len(goals) > 1:
            shown = f"({shown})"
        if is_named and subject >= 0:
            name = names.get(unknowns[subject], f"variable {subject + 1}")
            return f"{name}{quantity.suffix} in {shown}"
        return shown + quantity.suffix

    labels = [label(quantity, False, False) for quantity in quantities]
    for is_whole, is_named in ((False, True), (True, False), (True, True)):
        counts = Counter(labels)
        clashing = [i for i, own in enumerate(labels) if counts[own] > 1]
        better = {i: label(quantities[i], is_whole, is_named) for i in clashing}
        if len(set(better.values())) == len(better) or (is_whole and is_named):
            labels = [better.get(i, own) for i, own in enumerate(labels)]
    return labels
