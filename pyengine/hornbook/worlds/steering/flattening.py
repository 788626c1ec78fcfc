"""A prior raised to a power, under which rare worlds are common.

At 1 it is the prior. At 0 all the outcomes of a choice are alike, and below 0 the rare ones lead.
A number is stretched by as much as would raise a Gaussian's tails to about that power.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from math import exp
from typing import Any, TypeAlias

from ...model.distributions import Distribution, Support
from ...model.distributions.functions import Functions, Numbers
from ...model.distributions.stretching import Axis, axis_of, is_blurred

Law: TypeAlias = tuple[Distribution, list[Any]]

_LEAST = 0.06  # power that makes sense for a number


def normalised(shares: list[Numbers]) -> list[Numbers]:
    total = sum(shares)
    return [share / total for share in shares]


def flattened(shares: Sequence[Numbers], power: float) -> Sequence[Numbers]:
    """An impossible outcome stays so."""
    if power == 1:
        return shares
    return normalised([(share + (share == 0)) ** power * (share > 0) for share in shares])


def surplus(old: Sequence[Numbers], new: Sequence[Numbers]) -> list[Numbers]:
    """Where a choice goes when a change of law takes its outcome from it."""
    return normalised([(b - a) * (b > a) + 1e-300 * b for a, b in zip(old, new, strict=True)])


def _stretch(power: float) -> float:
    if power >= _LEAST:
        return float(power**-0.5)
    return float(min(_LEAST**-0.5 * exp(8 * (_LEAST - power)), 60))


class Flattening:
    """The law of a number or a vector at any power, on floats or on arrays."""

    def __init__(
        self,
        f: Functions,
        law: Law,
        draw: Callable[[Law], Any],
        log_density: Callable[[Law, Any], Numbers],
    ) -> None:
        self.f, self.law = f, law
        self._draw, self._log_density = draw, log_density
        self.stretches = law[0].support is Support.REAL
        self.widens = self.stretches or law[0].widened is not None

    def _widened(self, power: float) -> Law:
        distribution, parameters = self.law
        if power == 1 or distribution.widened is None:
            return self.law
        other, *wider = distribution.widened(max(power, _LEAST), *parameters)
        return other or distribution, wider

    def value(self, power: float, drawn: Any) -> Any:
        """A draw at this power, given one from the prior."""
        if power == 1 or not self.widens:
            return drawn
        return self.moved(drawn, 1.0, power) if self.stretches else self._draw(self._widened(power))

    def moved(self, value: Numbers, old: float, new: float) -> Numbers:
        """If it stretches: the same draw at another power."""
        return self._axis.restretched(value, _stretch(old), _stretch(new))

    def admits(self, value: Any) -> Numbers:
        """Whether a value that was stretched or moved may be used, if its density is finite."""
        if not self.stretches:
            return True
        distribution, parameters = self.law
        inside, blurred = distribution.contains(value, *parameters), is_blurred(*self.law, value)
        return inside if blurred is False else inside > blurred

    def log_density(self, power: float, value: Any) -> Numbers:
        return self.log_densities(value)(power)

    def log_densities(self, value: Any) -> Callable[[float], Numbers]:
        """At any power. A value's place along its axis is found only once."""
        place = None

        def at(power: float) -> Numbers:
            nonlocal place
            if power == 1 or not self.stretches:
                return self._log_density(self._widened(power), value)
            if place is None:
                place = self._axis.place(value)
            unstretched = partial(self._log_density, self.law)
            return self._axis.log_density(self.f, place, _stretch(power), unstretched)

        return at

    @cached_property
    def _axis(self) -> Axis:
        return axis_of(self.f, *self.law)
