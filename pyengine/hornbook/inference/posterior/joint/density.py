"""The log density on the tape: every prior, every observation, and the hidden choices summed."""

from functools import cached_property
from math import inf
from typing import Any

from ....circuits.tape import operations as op
from ....circuits.tape.nodes import Node, Number, reached
from ....circuits.tape.walks import Circular, Rewriting
from ....model.distributions import DISTRIBUTIONS, Distribution
from ....worlds.tracing.events import OTHER
from ....worlds.tracing.paths import Edge, Ways
from ....worlds.tracing.sets import Trace
from ....worlds.tracing.summing import is_impossible, log_total
from ....worlds.tracing.variables import (
    SIMULTANEOUS,
    Choice,
    Draw,
    Test,
    Untraceable,
    flattened,
    mapped,
)
from .coordinates import Innovation, Latent, Recentred, latent_for, location_and_scale, tightest
from .roles import Limit, Roles
from .squares import rotated

_LEAST_SHARE = 1e-300
_GAUSSIANS = DISTRIBUTIONS["normal", 2], DISTRIBUTIONS["gaussian", 2]


class _Freeing(Rewriting):
    """Writes the trace's numbers over coordinates, which it makes as it meets latent values."""

    def __init__(self, roles: Roles, centres_series: bool) -> None:
        super().__init__(roles.trace.tape, roles.pinned)
        self.roles, self.centres_series = roles, centres_series
        self.latents: dict[Draw, Latent] = {}
        self.has_funnel = False  # its mode, if it has one, is far from its mass

    def _limits(self, draw: Draw) -> list[Limit]:
        roles = self.roles
        return [roles.limits[test].given(roles.certain[test]) for test in roles.tests.get(draw, ())]

    def needs(self, node: Node) -> tuple[Number, ...]:
        if node.parts or node in self.replacements:
            return super().needs(node)
        draw = self.roles.trace.owners[node]
        return (*draw.numbers(), *[limit.number for limit in self._limits(draw)])

    def make(self, node: Node, values: list[Number]) -> Number:
        if node.parts or node in self.replacements:
            return super().make(node, values)
        draw = self.roles.trace.owners[node]
        if draw not in self.latents:
            self.latents[draw] = self._latent(draw)
        return self.latents[draw].values[draw.inputs.index(node)]

    def _latent(self, draw: Draw) -> Latent:
        tape, parameters = self.tape, mapped(self, draw.parameters)
        limits = self.interval(self._limits(draw))
        form = location_and_scale(tape, draw, parameters)
        if form and type(form[1]) is Node:
            if limits == (-inf, inf) and not self._is_step(draw):
                return Recentred(tape, draw, parameters, form)
            self.has_funnel = True
            is_plain = limits == draw.distribution.bounds(*parameters) == (-inf, inf)
            if is_plain and not self.centres_series:
                return Innovation(tape, draw, parameters, form, self._readings(draw))
        return latent_for(tape, draw, parameters, limits)

    def _readings(self, draw: Draw) -> list[tuple[float, Number]]:
        """What Gaussian observations of a draw itself say that it is, and how precisely."""
        readings = []
        for reader, slope, offset in self._readers.get(draw.inputs[0], ()):
            inputs = [node for node in reached(reader.parameters[1:]) if not node.parts]
            parents = [self.roles.trace.owners[node] for node in inputs]
            if not any(
                reached(parent.numbers()) or parent in self.roles.tests for parent in parents
            ):
                form = location_and_scale(self.tape, reader, [0.0, self(reader.parameters[1])])
                readings += [(-offset / slope, form[1] / abs(slope))] if form else []
        return readings

    @cached_property
    def _readers(self) -> dict[Node, list[tuple[Draw, float, float]]]:
        """By input: the draws whose residual is a multiple of it plus a constant."""
        readers: dict[Node, list[tuple[Draw, float, float]]] = {}
        for number, outcome in self.roles.certain.items():
            draw = self.roles.trace.variables[number]
            if type(draw) is Draw and outcome != OTHER and draw.distribution in _GAUSSIANS:
                residual = draw.observations[outcome].value - draw.parameters[0]
                if type(residual) is Node and len(residual.factors) == 1:
                    found = draw, residual.factors[0], residual.constant
                    readers.setdefault(residual.parts[0], []).append(found)
        return readers

    def _is_step(self, draw: Draw) -> bool:
        owners = self.roles.trace.owners
        parents = [owners[node] for node in reached(draw.numbers()) if not node.parts]
        return any(parent.name[0] == draw.name[0] for parent in parents)

    def interval(self, limits: list[Limit]) -> tuple[Number, Number]:
        low, high = (
            tightest(self.tape, [self(x.number) for x in limits if x.is_lower == side], side)
            for side in (True, False)
        )
        return low, high


