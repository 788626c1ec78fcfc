"""From draws of the latent numbers to draws of every variable that the evidence bears on.

The hidden choices, which were summed out, are drawn along their paths given each point.
"""

from functools import cached_property
from typing import Any

import numpy as np

from ....circuits.tape.nodes import Number
from ....circuits.tape.operations import Array
from ....circuits.tape.walks import Values
from ....model.distributions import batch, scores, special
from ....worlds.tracing.events import OTHER
from ....worlds.tracing.paths import START, Edge, Paths
from ....worlds.tracing.variables import Choice, Draw, Untraceable, mapped
from ..joint.density import Density

UNDECIDED = -2  # the evidence did not ask, so the variable is at its prior
_MOST_REJECTIONS = 50


class Completion:
    def __init__(
        self, density: Density, values: Values, size: int, rng: np.random.Generator
    ) -> None:
        self.density, self.values, self.size, self.rng = density, values, size, rng
        self._outcomes: dict[int, Array] = {}
        self._drawn: dict[int, tuple[Array, Array]] = {}

    def numbers(self, number: Number) -> Array:
        """A number of the trace, in each world."""
        return np.broadcast_to(self.values(self.density.free(number)), self.size)

    def parameters(self, draw: Draw) -> list[Any]:
        free = self.density.free
        return list(mapped(lambda number: self.values(free(number)), draw.parameters))

    @cached_property
    def _parts(self) -> dict[int, Paths]:
        return {edge.variable: paths for paths in self.density.ways.parts for edge in paths.edges}

    def outcomes(self, number: int) -> Array:
        if number not in self._outcomes:
            if number not in self._parts:
                return np.full(self.size, self.density.ways.certain.get(number, UNDECIDED))
            remembered = len(self.values.known)
            self._walk(self._parts[number])
            while len(self.values.known) > remembered:  # a row's own numbers are not needed again
                self.values.known.popitem()
        return self._outcomes[number]

    def _walk(self, paths: Paths) -> None:
        onward = {paths.end: np.zeros(self.size)}  # the weight of all paths from a vertex
        leaving: dict[int, list[tuple[Edge, Array]]] = {}
        for edge in reversed(paths.edges):
            weight = self.values(self.density.edge_weight(edge)) + onward[edge.target]
            leaving.setdefault(edge.source, []).append((edge, weight))
            others = onward.get(edge.source)
            onward[edge.source] = weight if others is None else np.logaddexp(others, weight)
            if edge.variable not in self._outcomes:
                self._outcomes[edge.variable] = np.full(self.size, UNDECIDED, np.int32)
        at = np.full(self.size, START)
        for vertex, options in reversed(leaving.items()):
            if not (is_here := at == vertex).any():
                continue
            left = self.rng.random(self.size)
            for edge, weight in options:
                left -= np.exp(weight - onward[vertex])
                takes = is_here if edge is options[-1][0] else is_here & (left < 0)
                at[takes], self._outcomes[edge.variable][takes] = edge.target, edge.outcome
                is_here = is_here & ~takes

    def drawn(self, variable: Choice | Draw) -> tuple[Array, Array]:
        """A variable's value in each world, as batches hold it, and the worlds that have one."""
        if variable.number not in self._drawn:
            outcomes = self.outcomes(variable.number)
            if isinstance(variable, Choice):
                found = (
                    np.array(variable.positions, np.int64)[outcomes.clip(OTHER)],
                    outcomes >= OTHER,
                )
            else:
                found = self._numeric(variable, outcomes)
            self._drawn[variable.number] = found
        return self._drawn[variable.number]

    def _numeric(self, draw: Draw, outcomes: Array) -> tuple[Array, Array]:
        distribution, everywhere = draw.distribution, np.ones(self.size, bool)
        if draw in self.density.latents:
            return self._stacked(
                draw.inputs if distribution.is_vector else draw.inputs[0]
            ), everywhere
        if draw in self.density.roles.tests:
            return self._within_limits(draw), everywhere
        values = np.zeros(self.size)
        for outcome in np.unique(outcomes[outcomes >= 0]).tolist():
            seen = self._stacked(draw.observations[outcome].value)
            if values.shape != seen.shape:
                values = np.zeros(seen.shape)
            values[outcomes == outcome] = seen[outcomes == outcome]
        if distribution.continuous:
            return values, outcomes >= 0
        if (outcomes == OTHER).any():
            values = self._unlisted(draw, values, outcomes == OTHER)
        return values.astype(np.int64), outcomes >= OTHER

    def _stacked(self, value: Any) -> Array:
        return np.array(mapped(self.numbers, value), float).T

    def _within_limits(self, draw: Draw) -> Array:
        """Invert the distribution function between the scores of the limits."""
        distribution, parameters, roles = (
            draw.distribution,
            self.parameters(draw),
            self.density.roles,
        )
        low, high = np.full(self.size, -np.inf), np.full(self.size, np.inf)
        for test in roles.tests[draw]:
            limit, outcomes = roles.limits[test], self.outcomes(test)
            score = scores.score_of(distribution, parameters, self.numbers(limit.number))
            is_lower = (outcomes == 0) == limit.is_lower
            low = np.where(is_lower & (outcomes != UNDECIDED), np.fmax(low, score), low)
            high = np.where(~is_lower & (outcomes != UNDECIDED), np.fmin(high, score), high)
        sign = np.where(low + high > 0, -1.0, 1.0)  # logarithms are accurate in the lower tail
        ends = [special.log_normal_cdf((sign * end).clip(-1e4, 1e4)) for end in (low, high)]
        share = self.rng.random(self.size)
        log_chance = np.logaddexp(ends[0] + np.log(share), ends[1] + np.log1p(-share))
        return scores.value_at(distribution, parameters, sign * special.normal_quantile(log_chance))

    def _unlisted(self, draw: Draw, values: Array, is_open: Array) -> Array:
        """Draw counts other than those that the evidence tested for."""
        distribution, parameters = draw.distribution, self.parameters(draw)
        listed = np.array([observation.value for observation in draw.observations])
        floor = 0.0  # the log chance of being above the run of listed counts at the low end
        if not distribution.is_vector and distribution.log_survival:
            last = distribution.bounds(*parameters)[0] - 1
            while last + 1 in listed:
                last += 1
            floor = scores.log_tails(distribution, parameters, last)[1]
        for _ in range(_MOST_REJECTIONS * len(listed)):
            if np.ndim(floor) or floor:
                tail = floor - self.rng.standard_exponential(self.size)
                drawn = scores.value_at(distribution, parameters, -special.normal_quantile(tail))
            else:
                drawn = batch.draw(distribution, parameters, self.rng, self.size).values
            if values.shape != drawn.shape:
                values = np.zeros(drawn.shape)
            values[is_open] = drawn[is_open]
            is_same = (drawn[:, None] == listed).reshape(self.size, len(listed), -1).all(2)
            if not (is_open := is_open & is_same.any(1)).any():
                return values
        raise Untraceable("it rules out nearly every value of a count")
