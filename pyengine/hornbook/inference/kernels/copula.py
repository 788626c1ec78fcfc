"""A picture of where a population's real numbers lie, from which to propose whole new ones.

Each number is mapped to a normal score through its own quantiles, and the scores are taken to be
jointly normal. A step turns the scores part of the way toward a fresh draw, as the preconditioned
Crank-Nicolson proposal does, so its length need not shrink as the numbers grow in count.
"""

import numpy as np

from ...model.distributions.special import log_normal_cdf, normal_quantile
from ..estimates.samples import Array

_FAR = 1e4  # a score at which the outermost pieces end
_POINTS_FOR_EACH_CORRELATED = 12


class Copula:
    def __init__(self, points: Array) -> None:
        """`points` has a row for each number, and a column for each world."""
        size, count = points.shape
        knots, scores = _broken_line(np.sort(points, axis=1))
        # A tail is as steep as the few pieces before it, and a little heavier.
        near = max(knots.shape[1] // 6, 1)
        ends, inner = [0, -1], [near, -1 - near]
        steepness = (knots[:, ends] - knots[:, inner]) / (scores[:, ends] - scores[:, inner])
        tails = 1.2 * _FAR * steepness
        self.knots = np.c_[knots[:, 0] - tails[:, 0], knots, knots[:, -1] + tails[:, 1]]
        self.scores = np.c_[scores[:, 0] - _FAR, scores, scores[:, -1] + _FAR]
        self.log_slopes = np.log(np.diff(self.scores) / np.diff(self.knots))
        self.factor: Array = None
        if 1 < size <= count / _POINTS_FOR_EACH_CORRELATED:
            scored = _mapped(points, self.knots, self.scores)[0].clip(-4, 4)
            self.factor = np.linalg.cholesky(
                _product(scored, scored.T) / count + 1e-4 * np.eye(size)
            )
            self.inverse = np.linalg.inv(self.factor)

    def turned(
        self, points: Array, turns: Array, generator: np.random.Generator
    ) -> tuple[Array, Array]:
        """Steps from some points, and the log ratio of the way back to the way there.

        A turn of 1 is an independent draw.
        """
        scores, pieces = _mapped(points, self.knots, self.scores)
        noise = scores if self.factor is None else _product(self.inverse, scores)
        turned = np.sqrt(1 - turns**2) * noise + turns * generator.standard_normal(scores.shape)
        new_scores = turned if self.factor is None else _product(self.factor, turned)
        new, log_ratios = self._arrived(pieces, new_scores, turned * turned - noise * noise)
        return new - points, log_ratios.sum(0)

    def borrowed(
        self, points: Array, chances: Array, generator: np.random.Generator
    ) -> tuple[Array, Array]:
        """As `turned`, but each number is drawn again with some chance, from its own quantiles."""
        scores, pieces = _mapped(points, self.knots, self.scores)
        is_drawn = generator.random(scores.shape, np.float32) < chances.astype(np.float32)
        new_scores = scores.copy()
        cells = is_drawn.ravel().nonzero()[0]
        new_scores.ravel()[cells] = generator.standard_normal(len(cells))
        new, log_ratios = self._arrived(pieces, new_scores, new_scores**2 - scores**2)
        return np.where(is_drawn, new - points, 0.0), np.where(is_drawn, log_ratios, 0.0).sum(0)

    def _arrived(self, pieces: Array, scores: Array, rise: Array) -> tuple[Array, Array]:
        """The points at new scores, and each one's log ratio, given the rise in squared noise."""
        points, new_pieces = _mapped(scores, self.scores, self.knots)
        return points, 0.5 * rise + _at(self.log_slopes, pieces) - _at(self.log_slopes, new_pieces)


def _product(left: Array, right: Array) -> Array:
    return np.einsum("ij,jk->ik", left, right)  # threads would cost more than such small matrices


def _broken_line(ordered: Array) -> tuple[Array, Array]:
    """Knots for each sorted row, and their scores.

    Some knots are quantiles, which follow the mass, and some evenly spaced, which find the gaps.
    """
    count = ordered.shape[1]
    pieces, even, reach = (
        (8, 12, 2.4) if count >= 600 else (4, 3, 1.8) if count >= 100 else (2, 0, 1)
    )
    levels = np.exp(log_normal_cdf(np.linspace(-reach, reach, pieces + 1)))
    quantiles = ordered[:, (levels * count).astype(np.intp)]
    low, high = quantiles[:, :1], quantiles[:, -1:]
    knots = np.sort(np.c_[quantiles, low + (high - low) * (np.arange(even) + 0.5) / max(even, 1)])
    below = np.array([row.searchsorted(own) for row, own in zip(ordered, knots, strict=True)])
    # Copies of one world must not make a piece of no width, nor a gap one of no mass.
    ramp = np.linspace(0, 1, knots.shape[1])
    knots += (1e-3 * (high - low) + 1e-9 * (1 + abs(low))) * (ramp - 0.5)
    return knots, normal_quantile(np.log(0.98 * (below + 0.5) / count + 0.001 + 0.018 * ramp))


def _mapped(points: Array, knots: Array, images: Array) -> tuple[Array, Array]:
    """Each row through a broken line, whose end pieces go on for ever; and the piece taken.

    The pieces of all rows are numbered as one series.
    """
    pieces = np.zeros(points.shape, np.int8)
    for inner in knots.T[1:-1]:
        pieces += (points > inner[:, None]).view(np.int8)
    # Measured from an inner knot, since the outer ones are too far off to keep digits.
    slopes = np.diff(images) / np.diff(knots)
    anchors = np.maximum(np.arange(slopes.shape[1]), 1)
    intercepts = images[:, anchors] - slopes * knots[:, anchors]
    cells = pieces.astype(np.intp) + np.arange(len(points))[:, None] * slopes.shape[1]
    return _at(intercepts, cells) + _at(slopes, cells) * points, cells


def _at(table: Array, cells: Array) -> Array:
    return table.ravel()[cells.ravel()].reshape(cells.shape)
