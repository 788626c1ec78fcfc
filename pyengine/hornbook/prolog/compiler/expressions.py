"""Arithmetic and tests as Python expressions."""

from ...terms.term import Term, Var, indicator
from ..arithmetic import COMPARISONS
from ..functions import FUNCTIONS
from .matching import Matcher, is_small
from .scope import Scope

# On a dereferenced term.
TYPE_TESTS = {
    "var": "type({0}) is Var",
    "nonvar": "type({0}) is not Var",
    "atom": "type({0}) is str and {0} != '[]'",
    "number": "type({0}) in NUMBERS",
    "integer": "type({0}) is int",
    "float": "type({0}) is float",
    "atomic": "type({0}) is not tuple and type({0}) is not Var",
    "compound": "type({0}) is tuple",
    "callable": "(type({0}) is tuple or type({0}) is str and {0} != '[]')",
    "string": "type({0}) is String",
}
# Tests that only the compiler writes.
_GUARDS = {
    "$has_arguments": "type({0}) is tuple and len({0}) > 1",
    "$has_argument": "type({1}) is tuple and type({0}) is int and 0 < {0} < len({1})",
}
ORDERINGS = {"==": "==", "\\==": "!=", "@<": "<", "@>": ">", "@=<": "<=", "@>=": ">="}
TESTS = {
    *((name, 1) for name in TYPE_TESTS),
    *((name, 2) for name in (*COMPARISONS, *ORDERINGS, "\\=")),
}

_WORDS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "**": "power", "^": "power"}


class Expressions:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._source = matcher.source

    def number(self, term: Term, scope: Scope) -> str:
        """An expression for the value of an arithmetic term."""
        if not is_small(term):
            return f"evaluate({self._matcher.build(term, scope)})"
        if type(term) is tuple:
            guards: dict[str, None] = {}
            if on_integers := self._on_integers(term, scope, guards):
                return self._guarded(on_integers, guards, self._generally(term, scope, False))
        return self._generally(term, scope, True)

    @staticmethod
    def _guarded(fast: str, guards: dict[str, None], general: str) -> str:
        return f"({fast} if {' and '.join(guards)} else {general})" if guards else fast

    def _on_integers(self, term: Term, scope: Scope, guards: dict[str, None]) -> str | None:
        """Plain Python for a term, which is right when the guards hold."""
        if type(term) is int:
            return self._matcher.literal(term)
        if type(term) is Var:
            local = self._matcher.build(term, scope)
            guards[f"type({local}) is int"] = None
            return local
        function = FUNCTIONS.get(indicator(term)) if type(term) is tuple else None
        if function is None or function.inline is None:
            return None
        template, needs = function.inline, function.inline_needs
        operands = [self._on_integers(arg, scope, guards) for arg in term[1:]]
        if None in operands:
            return None
        for position, need in needs:
            operand = term[position + 1]
            if type(operand) is tuple:
                held = self._source.unique("n")
                guards[need.format(f"({held} := {operands[position]})")] = None
                operands[position] = held
            elif type(operand) is Var or not 0 < operand < 4096:
                guards[need.format(operands[position])] = None
        return f"({template.format(*operands)})"

    def _generally(self, term: Term, scope: Scope, try_integers: bool) -> str:
        if type(term) is int or type(term) is float:
            return self._matcher.literal(term)
        if type(term) is Var:
            local = self._matcher.build(term, scope)
            if local in scope.numbers:
                return local
            return f"({local} if type({local}) in NUMBERS else evaluate({local}))"
        key = indicator(term) if type(term) in (tuple, str) else None
        if key is None or key not in FUNCTIONS:
            return f"evaluate({self._matcher.build(term, scope)})"
        operands = [
            self.number(arg, scope) if try_integers else self._generally(arg, scope, False)
            for arg in (term[1:] if key[1] else ())
        ]
        function = self._source.constant(FUNCTIONS[key].scalar, _WORDS.get(key[0], key[0] + "_of"))
        return f"{function}({', '.join(operands)})"

    def test(self, name: str, args: tuple[Term, ...], scope: Scope) -> str:
        """An expression for a test, which may follow statements that dereference its arguments."""
        if name in COMPARISONS:
            return self._comparison(COMPARISONS[name], args, scope)
        if name in TYPE_TESTS:
            return TYPE_TESTS[name].format(self.local(args[0], scope))
        if name in _GUARDS:
            return _GUARDS[name].format(*[self.local(arg, scope) for arg in args])
        left, right = args if type(args[0]) is Var or name[0] == "@" else args[::-1]
        a = self.local(left, scope)
        if type(right) not in (Var, tuple) and name[0] != "@":
            same = self._matcher.has_key(a, right)
            if name == "\\=":
                return f"not ({same} or type({a}) is Var)"
            return same if name == "==" else f"not ({same})"
        b = self.local(right, scope)
        if name in ("==", "\\=="):
            same = f"({a} is {b} or type({a}) is type({b}) is not Var and identical({a}, {b}))"
            return same if name == "==" else f"not {same}"
        operator = ORDERINGS.get(name, "!=")
        general = (
            f"compare({a}, {b}) {operator} 0" if name in ORDERINGS else f"not unifiable({a}, {b})"
        )
        return f"({a} {operator} {b} if type({a}) is type({b}) in SIMPLE else {general})"

    @staticmethod
    def learn(name: str, args: tuple[Term, ...], holds: bool, scope: Scope) -> None:
        """Note what the outcome of a test shows."""
        if (holds and name in _GUARDS) or (name in TYPE_TESTS and holds != (name == "var")):
            held = [scope.values[arg] for arg in args if type(arg) is Var]
            scope.bound.update(held)
            if name in ("integer", "number", "float"):
                scope.numbers.update(held)

    def local(self, term: Term, scope: Scope) -> str:
        value = self._matcher.dereferenced(term, scope)
        return value if type(term) is Var else self._matcher.assign(value)

    def _comparison(self, operator: str, args: tuple[Term, ...], scope: Scope) -> str:
        if is_small(("", *args)):
            guards: dict[str, None] = {}
            fast = [self._on_integers(arg, scope, guards) for arg in args]
            if None not in fast:
                left, right = (self._generally(arg, scope, False) for arg in args)
                comparison = f"{fast[0]} {operator} {fast[1]}"
                return self._guarded(comparison, guards, f"{left} {operator} {right}")
        return f"{self.number(args[0], scope)} {operator} {self.number(args[1], scope)}"
