"""The numbers being fitted, as one vector: groups of outcomes whose probabilities add up to 1."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...relations.codes import Floats, Mask, Positions
from ..annotated import Chance


class Parameters:
    """Add every group before asking for anything else."""

    def __init__(self) -> None:
        self._sizes: list[int] = []
        self._chances: list[Chance] = []

    def __len__(self) -> int:
        return len(self._chances)

    def add(self, chances: Sequence[Chance]) -> slice:
        """Add a group, and say where it is in the vector."""
        self._sizes.append(len(chances))
        self._chances += chances
        return slice(len(self) - len(chances), len(self))

    def without(self, positions: Positions) -> "Parameters":
        """A copy in which these outcomes are fixed at 0."""
        other = Parameters()
        other._sizes, other._chances = self._sizes, self._chances.copy()
        for position in positions.tolist():
            other._chances[position] = Chance(0.0)
        return other

    @cached_property
    def free(self) -> Mask:
        return np.array([chance.is_tunable for chance in self._chances], bool)

    @cached_property
    def _given(self) -> Floats:
        return np.array([np.nan if c.value is None else c.value for c in self._chances], float)

    @cached_property
    def _group(self) -> Positions:
        return np.repeat(np.arange(len(self._sizes)), np.array(self._sizes, np.intp))

    def count_groups(self, marked: Mask) -> int:
        return len(np.unique(self._group[marked]))

    def totals(self, values: Floats) -> Floats:
        """For each outcome, the sum over its group."""
        return np.bincount(self._group, values, len(self._sizes)).astype(np.float64)[self._group]

    def in_proportion(self, amounts: Floats, otherwise: Floats) -> Floats:
        """Free outcomes share what the fixed ones leave. A group with no amount has `otherwise`."""
        amounts = np.where(self.free, amounts, 0)
        fixed = np.where(self.free, 0, self._given)
        room, totals = np.maximum(1 - self.totals(fixed), 0), self.totals(amounts)
        shares = room * amounts / np.where(totals > 0, totals, 1)
        return np.where(totals > 0, np.where(self.free, shares, fixed), otherwise)

    def start(self, random: np.random.Generator | None = None, *, as_given: bool = True) -> Floats:
        """The given values, with the unknown ones even, or drawn. None of them is quite 0."""
        drawn = np.ones(len(self)) if random is None else random.gamma(2, size=len(self))
        if as_given:
            unknown, known = np.isnan(self._given), np.nan_to_num(self._given)
            left = np.maximum(1 - self.totals(known), 0)
            drawn = np.where(unknown, left * drawn / (self.totals(drawn * unknown) + 1e-300), known)
        return self.in_proportion(np.maximum(drawn, 1e-3), np.nan_to_num(self._given))
