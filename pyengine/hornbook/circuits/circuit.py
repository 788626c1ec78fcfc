"""A circuit: straight-line NumPy from the probabilities of choices to those of formulas."""

from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal
from math import exp

import numpy as np

from .layers import FIRST_INPUT, ONE, ZERO, Arithmetic, Cells, Floats, Layer

# No input exceeds 1, so what underflows on the way to a result this large cannot be seen in it.
_SAFE = 1e-40
_SMALLEST_LOG = -690.0


class Circuit:
    """Cells 0 and 1 hold those numbers, the inputs come next, and then what the layers fill.
    A cell that none of these fills holds 1, and serves to read a flow."""

    def __init__(self, inputs: int, spare: int = 0) -> None:
        self.inputs = inputs
        self.spare = spare  # how many of the last inputs are no probabilities of the model's
        self.size = FIRST_INPUT + inputs
        self.layers: list[Layer] = []
        self.roots: list[int] = []

    def add(self, layer: Layer) -> None:
        self.layers.append(layer)
        self.size = layer.stop

    def reserve(self, count: int) -> int:
        """The first of so many new cells."""
        self.size += count
        return self.size - count

    def layer_of(self, cell: int) -> Layer | None:
        position = bisect_right(self.layers, cell, key=lambda layer: layer.start)
        layer = self.layers[position - 1] if position else None
        return layer if layer and cell < layer.stop else None

    def run(self, weights: Floats, arithmetic: Arithmetic | None = None) -> "Run":
        """`weights` has a row for each input, and may have a column for each of many settings.
        Left to itself, it takes logarithms only if plain numbers prove too small."""
        if arithmetic is None:
            run = Run(self, weights, Arithmetic.PLAIN)
            if run.values[self.roots].min(initial=1) >= _SAFE:
                return run
            del run
        return Run(self, weights, arithmetic or Arithmetic.LOGS)


class Run:
    """The forward pass. `logs` has the logarithm of each root, by setting."""

    def __init__(self, circuit: Circuit, weights: Floats, arithmetic: Arithmetic) -> None:
        self.circuit, self.arithmetic = circuit, arithmetic
        weights = weights if weights.ndim == 2 else weights[:, None]
        is_plain = arithmetic is Arithmetic.PLAIN
        self.values = values = np.full((circuit.size, weights.shape[1]), float(is_plain))
        given = values[: FIRST_INPUT + circuit.inputs]
        given[ZERO], given[ONE], given[FIRST_INPUT:] = 0, 1, weights
        with np.errstate(divide="ignore", under="ignore"):
            if not is_plain:
                np.log(given, out=given)
            self._sharings = [layer.forward(values, arithmetic) for layer in circuit.layers]
            self.logs: Floats = np.log(values[circuit.roots]) if is_plain else values[circuit.roots]

    def root(self, position: int = 0, setting: int = 0) -> float | Decimal:
        """A root's value: a decimal where a float would lose it."""
        if self.arithmetic is Arithmetic.PLAIN:
            return min(1.0, float(self.values[self.circuit.roots[position], setting]))
        logarithm = float(self.logs[position, setting])
        return exp(logarithm) if logarithm > _SMALLEST_LOG else Decimal(logarithm).exp()

    def flows(self, seeds: Floats | None = None) -> Floats:
        """The backward pass: each cell's flow, summed over the roots with `seeds` as weights.
        A root of probability 0 adds nothing."""
        flows = np.zeros(self.values.shape)
        weights = np.ones(self.logs.shape) if seeds is None else seeds.reshape(len(self.logs), -1)
        roots: Cells = np.array(self.circuit.roots, np.intp)
        np.add.at(flows, roots, np.where(self.logs > -np.inf, weights, 0))
        with np.errstate(under="ignore"):
            for layer, sharing in zip(self.circuit.layers[::-1], self._sharings[::-1], strict=True):
                layer.backward(flows, sharing)
        return flows

    def counts(self, seeds: Floats | None = None) -> Floats:
        """How often each input is expected to be used, given that a root holds."""
        return self.flows(seeds)[FIRST_INPUT : FIRST_INPUT + self.circuit.inputs]


def padded(rows: Sequence[Sequence[int]]) -> list[Cells]:
    """Products of unequal lengths as the factors of a sparse layer."""
    width = max(map(len, rows), default=1) or 1
    filled = [[*row, *[ONE] * (width - len(row))] for row in rows]
    return list(np.array(filled, np.intp).reshape(-1, width).T.copy())
