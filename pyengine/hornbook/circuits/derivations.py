"""The terms of a circuit's root, the greatest first (after Lawler, and Huang and Chiang).

A derivation picks one product at each cell that it comes to. The forward pass has the best that
each cell can give, so the cost of picking another product is known, and the search never strays.
"""

import heapq
from collections.abc import Container, Iterator
from itertools import count

import numpy as np

from .circuit import Run
from .layers import FIRST_INPUT, Arithmetic
from .linked import Linked, unlinked


def derivations(run: Run, roots: Container[int] | None = None) -> Iterator[tuple[int, list[int]]]:
    """For the first setting: a root's position, and the inputs that one of its terms multiplies.
    Where a layer was summed and not maximised, the search goes no further."""
    circuit, logs = run.circuit, run.values[:, 0]
    ticks = count()
    queue: list[tuple[float, int, int, list[int], Linked, Linked]] = [
        (-logs[cell], next(ticks), root, [cell], None, None)
        for root, cell in enumerate(circuit.roots)
        if logs[cell] > -np.inf and (roots is None or root in roots)
    ]
    heapq.heapify(queue)
    while queue:
        cost, _, root, product, waiting, used = heapq.heappop(queue)
        while True:
            for cell in product:
                if cell >= FIRST_INPUT + circuit.inputs:
                    waiting = (cell, waiting)
                elif cell >= FIRST_INPUT:
                    used = (cell - FIRST_INPUT, used)
            if waiting is None:
                break
            cell, waiting = waiting
            layer = circuit.layer_of(cell)
            product = []
            if layer and (layer.maximises or run.arithmetic is Arithmetic.BEST):
                terms = layer.terms(cell)
                values: list[float] = logs[terms].sum(1).tolist()
                best = values.index(top := max(values))
                products = terms.tolist()
                product = products[best]
                for i, value in enumerate(values):
                    if i != best and value > -np.inf:
                        entry = (cost + top - value, next(ticks), root, products[i], waiting, used)
                        heapq.heappush(queue, entry)
        yield root, unlinked(used)
