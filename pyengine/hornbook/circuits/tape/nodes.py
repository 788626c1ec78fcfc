"""Symbolic numbers. Equal nodes are one object, and a sum of multiples is a single node."""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Iterable
from operator import attrgetter
from typing import Any, TypeAlias

import numpy as np

from ...model.distributions.functions import Functions
from . import operations as op
from .operations import Operation

Number: TypeAlias = Any  # a Python number or a Node
Terms: TypeAlias = dict["Node", float]

# A longer sum stays one term of the next, or a running total would take quadratic time.
_LONGEST_OPENED = 32
by_age = attrgetter("age")


class Node:
    """An input, an operation on its parts, or `constant` plus `factors` times `parts`."""

    __slots__ = ("age", "constant", "factors", "operation", "parts", "positive", "tape")

    def __init__(self, tape: Tape, operation: Operation | None, parts: tuple[Number, ...]) -> None:
        self.tape = tape
        self.age = tape.size
        tape.size += 1
        self.operation = operation
        self.parts = parts
        self.factors: tuple[float, ...] = ()
        self.constant = 0.0
        self.positive = False  # for certain

    def __add__(self, other: Number) -> Number:
        return self.tape.combine(((self, 1.0), (other, 1.0)))

    __radd__ = __add__

    def __sub__(self, other: Number) -> Number:
        return self.tape.combine(((self, 1.0), (other, -1.0)))

    def __rsub__(self, other: Number) -> Number:
        return self.tape.combine(((other, 1.0), (self, -1.0)))

    def __neg__(self) -> Number:
        return self.tape.combine(((self, -1.0),))

    def __mul__(self, other: Number) -> Number:
        return self.tape.times(self, other)

    __rmul__ = __mul__

    def __truediv__(self, other: Number) -> Number:
        return self.tape.times(self, self.tape.reciprocal(other))

    def __rtruediv__(self, other: Number) -> Number:
        return self.tape.times(self.tape.reciprocal(self), other)

    def __abs__(self) -> Number:
        return self.tape.abs(self)


def add_terms(terms: Terms, node: Node, factor: float) -> float:
    """Add a multiple of a node to the terms of a sum, and give what it adds to the constant."""
    if not 0 < len(node.factors) <= _LONGEST_OPENED:
        terms[node] = terms.get(node, 0.0) + factor
        return 0.0
    for part, own in zip(node.parts, node.factors, strict=True):
        terms[part] = terms.get(part, 0.0) + factor * own
    return factor * node.constant


def _unscaled(node: Node) -> tuple[float, Node]:
    if len(node.factors) == 1 and not node.constant:
        return node.factors[0], node.parts[0]
    return 1.0, node


def _of_one(node: Node, operation: Operation) -> bool:
    """Whether a node is a constant plus a multiple of one such operation."""
    return len(node.factors) == 1 and node.parts[0].operation is operation


