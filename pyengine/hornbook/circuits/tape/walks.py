"""Giving values to a tape's nodes one by one: other nodes, or arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .nodes import Node, Number, Tape
from .operations import Array


class Circular(Exception):
    """A node's value was needed to find that value."""


class Walk:
    """Remembers each node's value. A subclass says how it comes from the values of others."""

    def __init__(self) -> None:
        self.known: dict[Node, Any] = {}

    def needs(self, node: Node) -> tuple[Number, ...]:
        return node.parts

    def make(self, node: Node, values: list[Any]) -> Any:
        raise NotImplementedError

    def __call__(self, number: Number) -> Any:
        if type(number) is not Node:
            return number
        known = self.known
        pending, opened = [number], set()
        while pending:
            node = pending[-1]
            if node in known:
                pending.pop()
                continue
            parts = self.needs(node)
            missing = [part for part in parts if type(part) is Node and part not in known]
            if not missing:
                values = [known[part] if type(part) is Node else part for part in parts]
                known[node] = self.make(node, values)
            elif node in opened:
                raise Circular
            else:
                opened.add(node)
                pending += missing
        return known[number]


class Rewriting(Walk):
    """Copies nodes to a tape. `replacements` holds numbers of the old tape, copied in turn."""

    def __init__(self, tape: Tape, replacements: dict[Node, Number]) -> None:
        super().__init__()
        self.tape = tape
        self.replacements = replacements

    def needs(self, node: Node) -> tuple[Number, ...]:
        return (self.replacements[node],) if node in self.replacements else node.parts

    def make(self, node: Node, values: list[Number]) -> Number:
        if node in self.replacements:
            return values[0]
        if node.operation:
            return self.tape.apply(node.operation, *values)
        if not node.parts:
            return node
        return self.tape.combine([(node.constant, 1.0), *zip(values, node.factors, strict=True)])


class Values(Walk):
    """Arrays for nodes. `of_input` supplies an input that is not known yet."""

    def __init__(
        self, known: dict[Node, Array], of_input: Callable[[Node], Array] | None = None
    ) -> None:
        super().__init__()
        self.known = known
        self.of_input = of_input

    def make(self, node: Node, values: list[Array]) -> Array:
        if not node.parts:
            assert self.of_input is not None
            return self.of_input(node)
        with np.errstate(all="ignore"):
            if node.operation:
                return node.operation.array(*values)
            total = node.constant
            for value, factor in zip(values, node.factors, strict=True):
                total = total + (value if factor == 1.0 else factor * value)
            return total
