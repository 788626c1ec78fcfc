"""Only answers that are identical are merged."""

from ..keys import Flat
from ..layers import Layers
from ..nature import DUPLICATES, ORDER, SET
from ..sets import Sets, Worlds


class Identical(Layers):
    def file(self, flat: Flat, variables: int, worlds: Worlds) -> None:
        if self.observed == SET:
            places = [(self.earliest.get(flat), worlds)]
        else:
            places = self.places(flat, worlds, joins_twin=self.observed == ORDER)
        for layer, part in places:
            self.put(layer, flat, flat, variables, part)
        self.worlds = self.sets.either(self.worlds, worlds)


class _Listed(Layers):
    def file(self, flat: Flat, variables: int, worlds: Worlds) -> None:
        self.put(None, None, flat, variables, worlds)


def bag(sets: Sets, unites: bool) -> Layers:
    """With `unites`, each answer is listed once, where it first came in any world."""
    return Identical(sets, SET) if unites else _Listed(sets, DUPLICATES)
