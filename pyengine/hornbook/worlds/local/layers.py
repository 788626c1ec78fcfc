"""Answers of one shape become one answer, whose differing atomic parts vary by world."""

from ...terms.term import Term
from ..keys import Flat, term_of
from ..layers import Layer, Layers
from ..nature import DUPLICATES
from ..sets import Outcomes, Sets, Worlds
from ..terms import shape_of

_MOST_LAYERS = 64
_MANY = 8  # answers


class ByShape(Layers):
    def __init__(self, sets: Sets, observed: int) -> None:
        super().__init__(sets, observed)
        self._seen: dict[Flat, Worlds] = {}

    def file(self, flat: Flat, variables: int, worlds: Worlds) -> None:
        if self.observed != DUPLICATES:
            seen = self._seen.get(flat, 0)
            self._seen[flat] = seen | worlds
            if not (worlds := worlds ^ (worlds & seen)):
                return
        shape = shape_of(flat)
        for layer, part in self.places(shape, worlds):
            self.put(layer, shape, flat, variables, part)
        self.worlds |= worlds

    def united(self, layer: Layer) -> Flat:
        if len(layer.answers) == 1:
            return layer.answers[0][0]
        flat = list(layer.answers[0][0])
        for position, kind in enumerate(layer.shape):  # type: ignore[arg-type,var-annotated]
            if isinstance(kind, type):
                parts = [(answer[position], worlds) for answer, worlds in layer.answers]
                values = [(x[0] if type(x) is tuple else x, worlds) for x, worlds in parts]
                flat[position] = self.sets.gather(values)
        return tuple(flat)

    @property
    def is_crowded(self) -> bool:
        return len(self.layers) > _MOST_LAYERS


class _Bagged(ByShape):
    """Answers are put in layers only if their lists are needed."""

    def __init__(self, sets: Sets, observed: int) -> None:
        super().__init__(sets, observed)
        self._found: list[tuple[Flat, int, Worlds]] = []

    def file(self, flat: Flat, variables: int, worlds: Worlds) -> None:
        self._found.append((flat, variables, worlds))

    def summarised(self, summary: Term) -> Outcomes | None:
        if len(self._found) < _MANY:
            return None
        return self.sets.summarised(summary, [(term_of(flat), of) for flat, _, of in self._found])

    def merged(self) -> Outcomes:
        for found in self._found:
            super().file(*found)
        self._found = []
        return super().merged()


def bag(sets: Sets, unites: bool) -> Layers:
    return _Bagged(sets, DUPLICATES)
