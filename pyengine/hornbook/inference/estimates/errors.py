"""The standard error of a summary's mean, and its interval, whichever way it was sampled."""

from math import inf, isfinite, sqrt
from typing import NamedTuple

import numpy as np

from .diagnostics import Scatter, mean_interval, mixing, student_quantile, wilson_interval
from .means import Mean
from .samples import Array
from .summaries import Summary


class Error(NamedTuple):
    squared: Array  # the squared standard error of each column's mean
    skew: Array
    freedom: float
    effective_samples: float
    r_hat: float | None = None
    families: float = inf  # of related samples

    def interval(self, column: int, value: float) -> tuple[float, float] | None:
        squared = float(self.squared[column])
        if self.freedom < 0.5 or not isfinite(squared):
            return None
        return mean_interval(value, sqrt(squared), float(self.skew[column]), self.freedom)


def error_of(summary: Summary, mean: Mean) -> Error:
    effective = mean.effective_samples
    independent = mean.squared_error * effective / max(effective - 1, 1e-9)

    def by_parts(scatter: Scatter, if_constant: float, r_hat: float | None = None) -> Error:
        squared = np.maximum(scatter.squared_error, independent)
        worth = _worth(mean, squared, min(if_constant, effective))
        return Error(
            squared, np.nan_to_num(scatter.skew), scatter.freedom, worth, r_hat, scatter.parts
        )

    if summary.lineage:
        return by_parts(summary.lineage, summary.ancestors)
    if mixed := mixing(summary.groups, mean.value):
        # A quantity that never varied says nothing of mixing, so go by the state as a whole.
        return by_parts(mixed[0], sum(groups.worth for groups in summary.groups), mixed[1])
    return Error(independent, mean.skew, effective - 1, effective)


def _worth(mean: Mean, squared_error: Array, if_constant: float) -> float:
    """How many independent samples would give this error."""
    varied = (squared_error > 0) & (mean.variance > 0)
    if not varied.any():
        return if_constant
    return min(float((mean.variance[varied] / squared_error[varied]).min()), mean.effective_samples)


def share_of(summary: Summary, mean: Mean, error: Error) -> tuple[float, tuple[float, float]]:
    """The probability that the query holds, and its interval."""
    share = float(mean.value[0]) if summary.weights else 1 - summary.failed / summary.samples
    if not (summary.weights or summary.groups):
        return share, wilson_interval(share, error.effective_samples)
    squared = float(error.squared[0])
    worth = share * (1 - share) / squared if squared > 0 else 0.0
    quantile = student_quantile(error.freedom)
    low, high = wilson_interval(share, worth or error.effective_samples, quantile)
    if squared > 0 and (skewed := error.interval(0, share)):  # a few heavy worlds may lean one way
        reach = quantile * sqrt(squared)
        low -= share - reach - skewed[0]
        high += skewed[1] - share - reach
    return share, (max(low, 0.0), min(high, 1.0))
