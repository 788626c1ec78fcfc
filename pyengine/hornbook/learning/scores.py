"""How well probabilities predict examples: the log-likelihood, and two curves with their areas."""

from math import log, sqrt
from typing import NamedTuple

import numpy as np

from ..relations.codes import Floats, Mask


class Curve(NamedTuple):
    area: float
    points: list[tuple[float, float]]


def log_likelihood(
    probabilities: Floats, positive: Mask, weights: Floats, log_zero: float = log(1e-6)
) -> float:
    """An example that the program holds impossible counts as `log_zero`."""
    seen = np.where(positive, probabilities, 1 - probabilities)
    return float(np.where(seen > 0, np.log(np.where(seen > 0, seen, 1)), log_zero) @ weights)


def _tallies(probabilities: Floats, positive: Mask) -> tuple[Floats, Floats]:
    """The true and the false positives at each threshold, from above the highest score down."""
    _, ranks = np.unique(-probabilities, return_inverse=True)
    true, false = (np.cumsum([0.0, *np.bincount(ranks, side)]) for side in (positive, ~positive))
    return true, false


def roc(probabilities: Floats, positive: Mask) -> Curve:
    """With examples of one kind only there is no curve, and the area is that of a guess."""
    if positive.all() or not positive.any():
        return Curve(0.5, [])
    true, false = _tallies(probabilities, positive)
    x, y = false / false[-1], true / true[-1]
    area = float(np.diff(x) @ (y[1:] + y[:-1]) / 2)
    return Curve(area, list(zip(x.tolist(), y.tolist(), strict=True)))


def roc_error(area: float, positives: int, negatives: int) -> float:
    """The standard error of the area, by Hanley and McNeil's approximation."""
    squared = area * area
    spread = area * (1 - area) + (positives - 1) * (area / (2 - area) - squared)
    spread += (negatives - 1) * (2 * squared / (1 + area) - squared)
    return sqrt(max(spread, 0) / (positives * negatives))


def precision_recall(probabilities: Floats, positive: Mask) -> Curve:
    """Between two thresholds there is a point for each positive, as in the `auc` pack."""
    if not positive.any():
        return Curve(0.0, [])
    true, false = _tallies(probabilities, positive)
    gained = np.diff(true)
    sizes = np.maximum(gained, 1).astype(np.intp)
    step = np.repeat(np.arange(len(sizes)), sizes)
    part = (np.arange(len(step)) - (np.cumsum(sizes) - sizes)[step] + 1) / sizes[step]
    hits = true[step] + part * gained[step]
    precision = hits / (hits + false[step] + part * np.diff(false)[step])
    x, y = np.append(0.0, hits / true[-1]), np.append(precision[0], precision)
    area = float(np.diff(x) @ (y[1:] + y[:-1]) / 2)
    return Curve(area, list(zip(x.tolist(), y.tolist(), strict=True)))


def best_accuracy(probabilities: Floats, positive: Mask) -> float:
    true, false = _tallies(probabilities, positive)
    return float((true + false[-1] - false).max() / len(positive))
