"""Distributions over the real numbers."""

from math import inf, pi

from .declaration import POSITIVE, REAL, Condition, Distribution, Parameter, Support, declare

GAUSSIAN = declare(
    Distribution(
        "gaussian",
        (Parameter("mean", REAL), Parameter("variance", POSITIVE)),
        Support.REAL,
        draw=lambda rng, size, mean, variance: mean + variance**0.5 * rng.standard_normal(size),
        log_density=lambda f, x, mean, variance: (
            -0.5 * ((x - mean) * (x - mean) / variance + f.log(2 * pi * variance))
        ),
        contains=lambda x, mean, variance: abs(x) < inf,
    ),
    "norm",
)

declare(
    Distribution(
        "uniform_dens",
        (Parameter("low end", REAL), Parameter("high end", REAL)),
        Support.REAL,
        draw=lambda rng, size, low, high: low + (high - low) * rng.random(size),
        log_density=lambda f, x, low, high: -f.log(high - low),
        contains=lambda x, low, high: (low <= x) & (x <= high),
        conditions=(Condition("the low end must be below the high end", lambda a, b: a < b),),
    ),
    "uniform",
)

declare(
    Distribution(
        "exponential",
        (Parameter("rate", POSITIVE),),
        Support.REAL,
        draw=lambda rng, size, rate: rng.standard_exponential(size) / rate,
        log_density=lambda f, x, rate: f.log(rate) - rate * x,
        contains=lambda x, rate: x >= 0,
    )
)

declare(
    Distribution(
        "gamma",
        (Parameter("shape", POSITIVE), Parameter("scale", POSITIVE)),
        Support.REAL,
        draw=lambda rng, size, shape, scale: rng.standard_gamma(shape, size) * scale,
        log_density=lambda f, x, shape, scale: (
            f.times_log(shape - 1, x / scale) - x / scale - f.log_gamma(shape) - f.log(scale)
        ),
        contains=lambda x, shape, scale: (x >= 0) & (x < inf),
    )
)

declare(
    Distribution(
        "beta",
        (Parameter("alpha", POSITIVE), Parameter("beta", POSITIVE)),
        Support.REAL,
        draw=lambda rng, size, a, b: rng.beta(a, b, size),
        log_density=lambda f, x, a, b: (
            f.times_log(a - 1, x)
            + f.times_log1p(b - 1, -x)
            + (f.log_gamma(a + b) - f.log_gamma(a) - f.log_gamma(b))
        ),
        contains=lambda x, a, b: (x >= 0) & (x <= 1),
    )
)
