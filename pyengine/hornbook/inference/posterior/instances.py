"""Giving a query's unbound arguments the values that the evidence gave them."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from ...model.rules import Rule
from ...terms.errors import PrologError
from ...terms.term import Term, Var, conjunction, indicator, list_items, make_list, operands
from ...terms.walk import copy, from_variant_key, variables, variant_key
from ...worlds.tracing.variables import Name, Symbol

Result = TypeVar("Result")


def known_parts(rule: Rule, name: Name) -> dict[Var, Term]:
    """The values that a variable's name gives to its clause's variables, except drawn ones."""
    parts = list_items(from_variant_key(name[1:])) if rule.key else []
    pairs = zip(rule.key, parts, strict=True)
    return {var: part for var, part in pairs if Symbol not in map(type, variant_key(part))}


def spelt_out(query: Term, rules: list[Rule], names: Iterable[Name]) -> Term:
    """The query, with each goal first matched against the heads that drew these variables.

    A goal that matches none is left as it is.
    """
    by_id = {rule.id: rule for rule in rules}
    goals = operands(query, ",")
    heads: dict[tuple[str, int], dict[Hashable, Term]] = {
        indicator(goal): {} for goal in goals if type(goal) is tuple
    }
    for name in names:
        rule = by_id.get(name[0])  # type: ignore[call-overload]
        for head in rule.heads if rule else ():
            if indicator(head) in heads:
                head = copy(head, known_parts(rule, name))
                heads[indicator(head)].setdefault(variant_key(head), head)
    if not any(heads.values()):
        return query
    for position, goal in enumerate(goals):
        if type(goal) is tuple and (own := heads[indicator(goal)]) and variables(goal, 1):
            each = (":", "lists", ("member", goal, copy(make_list(list(own.values())))))
            goals[position] = (",", (";", ("*->", each, "true"), "true"), goal)
    return conjunction(goals)


def with_open_key(rules: list[Rule]) -> list[Rule]:
    """Those in whose key is a variable that only the caller can bind."""
    return [rule for rule in rules if set(rule.key) - set(variables(("", rule.body)))]


def spelling_out(ask: Callable[[Term], Result], query: Term, spelt: Callable[[], Term]) -> Result:
    """Ask again, spelt out, if the query computes with an unbound argument."""
    try:
        return ask(query)
    except PrologError as error:
        if "instantiation_error" not in variant_key(error.term) or (again := spelt()) is query:
            raise
    return ask(again)
