"""Strongly connected components, found without recursion."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def components(
    roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]
) -> Iterator[list[Node]]:
    """The components that the roots reach, each after all that it reaches (Tarjan's method).

    A component lists its nodes in the order that the search met them.
    """
    finished = 1 << 62
    lowest: dict[Node, int] = {}
    open_nodes: list[Node] = []
    for root in roots:
        if root in lowest:
            continue
        lowest[root] = 0
        open_nodes.append(root)
        path = [(root, 0, iter(successors(root)))]
        while path:
            node, number, remaining = path[-1]
            for successor in remaining:
                low = lowest.get(successor)
                if low is None:
                    lowest[successor] = len(open_nodes)
                    path.append((successor, len(open_nodes), iter(successors(successor))))
                    open_nodes.append(successor)
                    break
                if low < lowest[node]:
                    lowest[node] = low
            else:
                path.pop()
                if lowest[node] == number:
                    component = open_nodes[number:]
                    del open_nodes[number:]
                    for member in component:
                        lowest[member] = finished
                    yield component
                elif lowest[node] < lowest[path[-1][0]]:
                    lowest[path[-1][0]] = lowest[node]
