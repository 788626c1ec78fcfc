"""Distributions over the integers."""

from math import inf
from typing import Any

from .declaration import (
    COUNT,
    LARGEST_COUNT,
    MOST_LISTED,
    POSITIVE,
    PROBABILITY,
    Condition,
    Distribution,
    Domain,
    Parameter,
    Support,
    declare,
)
from .functions import Numbers

# A probability this little above 1 is a rounding error, and counts as 1.
ROUNDING = 1e-9
BELOW, ABOVE = "below", "above"

_FEW_TRIALS, _MANY_DRAWS = 4, 200

_RATE = Domain("from 0 to 10^18", lambda rate: (rate >= 0) & (rate <= LARGEST_COUNT), 0)
_CHANCE = Domain("from 10^-16 to 1", lambda p: (p >= 1e-16) & (p <= 1), 0, 1)
_ANY_NUMBER = Domain("a number", lambda p: p == p, 0, 1)


def whole(count: Numbers) -> Numbers:
    """A count that may have been computed as a float."""
    return int(count) if isinstance(count, int | float) else count.astype("int64", copy=False)


def _raised(mean: Numbers, power: float) -> Numbers:
    """A mean far below 1 is the chance of a rare event, and goes to that power."""
    mean = mean + 1e-300
    return mean * (mean / (1 + mean)) ** (power - 1)


def _widened_binomial(power: float, n: Numbers, p: Numbers) -> tuple[Any, ...]:
    hits, misses = _raised(n * p, power), _raised(n * (1 - p), power)
    weight = (n + 1) * power / (1 - power) / (hits + misses)
    return BETA_BINOMIAL, n, weight * hits, weight * misses


def _binomial(rng: Any, size: int | None, n: Numbers, p: Numbers) -> Numbers:
    """NumPy sets its method up anew whenever a parameter changes, so few trials are just made."""
    n = whole(n)
    if (
        size is None
        or size < _MANY_DRAWS
        or (most := n if type(n) is int else int(n.max())) > _FEW_TRIALS
    ):
        return rng.binomial(n, p, size)
    import numpy as np

    hits = np.zeros(size, np.int8)
    for trial in range(most):
        is_hit = rng.random(size) < p
        hits += is_hit if type(n) is int else is_hit & (n > trial)
    return hits.astype(np.int64)


def _up_to(trials: Numbers, *_: Numbers) -> range | None:
    return range(whole(trials) + 1) if trials < MOST_LISTED else None


declare(
    Distribution(
        "poisson",
        (Parameter("rate", _RATE),),
        Support.INTEGER,
        draw=lambda rng, size, rate: rng.poisson(rate, size),
        log_density=lambda f, k, rate: f.times_log(k, rate) - rate - f.log_gamma(k + 1),
        bounds=lambda rate: (0, inf),
        log_cdf=lambda f, k, rate: f.log_gamma_above(k + 1, rate),
        log_survival=lambda f, k, rate: f.log_gamma_below(k + 1, rate),
        widened=lambda power, rate: (
            NEGATIVE_BINOMIAL,
            _raised(rate, power) * power / (1 - power),
            power,
        ),
    )
)

declare(
    Distribution(
        "binomial",
        (Parameter("number of trials", COUNT), Parameter("probability", _ANY_NUMBER)),
        Support.INTEGER,
        draw=_binomial,
        log_density=lambda f, k, n, p: (
            f.log_choose(n, k) + f.times_log(k, p) + f.times_log1p(n - k, -p)
        ),
        bounds=lambda n, p: (0, n),
        log_cdf=lambda f, k, n, p: f.log_beta_above(k + 1, n - k, p),
        log_survival=lambda f, k, n, p: f.log_beta_below(k + 1, n - k, p),
        widened=_widened_binomial,
        straying=1,
        listed=_up_to,
    )
)

declare(
    Distribution(
        "bernoulli",
        (Parameter("probability", PROBABILITY),),
        Support.INTEGER,
        draw=lambda rng, size, p: whole(rng.random(size) < p),
        log_density=lambda f, k, p: f.times_log(k, p) + f.times_log1p(1 - k, -p),
        bounds=lambda p: (0, 1),
        log_cdf=lambda f, k, p: f.times_log1p(1 - k, -p),
        log_survival=lambda f, k, p: f.log((1 - k) * p),
        shares=lambda p: [1 - p, p],
        listed=lambda p: range(2),
    )
)

BETA_BINOMIAL = declare(
    Distribution(
        "beta_binomial",
        (
            Parameter("number of trials", COUNT),
            Parameter("alpha", POSITIVE),
            Parameter("beta", POSITIVE),
        ),
        Support.INTEGER,
        draw=lambda rng, size, n, a, b: rng.binomial(whole(n), rng.beta(a, b, size), size),
        log_density=lambda f, k, n, a, b: (
            f.log_choose(n, k) + f.log_beta(k + a, n - k + b) - f.log_beta(a, b)
        ),
        bounds=lambda n, a, b: (0, n),
        widened=lambda power, n, a, b: (None, n, a * power, b * power),
        listed=_up_to,
    )
)

declare(
    Distribution(
        "geometric",
        (Parameter("probability", _CHANCE),),
        Support.INTEGER,
        draw=lambda rng, size, p: rng.geometric(p, size),
        log_density=lambda f, k, p: f.times_log1p(k - 1, -p) + f.log(p),
        bounds=lambda p: (1, inf),
        log_cdf=lambda f, k, p: f.log(-f.expm1(k * f.log1p(-p))),
        log_survival=lambda f, k, p: k * f.log1p(-p),
        widened=lambda power, p: (None, p * power),
    )
)

NEGATIVE_BINOMIAL: Distribution = declare(
    Distribution(
        "negative_binomial",
        (Parameter("number of successes", POSITIVE), Parameter("probability", _CHANCE)),
        Support.INTEGER,
        draw=lambda rng, size, r, p: rng.negative_binomial(r, p, size),
        log_density=lambda f, k, r, p: (
            (f.log_gamma(k + r) - f.log_gamma(k + 1) - f.log_gamma(r))
            + r * f.log(p)
            + f.times_log1p(k, -p)
        ),
        bounds=lambda r, p: (0, inf),
        log_cdf=lambda f, k, r, p: f.log_beta_below(r, k + 1, p),
        log_survival=lambda f, k, r, p: f.log_beta_above(r, k + 1, p),
        widened=lambda power, r, p: (None, r * power, p * power / (1 - p + p * power)),
        conditions=(
            Condition(
                "the count must stay below 10^18",
                lambda r, p: (r + 10 * r**0.5) * (1 - p) <= LARGEST_COUNT * p,
            ),
        ),
    ),
    "pascal",
)