class Tape(Functions):
    """Makes nodes. Its rewritings keep the logarithms of tiny probabilities accurate."""

    def __init__(self) -> None:
        self.size = 0
        self._known: dict[Hashable, Node] = {}

    def forget(self) -> None:
        """Let go of the nodes that nothing else holds. Later ones may then repeat earlier ones."""
        self._known = {}

    def input(self) -> Node:
        return Node(self, None, ())

    def sum_of(self, constant: float, terms: Terms) -> Number:
        if 0.0 in terms.values():
            terms = {node: factor for node, factor in terms.items() if factor}
        if len(terms) > 1:
            parts = tuple(sorted(terms, key=by_age))
            factors = tuple([terms[part] for part in parts])
        elif terms:
            parts, factors = tuple(terms), tuple(terms.values())
            if factors[0] == 1.0 and not constant:
                return parts[0]
        else:
            return constant
        node = self._known.get(key := (constant, parts, factors))
        if node is None:
            node = self._known[key] = Node(self, None, parts)
            node.factors, node.constant = factors, constant
            if constant >= 0 and parts[0].positive:
                node.positive = min(factors) > 0 and all(part.positive for part in parts)
        return node

    def combine(self, multiples: Iterable[tuple[Number, float]]) -> Number:
        terms: Terms = {}
        constant = 0.0
        for number, factor in multiples:
            is_node = type(number) is Node
            constant += add_terms(terms, number, factor) if is_node else factor * number
        return self.sum_of(constant, terms)

    def total(self, numbers: list[Number]) -> Number:
        return self.combine([(number, 1.0) for number in numbers])

    def _record(self, operation: Operation, *parts: Number, positive: bool = False) -> Number:
        node = self._known.get(key := (operation.name, *parts))
        if node is None:
            if type(parts[0]) is not Node and type(parts[-1]) is not Node:
                with np.errstate(all="ignore"):
                    return float(operation.array(*map(np.float64, parts)))
            node = self._known[key] = Node(self, operation, parts)
            node.positive = positive
        return node

    def apply(self, operation: Operation, *parts: Number) -> Number:
        rewritten = Tape.log if operation is op.LOG else _REWRITTEN.get(operation.name)
        return rewritten(self, *parts) if rewritten else self._record(operation, *parts)

    def times(self, x: Number, y: Number) -> Number:
        if type(y) is not Node:
            return self.combine(((x, float(y)),))
        if type(x) is not Node:
            return self.combine(((y, float(x)),))
        (a, x), (b, y) = _unscaled(x), _unscaled(y)
        if x.age > y.age:
            x, y = y, x
        if x is y:
            product = self._square(x)
        elif y.operation is op.SIGMOID and x.operation is op.EXP and x.parts[0] is -y.parts[0]:
            product = self.sigmoid(x.parts[0])
        else:
            product = self._record(op.TIMES, x, y, positive=x.positive and y.positive)
        return product if a * b == 1.0 else self.combine(((product, a * b),))

    def _square(self, x: Node) -> Number:
        if x.operation is op.SQRT and x.positive:
            return x.parts[0]
        return self._record(op.SQUARE, x, positive=x.positive)

    def reciprocal(self, x: Number) -> Number:
        if type(x) is not Node:
            return 1 / x if x else math.inf
        if x.operation is op.EXP:
            return self.exp(-x.parts[0])
        if _of_one(x, op.EXP) and x.constant > 0 and x.factors[0] > 0:
            power = x.parts[0].parts[0] + math.log(x.factors[0] / x.constant)
            return self.times(self.sigmoid(-power), 1 / x.constant)
        scale, x = _unscaled(x)
        return self.times(self._record(op.OVER, 1.0, x, positive=x.positive), 1 / scale)

    def over(self, x: Number, y: Number) -> Number:
        return self.times(x, self.reciprocal(y))

    def power(self, x: Number, y: Number) -> Number:
        if type(x) is not Node and x > 0:
            return self.exp(self.times(y, math.log(x)))
        if type(y) is not Node and y in (0, 1, 2):
            return self.times(x, x) if y == 2 else x if y else 1.0
        return self._record(op.POWER, x, y, positive=type(x) is Node and x.positive)

    def log(self, x: Number) -> Number:
        if type(x) is not Node:
            return math.log(x) if x > 0 else -math.inf if x == 0 else math.nan
        known = self._known.get(key := ("logarithm", x))
        if known is None:
            known = self._known[key] = self._log(x)
        return known

    def _log(self, x: Node) -> Number:
        operation, first = x.operation, x.parts[0] if x.parts else None
        if operation is op.EXP:
            return first
        if operation is op.SIGMOID:
            return -self.softplus(-x.parts[0])
        if operation is op.SQRT:
            return 0.5 * self.log(first)
        if operation is op.OVER and x.positive:
            return -self.log(x.parts[1])
        if operation is op.TIMES and x.positive:
            return self.log(first) + self.log(x.parts[1])
        if len(x.factors) == 1:
            factor, part = x.factors[0], x.parts[0]
            if factor > 0 and not x.constant:
                return math.log(factor) + self.log(part)
            if part.operation is op.SIGMOID and x.constant == -factor > 0:
                return math.log(x.constant) - self.softplus(part.parts[0])
            if part.operation is op.EXP and x.constant == factor > 0:
                return math.log(factor) + self.softplus(part.parts[0])
        return self._record(op.LOG, x)

    def log1p(self, x: Number) -> Number:
        if type(x) is not Node:
            return math.log1p(x) if x > -1 else self.log(1 + x)
        if x.operation is op.EXP or _of_one(x, op.SIGMOID) or x.constant == -1:
            return self.log(1 + x)
        return self._record(op.LOG1P, x)

    def exp(self, x: Number) -> Number:
        return self._record(op.EXP, x, positive=True)

    def sqrt(self, x: Number) -> Number:
        if type(x) is Node and x.operation is op.SQUARE and x.positive:
            return x.parts[0]
        return self._record(op.SQRT, x, positive=type(x) is Node and x.positive)

    def abs(self, x: Number) -> Number:
        return x if type(x) is Node and x.positive else self._record(op.ABS, x)

    def sigmoid(self, x: Number) -> Number:
        return self._record(op.SIGMOID, x, positive=True)

    def softplus(self, x: Number) -> Number:
        return self._record(op.SOFTPLUS, x, positive=True)

    def log_gamma(self, x: Number) -> Number:
        return math.lgamma(x) if type(x) is not Node and x > 0 else self._record(op.LOG_GAMMA, x)

    def expm1(self, x: Number) -> Number:
        return self._record(op.EXPM1, x)

    def atan2(self, y: Number, x: Number) -> Number:
        return self._record(op.ATAN2, y, x)

    def log_normal_cdf(self, z: Number) -> Number:
        return self._record(op.LOG_NORMAL_CDF, z)

    def log_add(self, x: Number, y: Number) -> Number:
        return self._record(op.LOG_ADD, x, y)

    def times_log(self, factor: Number, x: Number) -> Number:
        return self.times(factor, self.log(x)) if factor else 0.0

    def times_log1p(self, factor: Number, x: Number) -> Number:
        return self.times(factor, self.log1p(x)) if factor else 0.0


_REWRITTEN: dict[str, Any] = {
    op.TIMES.name: Tape.times,
    op.OVER.name: Tape.over,
    op.POWER.name: Tape.power,
    "^": Tape.power,
    op.SQUARE.name: lambda tape, x: tape.times(x, x),
    op.LOG1P.name: Tape.log1p,
    op.EXP.name: Tape.exp,
    op.SQRT.name: Tape.sqrt,
    op.ABS.name: Tape.abs,
    op.SIGMOID.name: Tape.sigmoid,
    op.SOFTPLUS.name: Tape.softplus,
}


def reached(numbers: Iterable[Number], stops: Collection[Node] = ()) -> list[Node]:
    """The nodes that these numbers are made of, oldest first, without `stops` or their parts."""
    found = {number for number in numbers if type(number) is Node and number not in stops}
    nodes = list(found)
    for node in nodes:
        for part in node.parts:
            if type(part) is Node and part not in found and part not in stops:
                found.add(part)
                nodes.append(part)
    nodes.sort(key=by_age)
    return nodes
