"""A batch of particles."""

from __future__ import annotations

import numpy as np

from ..batch import Batch
from ..machine import WorldsMachine
from ..masks.choices import Choices
from ..masks.space import Array, Space
from ..steering.traces import Weights
from .calls import SeriesMasks
from .history import History


class Series(Batch):
    def __init__(self, machine: WorldsMachine, size: int, generator: np.random.Generator) -> None:
        space = Space(size)
        self._history = History(space)
        super().__init__(
            machine, size, generator, sets=SeriesMasks(machine, space, generator, self._history)
        )

    def resample(self, parents: Array) -> None:
        """Put a copy of world `parents[i]` in place of each world `i`, live and of weight 1."""
        self._history.descend(self._observed, parents)
        self._observed, self._live = Choices(self._space), self._space.everything
        self.weights = Weights(self._space.size)

    def _begin(self, is_query: bool) -> None:
        super()._begin(is_query)
        self._history.forget_query()
        self._history.is_query = is_query
        self._sets.sources.append(self._history)
