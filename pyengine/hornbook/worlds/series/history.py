"""What the ancestors of a batch's worlds drew and proved.

Resampling copies nothing. Each generation stays as it was, and is read through the line of descent
when something in it is asked for.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from ...terms.term import Term
from ...terms.walk import from_variant_key, variant_key
from ..arrays import picked
from ..masks.choices import Choices
from ..masks.column import Column
from ..masks.space import Array, Space
from ..masks.variables import Found
from ..naming import Name
from ..sets import LARGEST_VARYING, Outcomes, Worlds

_LINES_REMEMBERED = 64


class _Ranges:
    """For names of one shape: the span of each integer in them, generation by generation."""

    def __init__(self, width: int) -> None:
        self.count = 0
        self.generations = np.zeros(16, np.intp)
        self.lows, self.highs = np.zeros((2, 16, width), np.int64)
        self._top = [-LARGEST_VARYING] * width

    def add(self, generation: int, lows: list[int], highs: list[int]) -> None:
        last = self.count - 1
        self._top = list(map(max, self._top, highs))
        if self.count and self.generations[last] == generation:
            self.lows[last] = np.minimum(self.lows[last], lows)
            self.highs[last] = np.maximum(self.highs[last], highs)
            return
        if self.count == len(self.generations):
            self.generations, self.lows, self.highs = (
                np.concatenate([x, x]) for x in (self.generations, self.lows, self.highs)
            )
        self.count += 1
        self.generations[last + 1] = generation
        self.lows[last + 1], self.highs[last + 1] = lows, highs

    def overlapping(self, lows: list[int], highs: list[int]) -> list[int]:
        if any(map(int.__gt__, lows, self._top)):  # as a new time is
            return []
        count = self.count
        overlaps = ((self.lows[:count] <= highs) & (self.highs[:count] >= lows)).all(1)
        return self.generations[:count][overlaps].tolist()  # type: ignore[no-any-return]


class _Proved(NamedTuple):
    generation: int
    worlds: Worlds  # in which the call was solved
    answers: list[tuple[tuple[Any, ...], Worlds]]  # flat


class History:
    """All generations share one space, and the newest is the batch in hand."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._choices: list[Choices] = []
        self._parents: list[Array] = []  # of the generation after each
        self._ranges: dict[Hashable, _Ranges] = {}
        self._proved: dict[Hashable, list[_Proved]] = {}
        self._by_query: list[Hashable] = []
        self._lines: dict[int, tuple[int, Array]] = {}
        self._copies: dict[int, Choices] = {}
        self.is_query = False  # what a query draws is forgotten, and so is what it proves

    def descend(self, choices: Choices, parents: Array) -> None:
        """Begin a generation whose world `i` is a copy of world `parents[i]`."""
        self.forget_query()
        self._choices.append(choices)
        self._parents.append(parents)
        self._copies.clear()

    def _ancestors(self, generation: int) -> Array:
        """Of the present worlds."""
        now = len(self._parents)
        known, line = self._lines.pop(generation, (generation + 1, self._parents[generation]))
        for parents in self._parents[known:]:
            line = picked(line, parents)
        self._lines[generation] = now, line
        if len(self._lines) > _LINES_REMEMBERED:
            del self._lines[next(iter(self._lines))]
        return line

    def find(self, name: Name, worlds: Worlds) -> tuple[Found, Worlds]:
        """As `Choices.find`. The worlds left without a value are taken to draw one now."""
        shape, lows, highs = self._span(name, worlds)
        if (ranges := self._ranges.get(shape)) is None:
            ranges = self._ranges[shape] = _Ranges(len(lows))
        now, found = len(self._choices), []
        for generation in ranges.overlapping(lows, highs):
            if worlds and generation < now:
                pieces, worlds = self._copy(generation).find(name, worlds)
                found += pieces
        if worlds and not self.is_query:
            ranges.add(now, lows, highs)
        return found, worlds

    def _span(self, name: Name, worlds: Worlds) -> tuple[Hashable, list[int], list[int]]:
        shape: list[Hashable] = [name[0], len(name)]
        lows, highs = [], []
        for position, part in enumerate(name):
            if type(part) is Column and part.kind is int:
                values = part.at(self.space.members(worlds))
                low, high = int(values.min()), int(values.max())
            elif type(part) is int and position and abs(part) <= LARGEST_VARYING:
                low = high = part
            else:
                continue
            shape.append(position)
            lows.append(low)
            highs.append(high)
        return tuple(shape), lows, highs

    def _copy(self, generation: int) -> Choices:
        if generation not in self._copies:
            line = self._ancestors(generation)
            self._copies[generation] = self._choices[generation].select(self.space, line)
        return self._copies[generation]

    def remember(self, call: Hashable, worlds: Worlds, answers: Outcomes) -> None:
        flat = [(variant_key(term), part) for term, part in answers]
        self._proved.setdefault(call, []).append(_Proved(len(self._choices), worlds, flat))
        if self.is_query:
            self._by_query.append(call)

    def has_met(self, call: Hashable) -> bool:
        return bool(self._proved.get(call))

    def forget_query(self) -> None:
        while self._by_query:
            self._proved[self._by_query.pop()].pop()

    def recall(self, call: Hashable, worlds: Worlds) -> tuple[Outcomes, Worlds]:
        """The answers that some of these worlds have for a call, and the worlds that have none."""
        answers: Outcomes = []
        for proved in reversed(self._proved.get(call, ())):
            if known := worlds & self._inherited(proved.generation, proved.worlds):
                worlds ^= known
                for flat, of in proved.answers:
                    if part := known & self._inherited(proved.generation, of):
                        answers.append((self._term(proved.generation, flat, of, part), part))
        return answers, worlds

    def _inherited(self, generation: int, worlds: Worlds) -> Worlds:
        space = self.space
        if generation == len(self._choices) or worlds == space.everything:
            return worlds
        return space.of_mask(picked(space.mask(worlds), self._ancestors(generation)))

    def _term(self, generation: int, flat: tuple[Any, ...], old: Worlds, new: Worlds) -> Term:
        space, parts = self.space, list(flat)
        if generation < len(self._choices):
            for position, part in enumerate(flat):
                if type(part) is Column:
                    before, now = space.members(old), space.members(new)
                    values = np.empty(space.size, part.at(before).dtype)
                    values[before.rows] = part.at(before)
                    rows = self._ancestors(generation).take(now.rows)
                    parts[position] = Column(space, part.kind, now, picked(values, rows))
        return from_variant_key(parts)
