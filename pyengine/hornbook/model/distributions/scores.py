"""The distribution function and its inverse, on arrays, in terms of normal scores.

A value's score is the point of the standard normal that has as much probability below it. Unlike
that probability, a score keeps its digits in both tails.
"""

from typing import Any

import numpy as np

from . import special
from .batch import ARRAYS
from .declaration import LARGEST_COUNT, Distribution
from .functions import Numbers
from .rounding import LARGEST, SMALLEST

_MOST_STEPS = 100


def log_tails(distribution: Distribution, parameters: list[Any], x: Numbers) -> Numbers:
    """log P(X =< x) and log P(X > x), for any number x."""
    assert distribution.log_cdf and distribution.log_survival
    low, high = distribution.bounds(*parameters)
    x = np.asarray(x, float) if distribution.continuous else np.floor(np.asarray(x, float))
    under, over = x <= low if distribution.continuous else x < low, x >= high
    with np.errstate(all="ignore"):
        x = np.clip(x, low, high)
        below = distribution.log_cdf(ARRAYS, x, *parameters)
        above = distribution.log_survival(ARRAYS, x, *parameters)
    return (
        np.where(under, -np.inf, np.where(over, 0.0, below)),
        np.where(under, 0.0, np.where(over, -np.inf, above)),
    )


def score_of(distribution: Distribution, parameters: list[Any], x: Numbers) -> Numbers:
    below, above = log_tails(distribution, parameters, x)
    score = special.normal_quantile(np.minimum(below, above))
    return np.where(below < above, score, -score)


def value_at(distribution: Distribution, parameters: list[Any], scores: Numbers) -> Numbers:
    """The least value whose score is at least this."""
    with np.errstate(all="ignore"):
        if not distribution.continuous:
            return _count_at(distribution, parameters, scores)
        if distribution.at_score:
            values = distribution.at_score(ARRAYS, scores, *parameters)
        else:
            values = _real_at(distribution, parameters, scores)
    return within_support(distribution, parameters, values)


def within_support(distribution: Distribution, parameters: list[Any], values: Numbers) -> Numbers:
    """Real values, moved off the ends of the support if they were rounded to one."""
    low, high = (np.asarray(end, float) for end in distribution.bounds(*parameters))
    low = np.where(low == 0, SMALLEST, np.maximum(np.nextafter(low, high), -LARGEST))
    return np.clip(values, low, np.minimum(np.nextafter(high, low), LARGEST))


def _count_at(distribution: Distribution, parameters: list[Any], scores: Numbers) -> Numbers:
    """Double a step until it passes the value, then halve the bracket."""
    wanted = special.log_normal_cdf(-abs(scores))
    low, high = distribution.bounds(*parameters)
    short = np.zeros(len(scores)) + low - 1
    enough = np.zeros(len(scores)) + np.minimum(high, LARGEST_COUNT)
    for step in range(2 * _MOST_STEPS):
        middle = np.minimum(np.floor((short + enough) / 2), short + 2.0**step)
        open_ = (middle > short) & (middle < enough)
        if not open_.any():
            break
        below, above = log_tails(distribution, parameters, middle)
        reached = np.where(scores < 0, below >= wanted, above <= wanted)
        short = np.where(open_ & ~reached, middle, short)
        enough = np.where(open_ & reached, middle, enough)
    return enough.astype(np.int64)


def _real_at(distribution: Distribution, parameters: list[Any], scores: Numbers) -> Numbers:
    """Newton's method on the logarithm of the nearer tail, kept within a bracket.

    It works on a coordinate t that spans the support, and in which far tails are nearly straight.
    """
    low, high = distribution.bounds(*parameters)
    centre = 0.0 if distribution.location is None else parameters[distribution.location]
    unit = 1.0 if distribution.scale is None else parameters[distribution.scale]

    def value_and_slope(t: Numbers) -> tuple[Numbers, Numbers]:
        if np.all(np.isinf(low)):
            return centre + unit * np.sinh(t), unit * np.cosh(t)
        if np.all(np.isinf(high)):
            return low + unit * np.exp(t), unit * np.exp(t)
        return low + (high - low) / (1 + np.exp(-t)), (high - low) / (2 + 2 * np.cosh(t))

    wanted, lower = special.log_normal_cdf(-abs(scores)), scores < 0
    t = np.zeros(len(scores))
    left, right = t - 700, t + 700
    for step in range(_MOST_STEPS):
        x, slope = value_and_slope(t)
        tail = np.where(lower, *log_tails(distribution, parameters, x))
        excess = np.where(lower, tail - wanted, wanted - tail)
        left, right = np.where(excess < 0, t, left), np.where(excess < 0, right, t)
        settled = (abs(excess) < 1e-9) | (right - left < 1e-13)
        if settled.all():
            break
        rate = slope * np.exp(distribution.log_density(ARRAYS, x, *parameters) - tail)
        guess = t - np.clip(excess / rate, -(2.0**step), 2.0**step)
        usable = (guess > left) & (guess < right) & (step < 12 or step % 2 == 0)
        t = np.where(settled, t, np.where(usable, guess, (left + right) / 2))
    return x
