"""The variables of a trace, and the symbolic numbers that stand for drawn values in terms."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeAlias

from ...circuits.tape.nodes import Node, Number
from ...model.distributions import Distribution
from ...terms.term import Term
from ..sets import Outcomes, Unbatchable, Varying, Worlds
from .events import OTHER

Name: TypeAlias = tuple[Hashable, ...]  # as `model.rules.variable_key` gives it


SIMULTANEOUS = "several observed equations share their drawn numbers"


class Untraceable(Unbatchable):
    """The evidence has no density that can be written down. The message says why."""

    met: tuple[Name, ...] = ()  # some of the variables that it had drawn by then


class Symbol(Varying):
    """An unknown number in a term."""

    __slots__ = ("_equal", "node")

    def __init__(
        self, node: Node, kind: type, equal: Callable[[Symbol, Term, Worlds], Worlds]
    ) -> None:
        self.node = node
        self.kind = kind
        self._equal = equal

    def same(self, other: Term, worlds: Worlds) -> Worlds:
        return self._equal(self, other, worlds)

    def split(self, worlds: Worlds) -> Outcomes:
        raise Untraceable("a drawn number is used for more than arithmetic and comparison")


class Choice:
    """A variable with a list of outcomes: a clause's heads, or terms. The last is `OTHER`."""

    __slots__ = ("name", "number", "positions", "shares", "terms")

    def __init__(self, number: int, name: Name, positions: list[int], shares: list[Number]) -> None:
        self.number = number
        self.name = name
        self.positions = positions  # among the heads or the terms; after the heads comes none
        self.shares = shares
        self.terms: list[Term] | None = None

    def outcomes(self) -> list[int]:
        return [*range(len(self.shares) - 1), OTHER]

    def mask(self, outcome: int) -> int:
        return -1 << outcome if outcome == len(self.shares) - 1 else 1 << outcome


class Observation(NamedTuple):
    value: Any  # a Number, or a list of them
    log_slope: Number = 0.0  # of the number that was seen, by this value


class Draw:
    """A variable with a numeric distribution. Its outcomes are the values that it is tested for."""

    __slots__ = ("distribution", "inputs", "name", "number", "observations", "parameters")

    def __init__(
        self, number: int, name: Name, distribution: Distribution, parameters: list[Any]
    ) -> None:
        self.number = number
        self.name = name
        self.distribution = distribution
        self.parameters = parameters
        self.observations: list[Observation] = []
        self.inputs: list[Node] = []  # one for each item of its value, once that is asked for

    def outcomes(self) -> list[int]:
        return [*range(len(self.observations)), OTHER]

    def numbers(self) -> list[Number]:
        return flattened(self.parameters)


class Test:
    """Whether an unknown number is above 0, or at least 0. Its outcome 0 is that it is."""

    __slots__ = ("difference", "is_strict", "number")

    def __init__(self, number: int, difference: Node, is_strict: bool) -> None:
        self.number = number
        self.difference = difference
        self.is_strict = is_strict

    def outcomes(self) -> list[int]:
        return [0, OTHER]


Variable: TypeAlias = Choice | Draw | Test


def flattened(numbers: Any) -> list[Number]:
    if type(numbers) is not list:
        return [numbers]
    return [number for part in numbers for number in flattened(part)]


def mapped(function: Callable[[Number], Any], numbers: Any) -> Any:
    """A number, or nested lists of them, with a function applied to each."""
    if type(numbers) is not list:
        return function(numbers)
    return [mapped(function, part) for part in numbers]
