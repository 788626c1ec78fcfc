"""Putting nodes into groups, each of which one NumPy call can compute.

Nodes that are made alike from alike parts, as the rows of a table are, form a group of their own.
Any other node waits until it is needed, and joins those that do the same thing at that level.
"""

from collections import Counter
from collections.abc import Hashable

from .nodes import Node, reached

_MANY = 48  # nodes alike, to be worth a call of their own
_SEVERAL = 8  # nodes alike, to be computed together and early


def groups_for(result: Node) -> list[list[Node]]:
    """The nodes of a result other than its inputs, each group after those that it reads."""
    nodes = reached([result])
    shapes, levels = _shapes(nodes)
    sizes = Counter(shapes.values())
    latest: dict[Node, int] = {}
    for node in reversed(nodes):
        if sizes[shapes[node]] < _SEVERAL:
            levels[node] = latest.get(node, levels[node])
        level = levels[node] - 1
        for part in node.parts:
            if type(part) is Node and latest.get(part, level) >= level:
                latest[part] = level
    groups: dict[tuple[int, Hashable], list[Node]] = {}
    for node in nodes:
        if node.parts:
            kind = shapes[node] if sizes[shapes[node]] >= _MANY else _action(node)
            groups.setdefault((levels[node], kind), []).append(node)
    return [groups[key] for key in sorted(groups, key=lambda key: key[0])]


def _action(node: Node) -> Hashable:
    if node.operation:
        return node.operation.name, *[type(part) is Node for part in node.parts]
    return (max(len(node.parts), 16).bit_length(),)  # sums of like length share their padding


def _shapes(nodes: list[Node]) -> tuple[dict[Node, int], dict[Node, int]]:
    """For each node a number that alike nodes share, and the earliest level at which it can run."""
    uses = Counter([part for node in nodes for part in node.parts if type(part) is Node])
    very_many = max(_MANY, len(nodes) // 60)
    names: dict[Hashable, int] = {}
    shapes: dict[Node, int] = {}
    levels: dict[Node, int] = {}
    for node in nodes:
        parts = [part for part in node.parts if type(part) is Node]
        level = levels[node] = 1 + max([levels[part] for part in parts], default=-1)
        if node.operation:
            # A part that many nodes share is read without copying if they all have it.
            sources: Hashable = tuple([p if uses[p] >= very_many else shapes[p] for p in parts])
        else:
            sources = frozenset([shapes[part] for part in parts if uses[part] < _MANY])
        shapes[node] = names.setdefault((level, _action(node), sources), len(names))
    return shapes, levels
