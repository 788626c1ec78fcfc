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
from ..profile import Place, Probe, probe_at
from .watching import DEEPEST, Watcher

Values: TypeAlias = dict[Var, Term]

_TEMPLATES = {
    **{name: test.template for name, test in TYPE_TESTS.items()},
    **{name: f"compare({{0}}, {{1}}) {operator} 0" for name, operator in ORDERINGS.items()},
    **{name: f"{{0}} {operator} {{1}}" for name, operator in COMPARISONS.items()},
    "\\=": "not unifiable({0}, {1})",
    "$has_argument": "type({1}) is tuple and 0 < {0} < len({1})",
}


@cache
def function_of(template: str, arity: int) -> Callable[..., Any]:
    """A template of the compiler's, as a function of so many terms."""
    names = [f"a{position}" for position in range(arity)]
    return eval(f"lambda {', '.join(names)}: {template.format(*names)}", dict(NAMES))  # type: ignore[no-any-return]


def build(term: Term, values: Values) -> Term:
    if type(term) is Var:
        return values[term] if term in values else values.setdefault(term, new_var())
    return copy(term, values) if type(term) is tuple else term


def match(value: Term, pattern: Term, values: Values, depth: int = 0) -> bool:
    """As compiled code does, it makes no variable for a part that has a value already."""
    if type(pattern) is Var and pattern not in values:
        values[pattern] = value
        return True
    if type(pattern) is not tuple or depth > DEEPEST:
        return unify(value, build(pattern, values))
    value = deref(value)
    if type(value) is Var:
        bind(value, build(pattern, values))
        return True
    if type(value) is not tuple or value[0] != pattern[0] or len(value) != len(pattern):
        return False
    for n in range(1, len(pattern)):
        if type(part := pattern[n]) is Var and part not in values:
            values[part] = value[n]
        elif not match(value[n], part, values, depth + 1):
            return False
    return True


class Places:
    """One goal's places, and what is planned for each when it is first reached."""

    def __init__(self, goal: Goal) -> None:
        self._goal = goal
        self._watchers: dict[Place, Watcher] = {}
        self._probes: list[tuple[Term, Probe]] | None = None

    def deliver(self, value: Term, pattern: Term, values: Values, *path: int) -> bool:
        if type(pattern) is Var and pattern not in values:
            values[pattern] = value
            return True
        if path not in self._watchers:
            self._watchers[path] = Watcher([(pattern, (self._goal, *path))], values)
        return self._watchers[path].may_match((value,), values) and match(value, pattern, values)

    def unify(self, left: Term, right: Term, values: Values, *path: int) -> bool:
        left, right = oriented(left, right, values)
        if type(left) is Var:
            if left not in values:
                return match(build(right, values), left, values)
            return self.deliver(values[left], right, values, *path)
        if type(left) is tuple and principal_key(left) == principal_key(right) and is_small(left):
            return all(self.unify(left[n], right[n], values, *path, n) for n in range(1, len(left)))
        return unify(build(left, values), build(right, values))

    def evaluate(self, terms: tuple[Term, ...], values: Values) -> list[Any]:
        if self._probes is None:
            operands = variables(("", *terms)) if is_small(("", *terms)) else []
            self._probes = [(x, probe_at((self._goal, "in", n))) for n, x in enumerate(operands)]
        for var, probe in self._probes:
            probe.note(build(var, values))
        return [evaluate(build(term, values)) for term in terms]

    def holds(self, values: Values) -> bool:
        """For a test."""
        goal = self._goal
        assert isinstance(goal, Test)
        name, args = goal.name, goal.args
        if name in COMPARISONS:
            return bool(function_of(_TEMPLATES[name], len(args))(*self.evaluate(args, values)))
        if name == "$fresh" or (name in TYPE_TESTS and is_fresh(args[0], values)):
            return name in ("$fresh", "var") and is_fresh(args[0], values)
        if self._probes is None:
            self._probes = [(arg, probe_at((goal, n))) for n, arg in enumerate(args)]
        held = [probe.note(build(arg, values)) for arg, probe in self._probes]
        return bool(function_of(_TEMPLATES[name], len(held))(*held))
