"""Clauses whose bodies are certain: an atom holds unless every grounding of every clause fails.

With a strength `w = -log(1 - p)` for each clause and `n` groundings, the atom fails with
probability `exp(-n·w)`. The log-likelihood is concave in `w`, so Newton's method finds its
one maximum in a few steps, from any start.
"""

from typing import NamedTuple

import numpy as np

from ...relations.codes import Floats, Mask

STRONGEST = 36.0  # as a probability, 1 to the last bit but one
_MOST_STEPS = 200


def strengths_of(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.minimum(-np.log1p(-probabilities), 1e4)


def probabilities_of(strengths: Floats) -> Floats:
    return -np.expm1(-strengths)


class Solution(NamedTuple):
    strengths: Floats
    objective: float
    steps: int


class NoisyOr:
    """`counts` has a row for each clause and a column for each example.

    `fired` and `idle` are made-up examples for each clause alone, for and against it. `given` is
    the strength that each example has from clauses that are not fitted. A positive example that
    nothing can explain is left out.
    """

    def __init__(
        self,
        counts: Floats,
        positive: Mask,
        weights: Floats,
        fired: Floats,
        idle: Floats,
        given: Floats | None = None,
    ) -> None:
        self._costs = counts @ (weights * ~positive) + idle
        kept = np.flatnonzero(positive & counts.any(axis=0))
        helped = np.flatnonzero(fired)
        self._counts = np.concatenate([counts[:, kept], np.eye(len(counts))[:, helped]], axis=1)
        self._weights = np.concatenate([weights[kept], fired[helped]])
        self._given = np.zeros(len(self._weights))
        if given is not None:
            self._given[: len(kept)] = given[kept]

    def _objective(self, strengths: Floats) -> tuple[float, Floats]:
        holds = -np.expm1(-(strengths @ self._counts + self._given))
        return float(np.log(holds) @ self._weights - self._costs @ strengths), holds

    def solve(
        self, start: Floats | None = None, tolerance: float = 1e-16, most_steps: int = _MOST_STEPS
    ) -> Solution:
        """Projected Newton steps, each halved until the objective rises."""
        if start is None:
            start = 0.5 / np.maximum(self._counts.max(axis=1, initial=0), 1)
        strengths, steps = start, 0
        with np.errstate(divide="ignore"):
            value, holds = self._objective(strengths)
            while steps < most_steps:
                steps += 1
                direction, promise = self._direction(strengths, holds)
                if promise < tolerance:
                    break
                for halvings in range(40):
                    trial = np.minimum(
                        np.maximum(strengths + direction / 2**halvings, 0), STRONGEST
                    )
                    trial_value, trial_holds = self._objective(trial)
                    if trial_value > value or (trial_value == value and not halvings):
                        break
                else:
                    break
                strengths, value, holds = trial, trial_value, trial_holds
        return Solution(strengths, value, steps)

    def _direction(self, strengths: Floats, holds: Floats) -> tuple[Floats, float]:
        """The step, and about twice the gain that it promises."""
        pull = self._weights * (1 - holds) / holds
        gradient = self._counts @ pull - self._costs
        curvature = (self._counts * (pull / holds)) @ self._counts.T
        own = curvature.diagonal() * (1 + 1e-9) + 1e-12
        # One that its own step would take past 0 goes there, whatever the others do.
        leaving = (strengths * own + gradient <= 0) | ((strengths >= STRONGEST) & (gradient > 0))
        direction = np.where(gradient > 0, 0.0, -strengths)
        free = np.flatnonzero(~leaving)
        np.fill_diagonal(curvature, own)
        direction[free] = np.linalg.solve(curvature[free][:, free], gradient[free])
        direction *= min(1.0, STRONGEST / max(np.abs(direction).max(initial=0), 1))
        return direction, float(direction @ gradient)
