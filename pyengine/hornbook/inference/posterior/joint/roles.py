"""What becomes of each continuous variable of a trace.

One that the evidence fixes is *pinned* to its value. One that is only compared with limits, as a
censored reading is, is a *tail*, and is integrated out. One that any weight depends on is *latent*,
and is sampled; a comparison that must hold is then a bound on it. Any other is left to the query.
"""

from functools import cache
from math import inf
from typing import NamedTuple

from ....circuits.tape.nodes import Node, Number, Tape, reached
from ....circuits.tape.walks import Rewriting
from ....model.distributions import Distribution
from ....worlds.tracing.events import OTHER
from ....worlds.tracing.paths import Ways
from ....worlds.tracing.sets import Trace
from ....worlds.tracing.variables import Choice, Draw, Symbol, Test, Untraceable, flattened


class Limit(NamedTuple):
    """A test, read as saying that a draw is above a number, or below it."""

    draw: Draw
    number: Number
    is_lower: bool

    def given(self, outcome: int) -> "Limit":
        return self if outcome != OTHER else self._replace(is_lower=not self.is_lower)


class Roles:
    def __init__(self, trace: Trace, ways: Ways) -> None:
        self.trace = trace
        self.certain = ways.certain
        self.outcomes: dict[int, set[int]] = {}  # of the variables that the paths decide
        for paths in ways.parts:
            for edge in paths.edges:
                if edge.variable >= 0:
                    self.outcomes.setdefault(edge.variable, set()).add(edge.outcome)
        self.pinned = self._pinned()
        self.pin = Rewriting(trace.tape, self.pinned)
        self.limits: dict[int, Limit] = {}  # by test; the others are jumps in the density
        self.tests: dict[Draw, list[int]] = {}  # those that are limits
        self.latent: set[Draw] = set()
        self._needed: set[Node] = set()
        self._assign()
        self._check_names()

    def _pinned(self) -> dict[Node, Number]:
        pinned: dict[Node, Number] = {}
        for draw in dict.fromkeys(self.trace.owners.values()):
            if (outcome := self.certain.get(draw.number, OTHER)) != OTHER:
                values = flattened(draw.observations[outcome].value)
                pinned.update(zip(draw.inputs, values, strict=True))
        return pinned

    def _assign(self) -> None:
        variables = self.trace.variables
        numbers: list[Number] = []
        for number in (*self.certain, *self.outcomes):
            variable = variables[number]
            if not isinstance(variable, Test):
                numbers += _numbers_of(variable)
            elif limit := self._as_limit(variable):
                self.limits[number] = limit
                self.tests.setdefault(limit.draw, []).append(number)
                numbers += (limit.number, *_numbers_of(limit.draw))
            else:
                numbers.append(variable.difference)
        self._need(numbers)
        for draw, tests in self.tests.items():
            is_bounded = all(test in self.certain for test in tests)
            limits = [self.limits[test].number for test in tests]
            if not ((is_bounded or len(tests) == 1) and self._is_tail(draw, limits)):
                self._need(list(draw.inputs))
        for draw in self.latent.intersection(self.tests):
            for test in self.tests[draw]:
                if test not in self.certain:
                    del self.limits[test]
            self.tests[draw] = [test for test in self.tests[draw] if test in self.certain]

    def _as_limit(self, test: Test) -> Limit | None:
        difference = self.pin(test.difference) if self.pinned else test.difference
        if type(difference) is not Node or difference.operation:
            return None
        terms = dict(zip(difference.parts, difference.factors, strict=True)) or {difference: 1.0}
        newest = next((node for node in reversed(terms) if not node.parts), None)
        if newest is None or self.trace.owners[newest].distribution.is_vector:
            return None
        factor = terms.pop(newest)
        if any(not node.parts and node.age >= newest.age for node in reached(terms)):
            return None
        rest = [(node, -own / factor) for node, own in terms.items()]
        number = self.trace.tape.combine([(difference.constant, -1 / factor), *rest])
        return Limit(self.trace.owners[newest], number, factor > 0)

    def _is_observed(self, draw: Draw) -> bool:
        return bool(self.outcomes.get(draw.number, set()) - {OTHER})

    def _is_tail(self, draw: Draw, limits: list[Number]) -> bool:
        if not _has_tails(draw.distribution) or self._is_observed(draw):
            return False
        ends = draw.distribution.bounds(*draw.parameters)
        return ends == (-inf, inf) or not any(type(x) is Node for x in (*ends, *limits))

    def _need(self, numbers: list[Number]) -> None:
        while nodes := reached(numbers, self._needed):
            self._needed.update(nodes)
            numbers = []
            for node in nodes:
                if node in self.pinned:
                    numbers.append(self.pinned[node])
                elif not node.parts and (draw := self.trace.owners[node]) not in self.latent:
                    if not draw.distribution.continuous:
                        raise Untraceable("it depends on a hidden count that has too many values")
                    if self._is_observed(draw):
                        raise Untraceable("it uses a value that is observed in some worlds only")
                    self.latent.add(draw)
                    numbers += _numbers_of(draw)

    def _check_names(self) -> None:
        """Two names that differ as symbols must differ in every world."""
        if not self.pinned and not self.trace.has_whole_symbols:
            return
        names = set()
        for name in self.trace.named:
            parts = list(name)
            for position, part in enumerate(parts):
                if type(part) is Symbol:
                    value = self.pin(part.node)
                    if type(value) is not Node:
                        parts[position] = int(value) if part.kind is int else (float(value),)
                    elif part.kind is float:
                        parts[position] = value
                    else:
                        raise Untraceable("a drawn integer tells random variables apart")
            names.add(tuple(parts))
        if len(names) < len(self.trace.named):
            raise Untraceable("one random variable is reached through an observed value and not")


def _numbers_of(variable: Choice | Draw) -> list[Number]:
    """All that a variable's weights and name are made of."""
    numbers = [part.node for part in variable.name if type(part) is Symbol]
    if isinstance(variable, Choice):
        return numbers + variable.shares
    for value, log_slope in variable.observations:
        if type(value) is Node or type(log_slope) is Node:
            numbers += (*flattened(value), log_slope)
    return numbers + variable.numbers()


@cache
def _has_tails(distribution: Distribution) -> bool:
    """Whether the tape has the functions for this distribution's tails."""
    if not (distribution.continuous and distribution.log_cdf and distribution.log_survival):
        return False
    tape = Tape()
    numbers = [tape.input() for _ in range(1 + len(distribution.parameters))]
    try:
        distribution.log_cdf(tape, *numbers)
        distribution.log_survival(tape, *numbers)
    except NotImplementedError:
        return False
    return True
