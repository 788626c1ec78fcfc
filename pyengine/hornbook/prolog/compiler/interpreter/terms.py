"""Building, matching and testing a clause's terms, given the values of its variables."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

from ....terms.term import Term, Var, deref, new_var
from ....terms.unify import bind, unify
from ....terms.walk import copy, variables
from ...arithmetic import COMPARISONS, evaluate
from ...clauses import principal_key
from ..code.runtime import NAMES
from ..goals import ORDERINGS, TYPE_TESTS, Goal, Test, is_small
from ..planning import is_fresh, oriented
from ..profile import Place, probe_at

Values: TypeAlias = dict[Var, Term]

_DEEPEST_WATCHED = 24
_TEMPLATES = {
    **{name: test.template for name, test in TYPE_TESTS.items()},
    **{name: f"compare({{0}}, {{1}}) {operator} 0" for name, operator in ORDERINGS.items()},
    **{name: f"{{0}} {operator} {{1}}" for name, operator in COMPARISONS.items()},
    "\\=": "not unifiable({0}, {1})",
    "$has_argument": "type({1}) is tuple and 0 < {0} < len({1})",
}


@cache
def function_of(template: str) -> Callable[..., Any]:
    """A template of the compiler's, as a function of up to two terms."""
    return eval(f"lambda a=None, b=None: {template.format('a', 'b')}", dict(NAMES))  # type: ignore[no-any-return]


def build(term: Term, values: Values) -> Term:
    if type(term) is Var:
        return values[term] if term in values else values.setdefault(term, new_var())
    return copy(term, values) if type(term) is tuple else term


def watch(value: Term, pattern: Term, place: Place, firsts: dict[Var, tuple[Term, Place]]) -> bool:
    """Note what a pattern meets, and say whether it may match. Nothing is bound.

    `firsts` holds each variable's value, with the place that it had it from.
    """
    if type(pattern) is Var:
        first, there = firsts.setdefault(pattern, (value, place))
        if there is not place:
            for here, one, other in ((place, value, first), (there, first, value)):
                if here:
                    probe_at(here).note(one)
                    probe_at((*here, "=")).note(other)
        return True
    value = probe_at(place).note(value)
    if type(value) is Var:
        return True
    may_match = bool(principal_key(value) == principal_key(pattern))
    if may_match and type(pattern) is tuple and len(place) < _DEEPEST_WATCHED:
        for n in range(1, len(pattern)):
            may_match &= watch(value[n], pattern[n], (*place, n), firsts)
    return may_match


def match(value: Term, pattern: Term, values: Values, depth: int = 0) -> bool:
    """As compiled code does, it makes no variable for a part that has a value already."""
    if is_fresh(pattern, values):
        values[pattern] = value
        return True
    if type(pattern) is not tuple or depth > _DEEPEST_WATCHED:
        return unify(value, build(pattern, values))
    value = deref(value)
    if type(value) is Var:
        bind(value, build(pattern, values))
        return True
    if type(value) is not tuple or value[0] != pattern[0] or len(value) != len(pattern):
        return False
    for n in range(1, len(pattern)):  # noqa: SIM110 - a generator would recurse in C
        if not match(value[n], pattern[n], values, depth + 1):
            return False
    return True


def deliver(value: Term, pattern: Term, place: Place, values: Values) -> bool:
    if not is_fresh(pattern, values) and is_small(pattern):
        watch(
            value, pattern, place, {v: (values[v], ()) for v in variables(pattern) if v in values}
        )
    return match(value, pattern, values)


def unify_sides(left: Term, right: Term, place: Place, values: Values) -> bool:
    left, right = oriented(left, right, values)
    if is_fresh(left, values):
        return match(build(right, values), left, values)
    if type(left) is Var:
        return deliver(values[left], right, place, values)
    if type(left) is not tuple or principal_key(left) != principal_key(right) or not is_small(left):
        return unify(build(left, values), build(right, values))
    return all(unify_sides(left[n], right[n], (*place, n), values) for n in range(1, len(left)))


def watch_operands(goal: Goal, terms: Term, values: Values) -> None:
    for n, var in enumerate(variables(terms) if is_small(terms) else ()):
        probe_at((goal, "in", n)).note(build(var, values))


def holds(goal: Test, values: Values) -> bool:
    if goal.name == "$fresh":
        return is_fresh(goal.args[0], values)
    if goal.name in TYPE_TESTS and is_fresh(goal.args[0], values):
        return goal.name == "var"
    if goal.name in COMPARISONS:
        watch_operands(goal, ("", *goal.args), values)
        args = [evaluate(build(arg, values)) for arg in goal.args]
    else:
        args = [probe_at((goal, n)).note(build(arg, values)) for n, arg in enumerate(goal.args)]
    return bool(function_of(_TEMPLATES[goal.name])(*args))
