"""Type tests and comparisons as Python expressions, or as True or False where that is known."""

from ....terms.term import String, Term, Var
from ...arithmetic import COMPARISONS
from ..goals import ORDERINGS, TYPE_TESTS, Test
from ..planning import is_fresh
from .arithmetic import Arithmetic
from .matching import Matcher
from .scope import BOUND, Number, Scope
from .values import Truth

_SHOWN = {"integer": int, "float": float, "number": Number, "compound": tuple, "atom": str}


def negated(test: Truth) -> Truth:
    return f"not ({test})" if type(test) is str else not test


def type_test(name: str, local: str, scope: Scope) -> Truth:
    template, passing = TYPE_TESTS[name]
    kind = scope.kinds.get(local)
    if kind is not None and name in ("var", "nonvar"):
        return name == "nonvar"
    if kind in (int, float, str, String, tuple):
        is_nil_out = kind is str and name in ("atom", "callable")
        return f"{local} != '[]'" if is_nil_out else kind in passing
    return f"type({local}) is not tuple" if kind and name == "atomic" else template.format(local)


def truth(matcher: Matcher, goal: Test, scope: Scope) -> Truth:
    """It may follow instructions that dereference the arguments."""
    name, args = goal.name, goal.args
    matcher.code.site = goal.site
    if name in COMPARISONS:
        return Arithmetic(matcher, goal, ("", *args), scope).comparison(COMPARISONS[name], *args)
    if name == "$fresh" or (name in TYPE_TESTS and is_fresh(args[0], scope.values)):
        return name in ("$fresh", "var") and is_fresh(args[0], scope.values)
    if name in TYPE_TESTS:
        return type_test(name, matcher.held(args[0], scope, (goal, 0)), scope)
    if name == "$has_argument":
        index, term = (matcher.held(arg, scope, (goal, n)) for n, arg in enumerate(args))
        is_compound = type_test("compound", term, scope)
        within = f"0 < {index} < len({term})"
        return within if is_compound is True else is_compound and f"{is_compound} and {within}"
    return _comparison(matcher, goal, scope)


def _comparison(matcher: Matcher, goal: Test, scope: Scope) -> Truth:
    name, args = goal.name, goal.args
    first = 0 if type(args[0]) is Var or name[0] == "@" else 1
    a, right = matcher.held(args[first], scope, (goal, first)), args[1 - first]
    if type(right) not in (Var, tuple) and name[0] != "@":
        same = matcher.has_key(a, right, scope)
        if name == "\\=" and a not in scope.kinds:
            same = f"{same} or type({a}) is Var"
        return same if name == "==" else negated(same)
    b = matcher.held(right, scope, (goal, 1 - first))
    operator = ORDERINGS.get(name, "!=")
    if scope.kinds.get(a) is scope.kinds.get(b) in (int, str):
        return f"{a} {operator} {b}"
    if name in ("==", "\\=="):
        same = f"({a} is {b} or type({a}) is type({b}) is not Var and identical({a}, {b}))"
        return same if name == "==" else f"not {same}"
    general = f"not unifiable({a}, {b})" if name == "\\=" else f"compare({a}, {b}) {operator} 0"
    return f"({a} {operator} {b} if type({a}) is type({b}) in SIMPLE else {general})"


def learn(goal: Test, holds: bool, scope: Scope) -> None:
    """Note what the outcome of a test shows."""
    term: Term = goal.args[-1]
    local = scope.values.get(term) if type(term) is Var else None
    if local is None or scope.kinds.get(local, BOUND) not in (BOUND, Number):
        return
    if goal.name == "$has_argument" and holds:
        scope.kinds[local] = tuple
    elif goal.name in TYPE_TESTS and holds != (goal.name == "var"):
        scope.kinds[local] = _SHOWN.get(goal.name) or scope.kinds.get(local, BOUND)
