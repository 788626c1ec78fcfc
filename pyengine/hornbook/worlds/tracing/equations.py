"""Solving an observed expression for one of the drawn numbers in it."""

from collections.abc import Callable
from typing import NamedTuple

from ...circuits.tape import operations as op
from ...circuits.tape.nodes import Node, Number, Tape, reached
from .variables import Untraceable

_MOST_TRIED = 4


class Solution(NamedTuple):
    unknown: Node
    value: Number
    log_slope: Number  # of the expression by the unknown
    positives: list[Number]  # there is a solution only if these are above 0


def solve(
    tape: Tape, node: Node, wanted: Number, ranked: Callable[[list[Node]], list[Node]]
) -> Solution:
    """Solve for an input that occurs once. `ranked` gives those that may serve, best first."""
    if type(wanted) is Node:
        node, wanted = node - wanted, 0.0
    nodes = reached([node])
    parents: dict[Node, list[Node]] = {}
    for parent in nodes:
        for part in parent.parts:
            if type(part) is Node:
                parents.setdefault(part, []).append(parent)
    for unknown in ranked([n for n in nodes if not n.parts])[:_MOST_TRIED]:
        path = [unknown]
        while path[-1] is not node and len(parents[path[-1]]) == 1:
            path += parents[path[-1]]
        if path[-1] is node and (solution := _along(tape, path, wanted)):
            return solution
    raise Untraceable("an observed expression cannot be solved for a drawn number in it")


def _along(tape: Tape, path: list[Node], value: Number) -> Solution | None:
    """Undo the operations between an input and the expression, outermost first."""
    log_slope: Number = 0.0
    positives: list[Number] = []
    for node, part in zip(path[:0:-1], path[-2::-1], strict=True):
        operation = node.operation
        if operation is None:
            pairs = list(zip(node.parts, node.factors, strict=True))
            slope = next(factor for other, factor in pairs if other is part)
            rest = [(other, -factor / slope) for other, factor in pairs if other is not part]
            value = tape.combine([(value, 1 / slope), (node.constant, -1 / slope), *rest])
            log_slope = log_slope + tape.log(abs(slope))
        elif operation is op.TIMES:
            factor = node.parts[node.parts[0] is part]
            value, log_slope = tape.over(value, factor), log_slope + tape.log(abs(factor))
        elif operation is op.OVER:
            value, log_slope = tape.reciprocal(value), log_slope + 2 * tape.log(abs(value))
        elif operation is op.EXP:
            positives.append(value)
            value = tape.log(value)
            log_slope = log_slope + value
        elif operation is op.LOG:
            value, log_slope = tape.exp(value), log_slope - value
        elif operation is op.SQRT:
            positives.append(value)
            value, log_slope = value * value, log_slope - tape.log(2 * value)
        elif operation is op.SIGMOID:
            positives += (value, 1 - value)
            logs = tape.log(value), tape.log(1 - value)
            value, log_slope = logs[0] - logs[1], log_slope + logs[0] + logs[1]
        else:
            return None
    return Solution(path[0], value, log_slope, positives)
