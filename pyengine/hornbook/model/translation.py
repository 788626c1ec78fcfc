"""From a clause's reading to its rule, and to the ordinary clauses that end in a primitive."""

from collections.abc import Callable
from dataclasses import replace

from ..prolog.arithmetic import evaluate
from ..prolog.bodies import has_cut
from ..terms.errors import PrologError
from ..terms.order import compare
from ..terms.place import Origin
from ..terms.term import Term, Var, conjunction, deref, indicator, make_list, new_var
from ..terms.walk import copy, is_ground, variables
from .goals import bound_variables
from .notation import Reading
from .rules import CHOOSE, DRAW, NO_HEAD, Kind, Model, Rule


def translate(
    reading: Reading, model: Model, origin: Origin | None, report: Callable[[PrologError], None]
) -> list[Term]:
    """The clauses for a reading. Its rule, if it makes a random choice, joins the model.

    A clause with impossible probabilities is reported and kept, so that no query runs without it:
    one that reaches it gets the same error.
    """
    if not reading.annotations or _is_certain(reading):
        return [_clause(reading.heads[0], reading.body)]
    names = origin.variable_names if origin else {}
    heads = _share_anonymous_variables(reading, set(names.values()))
    rule = Rule(
        id=len(model.rules),
        kind=reading.kind,
        heads=tuple(heads),
        annotations=tuple(reading.annotations),
        body=reading.body,
        key=() if model.is_set("single_var") else _key(heads, reading),
        place=origin.place if origin else None,
        variable_names=names,
        sampled=reading.sampled,
        map_query=reading.map_query,
        tolerance=model.settings["epsilon_parsing"],
    )
    if rule.kind is not Kind.DISTRIBUTION and all(is_ground(p) for p in rule.annotations):
        try:
            constant = [float(evaluate(p)) for p in rule.annotations]
            rule = replace(rule, probabilities=rule.check(constant))
        except PrologError as error:
            report(error)
    model.rules.append(rule)
    if rule.kind is Kind.DISTRIBUTION:
        draw = (DRAW, rule.id, make_list(rule.key), rule.annotations[0], reading.sampled)
        return [_clause(heads[0], rule.body, draw)]
    return _choosing_clauses(rule)


def _is_certain(reading: Reading) -> bool:
    first = reading.annotations[0]
    certain = len(reading.heads) == 1 and type(first) in (int, float) and first == 1
    return certain and reading.kind is Kind.CHOICE and not reading.map_query


def _clause(head: Term, body: Term, *last: Term) -> Term:
    goals = [*last] if type(body) is str and body == "true" else [body, *last]
    return (":-", head, conjunction(goals)) if goals else head


def _share_anonymous_variables(reading: Reading, named: set[Var]) -> list[Term]:
    """Make one variable of each `_` at the same argument position in heads of one predicate."""
    if len(reading.heads) == 1:
        return reading.heads
    named = named.union(variables(("", reading.body, *reading.annotations)))
    first: dict[tuple[tuple[str, int], int], Var] = {}
    heads = []
    for head in reading.heads:
        same: dict[Var, Term] = {var: var for var in variables(head)}
        for position, argument in enumerate(head[1:] if type(head) is tuple else ()):
            if type(argument) is Var and argument not in named:
                same[argument] = first.setdefault((indicator(head), position), argument)
        heads.append(copy(head, same))
    return heads


def _key(heads: list[Term], reading: Reading) -> tuple[Var, ...]:
    found = variables(("", *heads, *reading.annotations)) + bound_variables(reading.body)
    drawn = variables(reading.sampled) if reading.sampled is not None else []
    return tuple(var for var in dict.fromkeys(found) if var not in drawn)


def _choosing_clauses(rule: Rule) -> list[Term]:
    key, probabilities = make_list(rule.key), make_list(rule.probabilities or rule.annotations)
    choices = [
        (head, (CHOOSE, rule.id, key, probabilities, index))
        for index, head in enumerate(rule.heads)
        if type(head) is not str or head != NO_HEAD
    ]
    if len(choices) == 1 or not has_cut(rule.body):
        return [_clause(head, rule.body, choice) for head, choice in choices]
    by_predicate: dict[tuple[str, int], list[tuple[Term, Term]]] = {}
    for head, choice in choices:
        by_predicate.setdefault(indicator(head), []).append((head, choice))
    return [_one_clause_for(group, rule.body) for group in by_predicate.values()]


def _one_clause_for(choices: list[tuple[Term, Term]], body: Term) -> Term:
    """Heads of one predicate in a single clause, so that a cut in the body spares them all."""
    first = choices[0][0]
    shared: Term = first
    if type(first) is tuple:
        parts = [first[0]]
        for position in range(1, len(first)):
            agreed = all(compare(head[position], first[position]) == 0 for head, _ in choices)
            parts.append(deref(first[position]) if agreed else new_var())
        shared = tuple(parts)
    # The cut may run only for a call that one of the heads matches.
    matches = _any_of([("=", shared, head) for head, _ in choices])
    picks = _any_of([(",", ("=", shared, head), choice) for head, choice in choices])
    guard = (";", ("->", ("ground", shared), matches), ("\\+", ("\\+", matches)))
    return (":-", shared, conjunction([guard, body, picks]))


def _any_of(goals: list[Term]) -> Term:
    either = goals[-1]
    for goal in reversed(goals[:-1]):
        either = (";", goal, either)
    return either
