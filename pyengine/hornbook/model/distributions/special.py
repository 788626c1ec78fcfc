"""Special functions on arrays, which NumPy lacks. Tails are logarithms, so far ones keep digits."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from .functions import Numbers

_STIRLING_FROM = 12
_LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)
_ERFC_CENTRE = 3.75
_MOST_TERMS = 20_000
# From here a series would be too long, and a normal approximation is good to many digits.
_HUGE_SHAPE = 1e6


def log_gamma(x: Numbers) -> Numbers:
    """Stirling's series, with small arguments first raised by Gamma(x + 1) = x Gamma(x)."""
    x = np.asarray(x, float)
    if not x.ndim and 0 < x < 1e300:
        return np.float64(math.lgamma(x))
    small = x < _STIRLING_FROM
    raised_by = np.ones_like(x)
    if small.any():
        for step in range(_STIRLING_FROM):
            raised_by *= np.where(small, x + step, 1.0)
        x = x + _STIRLING_FROM * small
    s = 1 / (x * x)
    series = (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / x
    return (x - 0.5) * np.log(x) - x + _LOG_ROOT_TWO_PI + series - np.log(raised_by)


def digamma(x: Numbers) -> Numbers:
    """The derivative of `log_gamma`, for x above 0."""
    x = np.asarray(x, float)
    lowered_by = sum(1 / (x + step) for step in range(_STIRLING_FROM))
    x = x + _STIRLING_FROM
    s = 1 / (x * x)
    series = s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s * (1 / 240 - s / 132))))
    return np.log(x) - 0.5 / x - series - lowered_by


def log_complement(log_p: Numbers) -> Numbers:
    """log(1 - p)."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(log_p > -0.7, np.log(-np.expm1(log_p)), np.log1p(-np.exp(log_p)))


@cache
def _erfc_polynomial() -> Numbers:
    """(1 + 2x) exp(x^2) erfc(x), which is nearly flat, in t = (x - c) / (x + c)."""

    def flattened(t: float) -> float:
        x = _ERFC_CENTRE * (1 + t) / (1 - t)
        if x < 3:
            return (1 + 2 * x) * math.exp(x * x) * math.erfc(x)
        fraction = x
        for step in range(80, 0, -1):
            fraction = x + 0.5 * step / fraction
        return (1 + 2 * x) / (fraction * math.sqrt(math.pi))

    nodes = np.cos(np.pi * (np.arange(23) + 0.5) / 23)
    return np.linalg.solve(np.vander(nodes), [flattened(t) for t in nodes.tolist()])


def log_normal_cdf(z: Numbers) -> Numbers:
    z = np.asarray(z, float)
    x = np.minimum(abs(z), 1e150) * math.sqrt(0.5)
    flattened = np.polyval(_erfc_polynomial(), (x - _ERFC_CENTRE) / (x + _ERFC_CENTRE))
    tail = np.log(flattened / (2 + 4 * x)) - 0.5 * z * z
    return np.where(z < 0, tail, np.log1p(-np.exp(tail)))


def normal_quantile(log_p: Numbers) -> Numbers:
    """The inverse of `log_normal_cdf`, by Newton's method on the nearer tail."""
    log_p = np.asarray(log_p, float)
    lower = log_p < math.log(0.5)
    tail = np.maximum(np.where(lower, log_p, log_complement(log_p)), -1e8)
    root = np.sqrt(-2 * tail)
    z = np.log(root * root * 2 * math.pi + 1) / (2 * root) - root
    for _ in range(4):
        here = log_normal_cdf(z)
        z = z - (here - tail) * np.exp(here + 0.5 * z * z + _LOG_ROOT_TWO_PI)
    return np.where(lower, z, -z)


def _continued_fraction(first: Numbers, terms: Callable[[int], tuple[Numbers, Numbers]]) -> Numbers:
    """first + a1 / (b1 + a2 / (b2 + ...)), by Lentz's method."""
    value = upper = first
    lower = np.zeros_like(first)
    for step in range(1, _MOST_TERMS):
        a, b = terms(step)
        lower = 1 / (b + a * lower + 1e-300)
        upper = b + a / upper + 1e-300
        change = upper * lower
        value = value * change
        if step % 4 == 0 and not (abs(change - 1) > 1e-14).any():
            break
    return value


def _gamma_tails(shape: Numbers, x: Numbers) -> tuple[Numbers, Numbers]:
    shape, x = np.broadcast_arrays(np.asarray(shape, float), np.clip(x, 0, 1e300))
    below, above = np.full(x.shape, np.nan), np.full(x.shape, np.nan)
    with np.errstate(all="ignore"):
        front = np.asarray(shape * np.log(x) - x - log_gamma(shape))
        huge = shape > _HUGE_SHAPE
        if (left := (x < shape + 1) & ~huge).any():
            a, at = shape[left], x[left]
            total = term = 1 / a
            for step in range(1, _MOST_TERMS):
                term = term * at / (a + step)
                total = total + term
                if step % 4 == 0 and not (term > 1e-16 * total).any():
                    break
            below[left] = np.minimum(front[left] + np.log(total), 0)
            above[left] = log_complement(below[left])
        if (right := (x >= shape + 1) & ~huge).any():
            a, first = shape[right], x[right] + 1 - shape[right]
            fraction = _continued_fraction(first, lambda n: (n * (a - n), first + 2 * n))
            above[right] = front[right] - np.log(fraction)
            below[right] = log_complement(above[right])
        if huge.any():  # the cube root is nearly normal
            a = shape[huge]
            z = (np.cbrt(x[huge] / a) - 1 + 1 / (9 * a)) * 3 * np.sqrt(a)
            below[huge], above[huge] = log_normal_cdf(z), log_normal_cdf(-z)
    return below, above


def log_gamma_below(shape: Numbers, x: Numbers) -> Numbers:
    return _gamma_tails(shape, x)[0]


def log_gamma_above(shape: Numbers, x: Numbers) -> Numbers:
    return _gamma_tails(shape, x)[1]


def _beta_tails(a: Numbers, b: Numbers, x: Numbers) -> tuple[Numbers, Numbers]:
    a, b, x = np.broadcast_arrays(np.asarray(a, float), np.asarray(b, float), np.clip(x, 0.0, 1.0))
    with np.errstate(all="ignore"):
        front = a * np.log(x) + b * np.log1p(-x) + log_gamma(a + b) - log_gamma(a) - log_gamma(b)
        # The fraction converges quickly only left of the mean.
        mirrored = x > (a + 1) / (a + b + 2)
        a, b, x = np.where(mirrored, b, a), np.where(mirrored, a, b), np.where(mirrored, 1 - x, x)

        def terms(step: int) -> tuple[Numbers, Numbers]:
            m = step // 2
            above = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
            return above * x / ((a + step - 1) * (a + step)), 1.0

        tail = np.minimum(front - np.log(a * _continued_fraction(np.ones(x.shape), terms)), 0)
        rest = log_complement(tail)
    return np.where(mirrored, rest, tail), np.where(mirrored, tail, rest)


def log_beta_below(a: Numbers, b: Numbers, x: Numbers) -> Numbers:
    return _beta_tails(a, b, x)[0]


def log_beta_above(a: Numbers, b: Numbers, x: Numbers) -> Numbers:
    return _beta_tails(a, b, x)[1]
