"""Unlikely evidence on a cascade or a network: splitting on its ground clauses, a bit to a world.

Besides its choices a world has *gifts*: heads that count as chosen although they were not. With
enough gifts the evidence is common. Each stage takes some away and keeps the worlds that still
meet it, and then moves them. A gift never spoils a proof, so no explanation is lost on the way.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import expm1, inf, log

import numpy as np

from ...terms.term import Term
from ...worlds.masks.coins import tossed
from ...worlds.masks.goal import GroundGoal
from ...worlds.masks.space import Space
from ...worlds.naming import Name
from ...worlds.sets import Worlds
from ..estimates.diagnostics import Groups
from ..estimates.samples import Array, effective_size, resample
from ..estimates.summaries import Summary
from ..parallel.chunks import Chunk
from ..populations.batched import BatchedWorlds
from ..populations.population import as_written
from ..question import Keep
from .chains import evenly
from .stages import Unreached

ISLANDS, _ISLAND = 16, 224  # a set then fits the 512 bytes that Python allocates quickly
_LEAST_SHARE = 0.1  # of worlds that meet the evidence when every gift is made
_SURVIVAL, _ACCEPTANCE = 0.35, 0.35  # aimed at
_FIRST_STEP, _MOST_STAGES = 0.04, 150
_FEWEST_MOVES, _MOST_MOVES, _CHOICES_RUN = 8, 40, 16_000  # after a stage, and between samples
_BITS_AT_ONCE = 1 << 22


class Cascades:
    """At a level L, a head of probability p is a gift with probability p * (exp(L) - 1)."""

    def __init__(self, goal: GroundGoal, generator: np.random.Generator) -> None:
        self.goal, self.generator = goal, generator
        self.space = Space(ISLANDS * _ISLAND)
        self.level = 0.0
        self.log_chances = np.zeros(ISLANDS)  # of the goal at this level, by island
        self.heads: dict[tuple[int, int], Worlds] = {}  # by choice and head
        self.gifts: dict[int, Worlds] = {}
        self._nodes = {
            leaf: (choice, head)
            for choice, leaves in enumerate(goal.leaves)
            for leaf, head in leaves
        }
        self._chances = {leaf: goal.choices[c].shares[h] for leaf, (c, h) in self._nodes.items()}
        self._share_moved = 0.1
        self._due: list[int] = []

    def first_level(self) -> float | None:
        """One at which the goal is common. None if there is none, as when a negation is rare."""
        self.level, every = inf, list(range(len(self.goal.choices)))
        self.heads, self.gifts = self._drawn(every)
        most = self._holding(self.heads, self.gifts).bit_count()
        if most < _LEAST_SHARE * self.space.size:
            return None
        self.level, enough = 0.0, _LEAST_SHARE / 2 * self.space.size
        while self._holding(self.heads, self._gifts(list(self._nodes))).bit_count() < enough:
            self.level += max(0.15, self.level / 6)
        return self.level

    def descend(self, level: float) -> Iterator[None]:
        """Bring new worlds from a level down to the posterior."""
        self.level, step = level, _FIRST_STEP
        self.heads, self.gifts = self._drawn(list(range(len(self.goal.choices))))
        self._select()
        for _ in range(_MOST_STAGES):
            yield from self.move()
            if not self.level:
                return
            self._exchange()
            self._lower(max(self.level - step, 0.0))
            step *= min(max(log(_SURVIVAL) / log(min(self._select(), 0.99)), 0.5), 2)
        raise Unreached

    def move(self) -> Iterator[None]:
        """Draw a few choices afresh, and go back where the goal then fails."""
        count = len(self.goal.choices)
        for _ in range(min(max(_CHOICES_RUN // count, _FEWEST_MOVES), _MOST_MOVES)):
            size = max(round(self._share_moved * count), 1)
            if len(self._due) < size:
                self._due = self.generator.permutation(count).tolist()
            heads, gifts = self._drawn(self._due[:size])
            del self._due[:size]
            change = 2 ** (2 * (self._offer(heads, gifts) - _ACCEPTANCE))
            self._share_moved = min(self._share_moved * change, 1.0)
            yield

    def _offer(self, heads: dict[tuple[int, int], Worlds], gifts: dict[int, Worlds]) -> float:
        """Make a change where the goal still holds, and return the share of such worlds."""
        accepted = self._holding(self.heads | heads, self.gifts | gifts)
        self.heads |= {k: _within(accepted, new, self.heads[k]) for k, new in heads.items()}
        self.gifts |= {k: _within(accepted, new, self.gifts[k]) for k, new in gifts.items()}
        return accepted.bit_count() / self.space.size

    def _exchange(self) -> None:
        """Where a head is chosen or given, draw afresh which of the two it is.

        A move can seldom do that to a link which the proof needs, and those decide who survives.
        """
        laws: dict[int, tuple[float, ...]] = {}
        for leaf, (choice, _) in self._nodes.items():
            p, rate = self._chances[leaf], self._rate(leaf, self.level)
            if p and len(self.goal.leaves[choice]) == 1:  # the goal asks for no other head
                shares, either = self.goal.choices[choice].shares, p + rate - p * rate
                laws[leaf] = p * (1 - rate) / either, *[s * rate / either for s in shares]
        heads, gifts = {}, {}
        for leaf, (not_given, *given) in self._tossed(laws).items():
            choice, head = self._nodes[leaf]
            present = self.heads[choice, head] | self.gifts[leaf]
            given[head] |= not_given
            for each, worlds in enumerate(given):
                heads[choice, each] = _within(present, worlds, self.heads[choice, each])
            gifts[leaf] = present ^ (present & not_given)
        self._offer(heads, gifts)

    def choices(self) -> Iterator[tuple[Name, list[Worlds]]]:
        for position, choice in enumerate(self.goal.choices):
            yield choice.name, [self.heads[position, h] for h in range(len(choice.shares) + 1)]

    def _holding(self, heads: dict[tuple[int, int], Worlds], gifts: dict[int, Worlds]) -> Worlds:
        leaves = {leaf: heads[head] for leaf, head in self._nodes.items()}
        return self.goal.holds(leaves, gifts, self.space.everything)

    def _drawn(self, choices: list[int]) -> tuple[dict[tuple[int, int], Worlds], dict[int, Worlds]]:
        cases = self._tossed({choice: self.goal.choices[choice].shares for choice in choices})
        heads = {(choice, h): worlds for choice in cases for h, worlds in enumerate(cases[choice])}
        return heads, self._gifts([leaf for c in choices for leaf, _ in self.goal.leaves[c]])

    def _gifts(self, leaves: list[int]) -> dict[int, Worlds]:
        if not self.level:
            return {}
        cases = self._tossed({leaf: (self._rate(leaf, self.level),) for leaf in leaves})
        return {leaf: found[0] for leaf, found in cases.items()}

    def _rate(self, leaf: int, level: float) -> float:
        return min(self._chances[leaf] * expm1(min(level, 700)), 1.0)

    def _tossed(self, laws: dict[int, tuple[float, ...]]) -> dict[int, list[Worlds]]:
        alike: dict[tuple[float, ...], list[int]] = {}
        for name, shares in laws.items():
            alike.setdefault(shares, []).append(name)
        cases: dict[int, list[Worlds]] = {}
        for shares, names in alike.items():
            for some in self._blocks(names):
                found = tossed(self.space, self.generator, shares, len(some))
                cases.update(zip(some, found, strict=True))
        return cases

    def _blocks(self, items: list[int]) -> Iterator[list[int]]:
        size = _BITS_AT_ONCE // self.space.size
        return (items[start : start + size] for start in range(0, len(items), size))

    def _lower(self, level: float) -> None:
        given = [leaf for leaf, worlds in self.gifts.items() if worlds and level]
        kept = self._tossed({n: (self._rate(n, level) / self._rate(n, self.level),) for n in given})
        gifts = {n: worlds and worlds & kept[n][0] for n, worlds in self.gifts.items() if level}
        self.level, self.gifts = level, gifts

    def _select(self) -> float:
        """Fill each island with its worlds that meet the goal, and return the share that did."""
        live = self.space.mask(self._holding(self.heads, self.gifts)).reshape(ISLANDS, -1)
        with np.errstate(divide="ignore"):
            self.log_chances += np.log(live.mean(1))
        if np.isfinite(self.log_chances).sum() < ISLANDS / 2:
            raise Unreached
        parents = np.concatenate(
            [
                _ISLAND * island + resample(row + 0.0 + (not row.any()), _ISLAND, self.generator)
                for island, row in enumerate(live)
            ]
        )
        self.heads = dict(
            zip(self.heads, self._copied([*self.heads.values()], parents), strict=True)
        )
        self.gifts = dict(
            zip(self.gifts, self._copied([*self.gifts.values()], parents), strict=True)
        )
        return float(live.mean())

    def _copied(self, sets: list[Worlds], parents: Array) -> list[Worlds]:
        """The sets as they are among as many new worlds, with these parents."""
        copies: list[Worlds] = []
        for some in self._blocks(sets):
            packed = b"".join(worlds.to_bytes(self.space.size // 8, "little") for worlds in some)
            rows = np.frombuffer(packed, np.uint8).reshape(len(some), -1)
            bits: Array = np.unpackbits(rows, axis=1, bitorder="little")
            copies += self.space.of_masks(bits.take(parents, axis=1))
        return copies


def _within(worlds: Worlds, inside: Worlds, outside: Worlds) -> Worlds:
    return outside ^ ((inside ^ outside) & worlds)


def cascades_of(source: BatchedWorlds, goal: Term) -> Cascades | None:
    ground = GroundGoal.of(source.machine, as_written(goal))
    return Cascades(ground, source.generator) if ground and ground.choices else None


def sample_cascades(source: BatchedWorlds, chunk: Chunk, summary: Summary) -> Iterator[None]:
    """Add a chunk's samples to the summary. Each island counts by its chance of the evidence."""
    question, generator = chunk.question, source.generator
    cascades, level = cascades_of(source, question.evidence), chunk.plan.cascade_level
    assert cascades is not None and level is not None
    yield from cascades.descend(level)
    summary.log_evidences = logs = cascades.log_chances
    log_evidence = float(np.logaddexp.reduce(logs)) - log(ISLANDS)
    size, weights = cascades.space.size, np.exp(logs - logs.max())
    width = min(size, chunk.count)
    rows = resample(np.repeat(weights, _ISLAND), width, generator)
    families = np.unique(rows // _ISLAND, return_inverse=True)[1]
    groups = Groups(families, min(effective_size(weights) * _ISLAND, width))
    summary.groups.append(groups)
    while needed := chunk.count - summary.samples:
        worlds = source.population(size)
        for name, heads in cascades.choices():
            worlds.batch.assume(name, heads)
        which = evenly(needed, width)
        samples = worlds.ask(question).rows(rows[which])
        is_late = generator.random(len(which)) < 0.5
        samples = samples.weighted(np.full(len(which), log_evidence), np.zeros(len(which), int))
        summary.tries += len(which)
        groups.add(which, is_late, summary.add(question, samples))
        if question.keep is Keep.EACH:
            summary.families.append(families[which])
        yield
        if summary.samples < chunk.count:
            yield from cascades.move()
