"""A goal's answers, gathered so that those alike can go on as one branch."""

from abc import ABC, abstractmethod
from collections.abc import Hashable

from ..terms.errors import PrologError
from ..terms.term import Term, Var
from .keys import Flat, term_of
from .sets import Outcomes, Sets, Worlds

_FEW = 3  # answers, whose lists cost less than running totals


class Layer:
    """Answers of one shape, in disjoint sets."""

    __slots__ = ("answers", "error", "shape", "variables", "worlds")

    def __init__(self, shape: Hashable, variables: int, error: PrologError | None = None) -> None:
        self.shape = shape
        self.variables = variables
        self.error = error
        self.worlds: Worlds = 0
        self.answers: list[tuple[Flat, Worlds]] = []


class Layers(ABC):
    """Copies of answers, each put in the earliest layer that keeps every world's order."""

    def __init__(self, sets: Sets, observed: int) -> None:
        self.sets = sets
        self.observed = observed
        self.layers: list[Layer] = []
        self.worlds: Worlds = 0
        self.earliest: dict[Hashable, Layer] = {}

    @abstractmethod
    def file(self, flat: Flat, variables: int, worlds: Worlds) -> None:
        """Put an answer, given as its key, in the layers that should have it."""

    def united(self, layer: Layer) -> Flat:
        """One answer that stands for all those of a layer."""
        return layer.answers[0][0]

    @property
    def is_crowded(self) -> bool:
        """Whether the goal had better be searched lazily, as Prolog would search it."""
        return False

    def add(self, answer: Term, worlds: Worlds) -> dict[Var, int]:
        """Returns the answer's variables."""
        variables: dict[Var, int] = {}
        self.file(self.sets.key_of(answer, variables), len(variables), worlds)
        return variables

    def put(
        self, layer: Layer | None, shape: Hashable, flat: Flat, variables: int, worlds: Worlds
    ) -> None:
        """Add to a layer, or with None to a new one."""
        if layer is None:
            layer = Layer(shape, variables)
            self.layers.append(layer)
            self.earliest.setdefault(shape, layer)
        layer.answers.append((flat, worlds))
        layer.worlds = self.sets.either(layer.worlds, worlds)

    def places(
        self, shape: Hashable, worlds: Worlds, joins_twin: bool = False
    ) -> list[tuple[Layer | None, Worlds]]:
        """Parts of a set, each with the layer that takes it; None stands for a new one."""
        sets = self.sets
        earliest = self.earliest.get(shape)
        if earliest is None or not sets.both(worlds, self.worlds):
            return [(earliest, worlds)]
        places: dict[Layer | None, Worlds] = {}
        best = None
        for layer in reversed(self.layers):
            fits = layer.shape == shape
            if not (fits and joins_twin) and sets.is_possible(
                behind := sets.both(worlds, layer.worlds)
            ):
                places[best] = sets.either(places.get(best, 0), behind)
                if not sets.is_possible(worlds := sets.without(worlds, behind)):
                    return list(places.items())
            best = layer if fits else best
            if layer is earliest:
                break
        places[best] = sets.either(places.get(best, 0), worlds)
        return list(places.items())

    def add_error(self, error: PrologError, worlds: Worlds) -> None:
        self.layers.append(Layer(None, 0, error))
        self.layers[-1].worlds = worlds
        self.worlds = self.sets.either(self.worlds, worlds)

    def merged(self) -> Outcomes:
        """Each layer's term, or its error, and its worlds."""
        return [(layer.error or self._term(layer), layer.worlds) for layer in self.layers]

    def summarised(self, summary: Term) -> Outcomes | None:
        """See `Sets.summarised`."""
        return self.sets.summarised(summary, self.merged()) if len(self.layers) > _FEW else None

    def _term(self, layer: Layer) -> Term:
        return term_of(self.united(layer))
