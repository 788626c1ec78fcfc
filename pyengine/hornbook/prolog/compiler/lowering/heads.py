"""Which clauses can match: what is known when compiling, and cheap tests for the rest."""

from typing import NamedTuple

from ....terms.term import Term, Var
from ...arithmetic import COMPARISONS
from ...clauses import principal_key
from ..goals import ORDERINGS, TYPE_TESTS, Rule, Test, is_small
from ..openings import demands, leading_tests
from ..profile import Place
from .matching import Matcher
from .scope import Number, Scope
from .tests import type_test
from .values import Truth

_OPPOSITES = [
    *[("<", ">="), (">", "=<"), ("=:=", "=\\="), ("<", ">"), ("<", "=:="), (">", "=:=")],
    *[("@<", "@>="), ("@>", "@=<"), ("==", "\\=="), ("@<", "@>"), ("var", "nonvar")],
]
_EXCLUSIVE = {*_OPPOSITES, *(pair[::-1] for pair in _OPPOSITES)}
_MIRRORED = {"<": ">", "=<": ">=", "@<": "@>", "@=<": "@>=", "=:=": "=:=", "=\\=": "=\\="}
_MIRRORED |= {"==": "==", "\\==": "\\=="} | {b: a for a, b in _MIRRORED.items()}


class Head(NamedTuple):
    """A rule's head, as far as what is known of the arguments has not settled it."""

    rule: Rule
    open: dict[str, tuple[Term, Place]]  # the locals that, if bound, must match these
    places: dict[Var, str]  # the local of each variable that has one
    may_bind: list[str]  # the locals whose matching may bind variables


def head_in(rule: Rule, arguments: dict[int, str], scope: Scope) -> Head | None:
    """None if the rule cannot match."""
    head, demanded = Head(rule, {}, {}, []), demands(rule)
    pending: list[tuple[str, Term, Place]] = [
        (local, rule.args[position], (rule, position)) for position, local in arguments.items()
    ]
    for local, pattern, place in pending:
        is_in_head = place[0] is rule
        if type(pattern) is Var:
            if is_in_head and head.places.setdefault(pattern, local) != local:
                head.may_bind.append(local)
            if not is_in_head or pattern not in demanded:
                continue
            pattern, goal = demanded[pattern]
            place, is_in_head = (goal, int(goal.args[0] is pattern)), False
            place = place if isinstance(goal, Test) else (goal,)
        shape = scope.shapes.get(local)
        if shape is None:
            head.open[local] = (pattern, place)
            head.may_bind.extend([local] * is_in_head)
        elif shape.key != principal_key(pattern):
            return None
        else:
            pending += [(x, pattern[n], (*place, n)) for n, x in enumerate(shape.parts, 1)]
    for test in leading_tests(rule):
        local = head.places.get(test.args[0], "") if type(test.args[0]) is Var else ""
        if test.name in TYPE_TESTS and type_test(test.name, local, scope) is False:
            return None
    return head


def _spelled(term: Term, places: dict[Var, str]) -> object:
    if type(term) is Var:
        return places.get(term, term)
    if type(term) is tuple:
        return (term[0], *[_spelled(arg, places) for arg in term[1:]])
    return (type(term), term)


def contradicts(passed: list[Test], own: Head, other: Head) -> bool:
    """Whether tests that have held show that one of another rule's will not."""
    for a in passed:
        if other.may_bind and a.name not in (*COMPARISONS, "==", "nonvar"):
            continue  # a binding can turn it round
        for b in leading_tests(other.rule):
            if is_small(("", *a.args, *b.args)):
                left = [_spelled(arg, own.places) for arg in a.args]
                right = [_spelled(arg, other.places) for arg in b.args]
                if (left == right and (a.name, b.name) in _EXCLUSIVE) or (
                    left == right[::-1] and (a.name, _MIRRORED.get(b.name)) in _EXCLUSIVE
                ):
                    return True
    return False


def _unless_unbound(test: Truth, local: str, scope: Scope) -> Truth:
    if local in scope.kinds or test is True:
        return test
    return f"({test} or type({local}) is Var)" if test else f"type({local}) is Var"


def necessary_matches(head: Head, matcher: Matcher, scope: Scope) -> list[Truth]:
    """Tests that hold if a rule can match.

    They take any variable for unbound, so they stay true to the moment of the call after an
    earlier clause has made its bindings.
    """
    tests = []
    for local, (pattern, _) in head.open.items():
        matcher.deref(local, scope)
        tests.append(_unless_unbound(matcher.has_key(local, pattern, scope), local, scope))
    return tests


def necessary_tests(head: Head, matcher: Matcher, scope: Scope) -> list[Truth]:
    """As `necessary_matches`, for the tests that a rule starts with."""
    tests: list[Truth] = []
    for test in leading_tests(head.rule):
        if any(type(a) is tuple or (type(a) is Var and a not in head.places) for a in test.args):
            continue
        held = [head.places[arg] for arg in test.args if type(arg) is Var]
        constants = {type(arg) for arg in test.args} - {Var}
        if test.name in COMPARISONS and constants <= {int, float}:
            operator, kinds, named = COMPARISONS[test.name], {int, float, Number}, "NUMBERS"
        elif test.name in ("==", "\\==", "\\=") and constants <= {int, str}:
            operator, kinds, named = ORDERINGS.get(test.name, "!="), {int, str}, "SIMPLE"
        elif test.name not in TYPE_TESTS:
            continue
        for local in held:
            matcher.deref(local, scope)
        if held and test.name in TYPE_TESTS:
            holds = type_test(test.name, held[0], scope)
            tests.append(holds if test.name == "var" else _unless_unbound(holds, held[0], scope))
        elif held:
            sides = [head.places[a] if type(a) is Var else matcher.literal(a) for a in test.args]
            unsure = [f"type({x}) not in {named}" for x in held if scope.kinds.get(x) not in kinds]
            tests.append(f"({' or '.join([*unsure, f' {operator} '.join(sides)])})")
    return tests
