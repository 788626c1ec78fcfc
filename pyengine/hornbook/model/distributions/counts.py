"""Distributions over the integers."""

from .declaration import (
    COUNT,
    LARGEST_COUNT,
    MOST_LISTED,
    POSITIVE,
    Condition,
    Distribution,
    Domain,
    Numbers,
    Parameter,
    Support,
    declare,
)

# A probability this little above 1 is a rounding error, and counts as 1.
ROUNDING = 1e-9
BELOW, ABOVE = "below", "above"

_RATE = Domain("from 0 to 10^18", lambda rate: (rate >= 0) & (rate <= LARGEST_COUNT))
_CHANCE = Domain("from 10^-16 to 1", lambda p: (p >= 1e-16) & (p <= 1))
_ANY_NUMBER = Domain("a number", lambda p: p == p)


def whole(count: Numbers) -> Numbers:
    """A count that may have been computed as a float."""
    return int(count) if isinstance(count, int | float) else count.astype("int64", copy=False)


declare(
    Distribution(
        "poisson",
        (Parameter("rate", _RATE),),
        Support.INTEGER,
        draw=lambda rng, size, rate: rng.poisson(rate, size),
        log_density=lambda f, k, rate: f.times_log(k, rate) - rate - f.log_gamma(k + 1),
        contains=lambda k, rate: k >= 0,
    )
)

declare(
    Distribution(
        "binomial",
        (Parameter("number of trials", COUNT), Parameter("probability", _ANY_NUMBER)),
        Support.INTEGER,
        draw=lambda rng, size, n, p: rng.binomial(whole(n), p, size),
        log_density=lambda f, k, n, p: (
            (f.log_gamma(n + 1) - f.log_gamma(k + 1) - f.log_gamma(n - k + 1))
            + f.times_log(k, p)
            + f.times_log1p(n - k, -p)
        ),
        contains=lambda k, n, p: (k >= 0) & (k <= n),
        straying=1,
        listed=lambda n, p: range(whole(n) + 1) if n < MOST_LISTED else None,
    )
)

declare(
    Distribution(
        "geometric",
        (Parameter("probability", _CHANCE),),
        Support.INTEGER,
        draw=lambda rng, size, p: rng.geometric(p, size),
        log_density=lambda f, k, p: f.times_log1p(k - 1, -p) + f.log(p),
        contains=lambda k, p: k >= 1,
    )
)

declare(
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
        contains=lambda k, r, p: k >= 0,
        conditions=(
            Condition(
                "the count must stay below 10^18",
                lambda r, p: (r + 10 * r**0.5) * (1 - p) <= LARGEST_COUNT * p,
            ),
        ),
    ),
    "pascal",
)
