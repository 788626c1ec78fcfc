"""A density as the samplers see it: a function of points, with starts and a form to tune."""

import numpy as np

from ....circuits.tape.gradient import Gradient
from ....circuits.tape.nodes import Node, Number
from ....circuits.tape.operations import IMPOSSIBLE, SIGMOID, Array
from ....circuits.tape.recurrences import shortened
from ....circuits.tape.walks import Values
from ....model.distributions.counts import ROUNDING
from ....terms.errors import PrologError
from ....worlds.tracing.variables import Choice, Draw, Untraceable, flattened
from .coordinates import Bounded, Recentred
from .density import Density

_NUDGE = 0.02


def log_density(
    gradient: Gradient, points: Array, with_gradient: bool = True
) -> tuple[Array, Array]:
    """A value is minus infinity wherever it is not a number."""
    values, slopes = gradient(points, with_gradient)
    return np.where(abs(values) < -0.1 * IMPOSSIBLE, values, -np.inf), slopes


class Target:
    def __init__(self, density: Density) -> None:
        self.density = density
        latents = density.latents.values()
        self.coordinates = [u for latent in latents for u in latent.coordinates]
        self.owners = [latent for latent in latents for _ in latent.coordinates]
        self.size = len(self.coordinates)
        self._rows = [i for i, owner in enumerate(self.owners) if isinstance(owner, Recentred)]
        self._members = [latent for latent in latents if isinstance(latent, Recentred)]
        self._settings = [node for member in self._members for node in member.settings]
        self.gradient = Gradient(
            shortened(density.tape, density.log), self.coordinates, self._settings
        )
        self.is_hierarchy = bool(self._members)

    def __call__(self, points: Array, with_gradient: bool = True) -> tuple[Array, Array]:
        return log_density(self.gradient, points, with_gradient)

    def values_at(self, points: Array) -> Values:
        known = dict(zip(self.coordinates, points, strict=True))
        known.update(zip(self._settings, self.gradient.settings, strict=True))
        return Values(known)

    def prior_points(self, rng: np.random.Generator, count: int) -> Array:
        values = Values(dict.fromkeys(self._settings, 0.0))
        for latent in self.density.latents.values():
            drawn = latent.from_prior(values, rng, count)
            values.known.update(zip(latent.coordinates, drawn, strict=True))
        return np.array([values.known[u] for u in self.coordinates])

    def modest_points(self, prior: Array, rng: np.random.Generator, count: int) -> Array:
        """Points near the middle of the prior, where even a vague one overflows nothing."""
        low, middle, high = np.sort(prior)[:, [(prior.shape[1] * k) // 6 for k in (1, 3, 5)]].T
        spread = (high - low) / 2
        is_vague_log = np.array([type(owner) is Bounded for owner in self.owners]) & (middle < -6)
        middle[is_vague_log & (low < -11)] = 0.0
        noise = rng.uniform(-1, 1, (self.size, count))
        return middle[:, None] + np.where(spread > 0, spread.clip(max=1), 1)[:, None] * noise

    def recentre(self, points: Array, others: Array, rng: np.random.Generator) -> Array | None:
        """Fit each member of a hierarchy to the curvature of its data at these points.

        Returns the others in the new coordinates, or None if no member would change much.
        """
        if not self._members:
            return None
        rows, count = self._rows, points.shape[1]
        # One difference of gradients shows every curvature, as members seldom share data.
        nudges = np.zeros(points.shape)
        nudges[rows] = rng.choice([-_NUDGE, _NUDGE], (len(rows), count))
        slopes = self(points)[1][rows]
        bends = (slopes - self(points + nudges)[1][rows]) / nudges[rows]
        centre, width, location, scale = self._forms(points, self.gradient.settings)
        excess = (bends - np.square(width / scale)) * width**2
        precision = np.nan_to_num(excess.sum(1) / (width**4).sum(1), posinf=0).clip(0)
        summit = centre + width * (points[rows] + slopes / np.maximum(bends, 0.5))
        variance = 1 / (precision[:, None] + scale**-2.0)
        pull = (summit - location * variance / scale**2).sum(1) / variance.sum(1)
        settings = np.stack([precision, np.nan_to_num(pull, posinf=0, neginf=0)], 1).ravel()
        new_centre, new_width, _, _ = self._forms(points, settings)
        shifts = ((new_centre - centre) / new_width).std(1) + abs(np.log(new_width / width)).mean(1)
        if count > 1 and not (shifts.max() > 0.5 or shifts.mean() > 0.15):
            return None
        centre, width, _, _ = self._forms(others, self.gradient.settings)
        new_centre, new_width, _, _ = self._forms(others, settings)
        self.gradient.settings, others = settings, others.copy()
        others[rows] = (centre + width * others[rows] - new_centre) / new_width
        return others

    def _forms(self, points: Array, settings: Array) -> tuple[Array, Array, Array, Array]:
        """By member and point: the value at coordinate 0 and its slope; the location and scale."""
        values = self.values_at(points)
        location, scale = (
            np.array([np.broadcast_to(values(number), points.shape[1]) for number in numbers])
            for numbers in zip(*[(m.location, m.scale) for m in self._members], strict=True)
        )
        precision, pull = settings.reshape(-1, 2).T[:, :, None]
        variance = scale**2 / (1 + precision * scale**2)
        return location + variance * (pull - precision * location), variance**0.5, location, scale

    def check_domains(self, points: Array) -> None:
        """Raise the error that a world with one of these prior points would raise."""
        density, values = self.density, self.values_at(points)
        roles, checked = density.roles, set()
        guarded = self.gradient.has_jumps  # a comparison may keep a world from the draw
        numbers = [draw.number for draw in (*density.latents, *roles.tests)]
        for number in numbers if guarded else (*numbers, *roles.certain, *roles.outcomes):
            variable = density.trace.variables[number]
            for position, given, low, high in _ranges(variable):
                if type(given) is not Node or (given, low, high) in checked:
                    continue
                checked.add((given, low, high))
                if not _is_within(given := density.free(given), low, high):
                    found = np.ravel(values(given))
                    wrong = found[np.isfinite(found) & ((found < low) | (found > high))]
                    if len(wrong):
                        raise self._refusal(variable, position, float(wrong[0]), guarded)

    def _refusal(self, variable: object, position: int, value: float, guarded: bool) -> Exception:
        assert isinstance(variable, Choice | Draw)
        rule = self.density.trace.rules[variable.name[0]]  # type: ignore[call-overload]
        if guarded or (type(variable) is Draw and variable.distribution.straying == position):
            return Untraceable("a parameter can leave its range")
        try:
            if isinstance(variable, Choice):
                rule.check([value] if position else [1.0, -value])
                return Untraceable("a probability can leave its range")
            raise variable.distribution.refuse(variable.distribution.parameters[position], value)
        except PrologError as error:
            error.place = error.place or rule.place
            return error


def _ranges(variable: object) -> list[tuple[int, Number, float, float]]:
    """A variable's numbers, each with its position and its range."""
    if isinstance(variable, Choice):
        last = len(variable.shares) - 1 if len(variable.shares) > 2 else -1
        is_rest = variable.terms is None  # the last share is what the heads leave
        return [
            (int(not is_rest or i != last), share, -1e-5, 1 + 1e-5)
            for i, share in enumerate(variable.shares)
        ]
    if not isinstance(variable, Draw):
        return []
    ranges = []
    for position, declared in enumerate(variable.distribution.parameters):
        low, high = declared.domain.low, declared.domain.high
        if variable.distribution.straying == position:
            low, high = 0, 1
        if low > -np.inf:
            high = high + ROUNDING if high <= 1 else np.inf
            ranges += [
                (position, x, low - ROUNDING, high)
                for x in flattened(variable.parameters[position])
            ]
    return ranges


def _is_within(number: Number, low: float, high: float) -> bool:
    """Whether a number is in a range for certain."""
    if type(number) is not Node:
        return bool(low <= number <= high)
    if number.factors == (-1.0,) and number.constant == 1:
        return low <= 0 and number.parts[0].operation is SIGMOID
    return low <= 0 and (number.operation is SIGMOID or (number.positive and high == np.inf))
