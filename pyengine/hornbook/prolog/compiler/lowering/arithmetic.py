"""Arithmetic as Python expressions: plain operators where the types allow, else the functions."""

from dataclasses import dataclass, field

from ....terms.term import Term, Var, indicator
from ....terms.walk import variables
from ...functions import FUNCTIONS
from ..goals import Goal, draws, is_small
from ..profile import seen_at
from .matching import Matcher
from .scope import Number, Scope

_WORDS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "**": "power", "^": "power"}
_ON_FLOATS = {(name, 2): f"{{0}} {name} {{1}}" for name in "+-*/"} | {("-", 1): "-{0}"}
_IN_RANGE = "-1e308 < {} < 1e308"
_NUMBERS = (int, float, Number)


@dataclass
class _Assumptions:
    """What must hold for plain Python to agree with Prolog."""

    tests: dict[str, None] = field(default_factory=dict)
    of_types: bool = False  # whether some of the tests are of types, so that the result's is open

    def choose(self, fast: str, general: str) -> str:
        return f"({fast} if {' and '.join(self.tests)} else {general})"


class Arithmetic:
    """The expressions of one goal."""

    def __init__(self, matcher: Matcher, goal: Goal, terms: Term, scope: Scope) -> None:
        self._matcher = matcher
        self._scope = scope
        self._guesses: dict[Var, type | None] = {}
        operands = variables(terms)
        for position, var in enumerate(operands if is_small(terms) else ()):
            here, local = (goal, "in", position), matcher.build(var, scope)
            seen = seen_at(here)
            if seen and (seen.indirect or matcher.assumable(here, scope)):
                matcher.inspect(local, here, scope)
            usual = seen.usual if seen else int
            self._guesses[var] = usual if usual in (int, float) else None
        kinds = [scope.kinds.get(scope.values.get(var, "")) for var in operands]
        if any(kind not in _NUMBERS for kind in kinds) or draws(terms):
            scope.exit = None  # starting again could draw another random number
            matcher.code.effects += 1

    def value(self, term: Term) -> tuple[str, type]:
        """An expression for a term's value, and what is known of its type."""
        if not is_small(term):
            return f"evaluate({self._matcher.build(term, self._scope)})", Number
        assumptions = _Assumptions()
        if type(term) is not tuple or not (found := self._checked(term, assumptions)):
            return self._generally(term, True), Number if type(term) is not int else int
        fast, kind = found
        if assumptions.tests:
            fast = assumptions.choose(fast, self._generally(term, False))
        return fast, Number if assumptions.of_types else kind

    def comparison(self, operator: str, left: Term, right: Term) -> str:
        assumptions = _Assumptions()
        if is_small(("", left, right)):
            a, b = self._checked(left, assumptions), self._checked(right, assumptions)
            if a and b:
                fast = f"{a[0]} {operator} {b[0]}"
                if not assumptions.tests:
                    return fast
                sides = self._generally(left, False), self._generally(right, False)
                return assumptions.choose(fast, f" {operator} ".join(sides))
        return f"{self.value(left)[0]} {operator} {self.value(right)[0]}"

    def _checked(self, term: Term, assumptions: _Assumptions) -> tuple[str, type] | None:
        """Overflow leaves an infinity or a NaN in the result, so only that need be looked at."""
        found = self._plainly(term, assumptions)
        if found and found[1] is float and type(term) is tuple:
            return self._having(_IN_RANGE, term, found[0], assumptions), float
        return found

    def _having(self, need: str, term: Term, text: str, assumptions: _Assumptions) -> str:
        """An operand, of which something must hold."""
        if type(term) is tuple and not text.isidentifier():
            held = self._matcher.code.unique("n")
            assumptions.tests[need.format(f"({held} := {text})")] = None
            return held
        if type(term) in (Var, tuple) or not 0 < term < 4096:
            assumptions.tests[need.format(text)] = None
        return text

    def _plainly(self, term: Term, assumptions: _Assumptions) -> tuple[str, type] | None:
        if type(term) is int or type(term) is float:
            return self._matcher.literal(term), type(term)
        if type(term) is Var:
            local = self._matcher.build(term, self._scope)
            if (kind := self._scope.kinds.get(local)) is int or kind is float:
                return local, kind
            if not (guess := self._guesses.get(term, int)):
                return None
            assumptions.tests[f"type({local}) is {guess.__name__}"] = None
            assumptions.of_types = True
            return local, guess
        if type(term) is not tuple or (key := indicator(term)) not in FUNCTIONS:
            return None
        function = FUNCTIONS[key]
        if function.inline is None and key not in _ON_FLOATS:
            return None
        found = [part for arg in term[1:] if (part := self._plainly(arg, assumptions))]
        if len(found) < key[1]:
            return None
        operands = [text for text, _ in found]
        if any(kind is float for _, kind in found):
            if key not in _ON_FLOATS:
                return None
            for n, (_, kind) in enumerate(found):
                is_divisor = key[0] == "/" and n == 1
                if kind is int or is_divisor:  # the one could raise, the other hide an overflow
                    operands[n] = self._having(_IN_RANGE, term[n + 1], operands[n], assumptions)
                if is_divisor:
                    self._having("{} != 0", term[2], operands[1], assumptions)
            return f"({_ON_FLOATS[key].format(*operands)})", float
        if function.inline is None:
            return None
        for n, need in function.inline_needs:
            operands[n] = self._having(need, term[n + 1], operands[n], assumptions)
        return f"({function.inline.format(*operands)})", int

    def _generally(self, term: Term, try_operands: bool) -> str:
        matcher, scope = self._matcher, self._scope
        if type(term) is int or type(term) is float:
            return matcher.literal(term)
        if type(term) is Var:
            local = matcher.build(term, scope)
            if scope.kinds.get(local) in _NUMBERS:
                return local
            if not try_operands:
                return f"evaluate({local})"
            return f"({local} if type({local}) in NUMBERS else evaluate({local}))"
        key = indicator(term) if type(term) in (tuple, str) else None
        if key is None or key not in FUNCTIONS:
            return f"evaluate({matcher.build(term, scope)})"
        operands = [
            self.value(arg)[0] if try_operands else self._generally(arg, False)
            for arg in (term[1:] if key[1] else ())
        ]
        function = matcher.code.constant(FUNCTIONS[key].scalar, _WORDS.get(key[0], key[0] + "_of"))
        return f"{function}({', '.join(operands)})"
