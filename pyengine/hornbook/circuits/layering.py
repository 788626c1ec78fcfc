"""A graph of sums of products as layers: all nodes of one height are computed together."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from .circuit import Circuit, padded
from .layers import Sums

Products = Sequence[Sequence[int]]


def lay_out(
    circuit: Circuit, nodes: Mapping[int, Products], maximised: Collection[int] = ()
) -> dict[int, int]:
    """Add the nodes to a circuit, and give each one's cell.

    A factor is a cell, or `~n` for the node n, which must come earlier.
    """
    heights: dict[int, int] = {}
    levels: dict[tuple[int, bool], list[int]] = {}
    for node, products in nodes.items():
        below = [heights[~factor] for product in products for factor in product if factor < 0]
        heights[node] = height = 1 + max(below, default=0)
        levels.setdefault((height, node in maximised), []).append(node)
    cells: dict[int, int] = {}
    for (_, maximises), level in sorted(levels.items()):
        rows = [
            [factor if factor >= 0 else cells[~factor] for factor in product]
            for node in level
            for product in nodes[node]
        ]
        owners = np.arange(len(level)).repeat([len(nodes[node]) for node in level])
        cells.update(zip(level, range(circuit.size, circuit.size + len(level)), strict=True))
        circuit.add(Sums(circuit.size, len(level), owners, padded(rows), maximises))
    return cells
