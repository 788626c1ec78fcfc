"""Standard errors of fitted probabilities, from the curvature of the log-likelihood."""

import numpy as np

from ...relations.codes import Floats
from .climb import Expectation, Point
from .parameters import Parameters

UNDETERMINED = 0.5  # no probability can be less sure than this
_MOST_MEASURED = 60
_NUDGE = 1e-7


def standard_errors(
    parameters: Parameters, expect: Expectation, point: Point, *, is_complete: bool
) -> Floats:
    """NaN for one that is fixed or at 0 or 1, and for all where measuring would take too long.
    With `is_complete`, the examples show every choice, and the counts say it all."""
    values, errors = point.values, np.full(len(parameters), np.nan)
    room = np.maximum(parameters.totals(values * parameters.free), 1e-300)
    shares, trials = values / room, parameters.totals(point.counts * parameters.free)
    inner = np.flatnonzero(parameters.free & (shares > 1e-6) & (shares < 1 - 1e-6) & (trials > 0))
    if is_complete:
        errors[inner] = room[inner] * np.sqrt(shares[inner] * (1 - shares[inner]) / trials[inner])
        np.minimum(errors, UNDETERMINED - 1e-9, out=errors)
        return errors
    if not 0 < len(inner) <= _MOST_MEASURED:
        return errors

    def slope(values: Floats, counts: Floats) -> Floats:
        """Of the log-likelihood, by the logarithm of each outcome's weight."""
        return (counts - values / room * parameters.totals(counts * parameters.free))[inner]

    curvature, moves = [], []
    for position in inner.tolist():
        nudged = values.copy()
        nudged[position] *= 1 + _NUDGE
        nudged = parameters.in_proportion(nudged, values)
        curvature.append((slope(values, point.counts) - slope(nudged, expect(nudged)[1])) / _NUDGE)
        moves.append((nudged - values)[inner] / _NUDGE)
    information = np.array(curvature)
    strengths, directions = np.linalg.eigh((information + information.T) / 2)
    variances = (np.array(moves).T @ directions) ** 2 @ (1 / np.maximum(strengths, 1e-6))
    errors[inner] = np.minimum(np.sqrt(variances), UNDETERMINED)
    return errors
