"""The events that drawn numbers make: that one has a value, or that one is above another."""

from __future__ import annotations

from collections.abc import Hashable
from math import ceil, floor, inf
from typing import Any

from ...circuits.tape import operations as op
from ...circuits.tape.nodes import Node, Number, Tape
from ...terms.term import Term
from ..sets import COMPARISONS, Worlds
from . import equations
from .events import FALSE, TRUE, Events
from .variables import Draw, Observation, Symbol, Test, Untraceable, Variable

_MOST_COUNTS_LISTED = 2000


class Observing(Events):
    def __init__(self) -> None:
        super().__init__()
        self.tape = Tape()
        self.variables: list[Variable] = []
        self.owners: dict[Node, Draw] = {}  # of the tape's inputs
        self.refused: tuple[Draw, Any] | None = None  # the last value outside a support
        self.has_whole_symbols = False
        # By rule: how good its variables are to solve an observed expression for
        self.preference: dict[Hashable, int] = {}
        self.rivals: set[tuple[Hashable, ...]] = set()  # the rules in such expressions, as tried
        self.observed = 0  # draws
        self._symbols: dict[tuple[Node, type], Symbol] = {}
        self._tests: dict[tuple[Node, bool], int] = {}
        self._outcomes: dict[int, dict[Any, int]] = {}  # of the draws that have several

    def finish(self) -> None:
        """Let go of the formulas, once their paths are known."""
        super().__init__()
        self._tests, self._outcomes, self._symbols = {}, {}, {}
        self.tape.forget()

    def term(self, number: Number, kind: type = float) -> Term:
        if type(number) is not Node:
            return kind(number)
        symbol = self._symbols.get((number, kind))
        if symbol is None:
            symbol = self._symbols[number, kind] = Symbol(number, kind, self._same)
            self.has_whole_symbols |= kind is int
        return symbol

    def _same(self, symbol: Symbol, other: Term, worlds: Worlds) -> Worlds:
        kind = other.kind if type(other) is Symbol else type(other)
        if kind is not int and kind is not symbol.kind:  # a real may be written as an integer
            return FALSE
        wanted = other.node if type(other) is Symbol else other
        return self.both(worlds, self.equal(symbol.node, wanted, symbol.kind is int))

    def relation(self, comparison: str, x: Number, y: Number, are_integers: bool) -> int:
        if type(x) is not Node and type(y) is not Node:
            return int(COMPARISONS[comparison](x, y))
        if comparison in ("=:=", "=\\="):
            x, y = (x, y) if type(x) is Node else (y, x)
            return self.equal(x, y, are_integers) ^ (comparison != "=:=")
        return self.above(x - y if ">" in comparison else y - x, len(comparison) == 1)

    def above(self, difference: Number, is_strict: bool) -> int:
        """The event that a number is above 0, or at least 0."""
        if type(difference) is not Node:
            return int(difference > 0 if is_strict else difference >= 0)
        if difference.positive or abs(difference.constant) == inf:
            return int(difference.constant >= 0)
        parts, factors = difference.parts, difference.factors
        if factors and factors[-1] < 0:  # so that a test and its opposite are one variable
            return self.above(-difference, not is_strict) ^ 1
        draw = self.owners.get(parts[0] if len(factors) == 1 else difference)
        if draw and not draw.distribution.continuous and not draw.distribution.is_vector:
            edge = -difference.constant / factors[0] if factors else 0.0
            return self._at_most(draw, floor(edge) if is_strict else ceil(edge) - 1) ^ 1
        event = self._tests.get((difference, is_strict))
        if event is None:
            self.variables.append(test := Test(len(self.variables), difference, is_strict))
            event = self._tests[difference, is_strict] = self.literal(test.number, 1)
        return event

    def _at_most(self, draw: Draw, most: int) -> int:
        if most > _MOST_COUNTS_LISTED:
            raise Untraceable("a drawn count is compared with a large number")
        event = FALSE
        for count in range(most + 1):
            event = self.either(event, self.observe(draw, count))
        return event

    def equal(self, node: Node, wanted: Number, are_integers: bool) -> int:
        draw = self.owners.get(node)
        if draw and not draw.distribution.is_vector and type(wanted) is not Node:
            return self.observe(draw, wanted)
        if are_integers:
            difference = node - wanted
            return self.both(self.above(difference, False), self.above(-difference, False))
        if node.operation in (op.MAX, op.MIN) and type(wanted) is not Node:
            return self._clipped(node, wanted)
        if type(difference := node - wanted) is not Node:
            return int(difference == 0)
        solution = equations.solve(self.tape, node, wanted, self._ranked)
        event = TRUE
        for number in solution.positives:
            event = self.both(event, self.above(number, True))
        draw = self.owners[solution.unknown]
        return event and self.both(event, self.observe(draw, solution.value, solution.log_slope))

    def _ranked(self, inputs: list[Node]) -> list[Node]:
        """A row's own noise is the thing to solve for, not a parameter that all rows share."""
        draws = [self.owners[node] for node in reversed(inputs)]
        draws = [d for d in draws if d.distribution.continuous and not d.distribution.is_vector]
        draws.sort(key=lambda draw: -self.preference.get(draw.name[0], 0))
        self.rivals.add(tuple(dict.fromkeys([draw.name[0] for draw in draws])))
        return [draw.inputs[0] for draw in draws]

    def _clipped(self, node: Node, wanted: float) -> int:
        """The event that a maximum or a minimum has a value, as a reading cut off at a limit."""
        limit, inner = node.parts if type(node.parts[1]) is Node else node.parts[::-1]
        if type(limit) is Node:
            raise Untraceable("the larger or smaller of two drawn numbers is observed")
        sign = 1 if node.operation is op.MAX else -1
        if wanted == limit:
            return self.above(sign * (limit - inner), False)
        return self.equal(inner, wanted, False) if sign * (wanted - limit) > 0 else FALSE

    def observe(self, draw: Draw, value: Any, log_slope: Number = 0.0) -> int:
        """The event that a draw has a value, which is a list for a vector."""
        inside = self._inside(draw, value)
        if not inside:
            self.refused = draw, value
            return FALSE
        observations, observation = draw.observations, Observation(value, log_slope)
        outcome = 0
        self.observed += not observations
        if observations:
            known = self._outcomes.setdefault(draw.number, {_key(observations[0]): 0})
            outcome = known.setdefault(_key(observation), len(observations))
        if outcome == len(observations):
            observations.append(observation)
        can_clash = outcome > 0 or not draw.distribution.continuous
        return self.both(inside, self.literal(draw.number, 1 << outcome, can_clash))

    def _inside(self, draw: Draw, value: Any) -> int:
        distribution, parameters = draw.distribution, draw.parameters
        items = value if type(value) is list else (value,)
        if distribution.admits:
            if any(type(item) is Node for item in items):
                raise Untraceable("a drawn list is observed to hold other drawn numbers")
            if not distribution.admits(value, *parameters):
                return FALSE
        low, high = distribution.bounds(*parameters)
        event, is_real = TRUE, distribution.continuous
        for item in items:
            if type(item) is not Node and not (abs(item) < inf and (is_real or item % 1 == 0)):
                return FALSE
            if low != -inf:
                event = self.both(event, self.above(item - low, distribution.excludes_low))
            if high != inf:
                event = self.both(event, self.above(high - item, False))
        return event


def _key(observation: Observation) -> Any:
    return tuple(observation.value) if type(observation.value) is list else observation.value