class Density:
    """`log` is a number over the coordinates of `latents`."""

    def __init__(self, trace: Trace, ways: Ways, centres_series: bool = False) -> None:
        self.trace, self.ways, self.tape = trace, ways, trace.tape
        try:
            self.roles = roles = Roles(trace, ways)
            self.free = _Freeing(roles, centres_series)
            for draw in sorted(roles.latent, key=lambda draw: draw.number):
                self.free(draw.inputs[0])
        except Circular:
            raise Untraceable(SIMULTANEOUS) from None
        self.latents = self.free.latents
        self.has_funnel = self.free.has_funnel
        self.has_innovations = any(type(latent) is Innovation for latent in self.latents.values())
        self.has_branches = any(
            type(trace.variables[number]) is Test and number not in roles.limits
            for number in roles.outcomes
        )
        self._weights: dict[tuple[int, int], Number] = {}
        logs = [latent.log_prior() for latent in self.latents.values()]
        logs += self._certain_weights()
        logs += [log_total(self.tape, paths, self.edge_weight) for paths in ways.parts]
        self.log: Number = -inf if any(map(is_impossible, logs)) else self.tape.total(logs)

    def edge_weight(self, edge: Edge) -> Number:
        if edge.variable < 0:
            return 0.0
        weight = self._weights.get(key := (edge.variable, edge.outcome))
        if weight is None:
            weight = self._weight(*key)
            if self.has_branches and not is_impossible(weight):
                weight = self.tape.apply(op.GUARDED, weight)
            self._weights[key] = weight
        return weight

    def _certain_weights(self) -> list[Number]:
        roles, free, variables = self.roles, self.free, self.trace.variables
        logs = [
            self._tail([roles.limits[test].given(roles.certain[test]) for test in tests])
            for draw, tests in roles.tests.items()
            if draw not in self.latents and tests[0] in roles.certain
        ]
        regressions: dict[tuple[Distribution, Number], list[tuple[Draw, int]]] = {}
        for number, outcome in roles.certain.items():
            draw = variables[number]
            if type(draw) is Draw and outcome != OTHER and _is_gaussian(draw, outcome):
                spread = free(draw.parameters[1])
                regressions.setdefault((draw.distribution, spread), []).append((draw, outcome))
            elif number not in roles.limits:
                logs.append(self._weight(number, outcome))
        for (distribution, spread), rows in regressions.items():
            logs += self._regression(distribution, spread, rows)
        return logs

    def _regression(
        self, distribution: Distribution, spread: Number, rows: list[tuple[Draw, int]]
    ) -> list[Number]:
        means = [self.free(draw.parameters[0]) for draw, _ in rows]
        values = [draw.observations[outcome].value for draw, outcome in rows]
        residuals = all(type(x) is Node for x in means) and rotated(self.tape, values, means)
        if not residuals:
            return [self._weight(draw.number, outcome) for draw, outcome in rows]
        zero, *logs = [distribution.log_density(self.tape, x, 0.0, spread) for x in (0, *residuals)]
        return [*logs, (len(rows) - len(logs)) * zero]

    def _weight(self, number: int, outcome: int) -> Number:
        variable, tape = self.trace.variables[number], self.tape
        if isinstance(variable, Choice):
            share = self.free(variable.shares[outcome])
            if outcome == OTHER and len(variable.shares) > 2 and variable.terms is None:
                share = tape.apply(op.MAX, share, _LEAST_SHARE)  # what is left may be rounding
            return tape.log(share)
        if isinstance(variable, Test):
            if number in self.roles.limits:
                return self._tail([self.roles.limits[number].given(outcome)])
            difference, holds = self.free(variable.difference), outcome != OTHER
            step = op.LOG_ABOVE if variable.is_strict == holds else op.LOG_AT_LEAST
            weight = tape.apply(step, difference if holds else -difference)
            return -inf if weight == op.IMPOSSIBLE else weight
        if outcome != OTHER:
            value, log_slope = mapped(self.free, list(variable.observations[outcome]))
            return self.log_density(variable, value) - log_slope
        if variable.distribution.continuous:
            return 0.0
        listed = [self._weight(number, other) for other in variable.outcomes()[:-1]]
        masses = [tape.exp(log) for log in listed if not is_impossible(log)]
        if len(masses) == 1 and type(masses[0]) is Node:
            return tape.log(-tape.expm1(tape.log(masses[0])))
        return tape.log(tape.apply(op.MAX, 1 - tape.total(masses), 0.0))

    def log_density(self, draw: Draw, value: Any) -> Number:
        parameters = mapped(self.free, draw.parameters)
        low, high = draw.distribution.bounds(*parameters)
        for item in flattened(value):
            if all(type(x) is not Node for x in (low, item, high)) and not low <= item <= high:
                return -inf
        return draw.distribution.log_density(self.tape, value, *parameters)

    def _tail(self, limits: list[Limit]) -> Number:
        """The logarithm of the chance that a draw is within its limits."""
        distribution, tape = limits[0].draw.distribution, self.tape
        assert distribution.log_cdf and distribution.log_survival
        parameters = mapped(self.free, limits[0].draw.parameters)
        low, high = self.free.interval(limits)
        least, most = distribution.bounds(*parameters)
        has_low = type(low) is Node or low > least
        has_high = type(high) is Node or high < most
        if (type(low) is not Node and low >= most) or (type(high) is not Node and high <= least):
            return -inf
        if not has_high:
            return distribution.log_survival(tape, low, *parameters) if has_low else 0.0
        below = distribution.log_cdf(tape, high, *parameters)
        if not has_low:
            return below
        return below + tape.log(-tape.expm1(distribution.log_cdf(tape, low, *parameters) - below))


def _is_gaussian(draw: Draw, outcome: int) -> bool:
    value, log_slope = draw.observations[outcome]
    is_plain = type(value) in (float, int) and type(log_slope) is float and not log_slope
    return is_plain and draw.distribution in _GAUSSIANS
