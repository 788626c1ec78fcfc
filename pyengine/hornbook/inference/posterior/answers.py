"""The answers of a query in many worlds, whichever method drew the worlds."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...circuits.tape.operations import Array
from ...terms.term import Term
from ...terms.walk import from_variant_key, variant_key
from ...worlds.sets import LARGEST_VARYING
from ..estimates.samples import resample

Answers: TypeAlias = list[list[Term]]  # by world

_MOST_RESAMPLED = 4000


class Layer(NamedTuple):
    """Answers of one shape, at most one in a world. The items are those of a `variant_key`, with
    an array over the rows in place of a number that varies."""

    rows: Array
    items: list[Any]

    def term_at(self, position: int) -> Term:
        items = [_item(x[position].item()) if type(x) is np.ndarray else x for x in self.items]
        return from_variant_key(tuple(items))


def _item(number: float) -> Hashable:
    return (number,) if type(number) is float else number


def number_in(item: Any) -> Any:
    """The number or array that an item stands for, or None."""
    kind = type(item)
    if kind is tuple:
        return item[0] if len(item) == 1 else None
    return item if kind is np.ndarray or (kind is int and abs(item) <= LARGEST_VARYING) else None


def layers_of(answers: Answers) -> list[Layer]:
    groups: dict[Any, tuple[list[int], list[tuple[Any, ...]]]] = {}
    for row, terms in enumerate(answers):
        repeats: dict[Any, int] = {}
        for flat in dict.fromkeys([variant_key(term) for term in terms]):
            shape = tuple([x if (n := number_in(x)) is None else type(n) for x in flat])
            repeats[shape] = repeats.get(shape, 0) + 1
            rows, flats = groups.setdefault((shape, repeats[shape]), ([], []))
            rows.append(row)
            flats.append(flat)
    return [
        Layer(np.array(rows), [_joined(items) for items in zip(*flats, strict=True)])
        for rows, flats in groups.values()
    ]


def _joined(items: tuple[Any, ...]) -> Any:
    first = number_in(items[0])
    if first is None or len(set(items)) == 1:
        return items[0]
    return np.array([number_in(x) for x in items], float if type(first) is float else np.int64)


@dataclass
class Sample:
    """Worlds by chain and then by move, or weighted ones; and how they were drawn."""

    layers: list[Layer]
    size: int
    method: str
    why: str
    # From a row of numbers for each quantity: their effective sizes, and R-hats if there are any
    judge: Callable[[Array], tuple[Array, Array | None]]
    chains: int = 1
    weights: Array | None = None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_partial: bool = False
    is_last: bool = True  # the method cannot give more

    @cached_property
    def resampled(self) -> Array:
        """Weighted worlds as equally weighted ones, in no order."""
        assert self.weights is not None
        rng = np.random.default_rng(self.size)
        return rng.permutation(resample(self.weights, min(self.size, _MOST_RESAMPLED), rng))
