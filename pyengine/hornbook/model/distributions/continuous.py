"""Distributions over all the real numbers, or over an interval."""

from math import log, pi

from .declaration import POSITIVE, REAL, Condition, Distribution, Parameter, Support, declare
from .functions import Functions, Numbers
from .rounding import finite, inside_unit_interval

LOG_ROOT_TWO_PI = 0.5 * log(2 * pi)
LOCATION, SCALE = Parameter("location", REAL), Parameter("scale", POSITIVE)


def square(x: Numbers) -> Numbers:
    return x * x


def normal_log_density(f: Functions, x: Numbers, mean: Numbers, deviation: Numbers) -> Numbers:
    return -0.5 * square((x - mean) / deviation) - (f.log(deviation) + LOG_ROOT_TWO_PI)


def cauchy_log_density(f: Functions, x: Numbers, location: Numbers, scale: Numbers) -> Numbers:
    return -f.log1p(square((x - location) / scale)) - (f.log(scale) + log(pi))


GAUSSIAN = declare(
    Distribution(
        "gaussian",
        (Parameter("mean", REAL), Parameter("variance", POSITIVE)),
        Support.REAL,
        draw=lambda rng, size, mean, variance: mean + variance**0.5 * rng.standard_normal(size),
        log_density=lambda f, x, mean, variance: normal_log_density(f, x, mean, f.sqrt(variance)),
        log_cdf=lambda f, x, mean, variance: f.log_normal_cdf((x - mean) / f.sqrt(variance)),
        log_survival=lambda f, x, mean, variance: f.log_normal_cdf((mean - x) / f.sqrt(variance)),
        at_score=lambda f, z, mean, variance: mean + f.sqrt(variance) * z,
        location=0,
        variance=1,
    ),
    "norm",
)

declare(
    Distribution(
        "normal",
        (Parameter("mean", REAL), Parameter("standard deviation", POSITIVE)),
        Support.REAL,
        draw=lambda rng, size, mean, deviation: mean + deviation * rng.standard_normal(size),
        log_density=normal_log_density,
        log_cdf=lambda f, x, mean, deviation: f.log_normal_cdf((x - mean) / deviation),
        log_survival=lambda f, x, mean, deviation: f.log_normal_cdf((mean - x) / deviation),
        at_score=lambda f, z, mean, deviation: mean + deviation * z,
        location=0,
        scale=1,
    )
)

declare(
    Distribution(
        "cauchy",
        (LOCATION, SCALE),
        Support.REAL,
        draw=lambda rng, size, location, scale: location + scale * rng.standard_cauchy(size),
        log_density=cauchy_log_density,
        log_cdf=lambda f, x, location, scale: f.log(f.atan2(scale, location - x) / pi),
        log_survival=lambda f, x, location, scale: f.log(f.atan2(scale, x - location) / pi),
        tail=lambda location, scale: 1.0,
        location=0,
        scale=1,
    )
)


def _laplace_log_cdf(f: Functions, z: Numbers) -> Numbers:
    left, right = 0.5 * (z - f.abs(z)), 0.5 * (z + f.abs(z))  # one of them is 0
    return left + f.log1p(-0.5 * f.exp(-right))


declare(
    Distribution(
        "laplace",
        (LOCATION, SCALE),
        Support.REAL,
        draw=lambda rng, size, location, scale: rng.laplace(location, scale, size),
        log_density=lambda f, x, location, scale: -f.abs(x - location) / scale - f.log(2 * scale),
        log_cdf=lambda f, x, location, scale: _laplace_log_cdf(f, (x - location) / scale),
        log_survival=lambda f, x, location, scale: _laplace_log_cdf(f, (location - x) / scale),
        location=0,
        scale=1,
    )
)

declare(
    Distribution(
        "logistic",
        (LOCATION, SCALE),
        Support.REAL,
        draw=lambda rng, size, location, scale: rng.logistic(location, scale, size),
        log_density=lambda f, x, location, scale: (
            (location - x) / scale - 2 * f.softplus((location - x) / scale) - f.log(scale)
        ),
        log_cdf=lambda f, x, location, scale: -f.softplus((location - x) / scale),
        log_survival=lambda f, x, location, scale: -f.softplus((x - location) / scale),
        at_score=lambda f, z, location, scale: (
            location + scale * (f.log_normal_cdf(z) - f.log_normal_cdf(-z))
        ),
        location=0,
        scale=1,
    )
)


def _student_log_cdf(f: Functions, t: Numbers, freedom: Numbers) -> Numbers:
    # (1 + t / sqrt(freedom + t^2)) / 2 has a beta distribution. So written, nothing cancels.
    length = f.sqrt(freedom + t * t)
    share = (freedom / (length + f.abs(t)) + (t + f.abs(t))) / (2 * length)
    return f.log_beta_below(0.5 * freedom, 0.5 * freedom, share)


declare(
    Distribution(
        "student_t",
        (Parameter("degrees of freedom", POSITIVE), LOCATION, SCALE),
        Support.REAL,
        draw=lambda rng, size, n, location, scale: finite(
            location + scale * rng.standard_t(n, size)
        ),
        log_density=lambda f, x, n, location, scale: (
            -0.5 * (n + 1) * f.log1p(square((x - location) / scale) / n)
            - (f.log_beta(0.5 * n, 0.5) + 0.5 * f.log(n) + f.log(scale))
        ),
        log_cdf=lambda f, x, n, location, scale: _student_log_cdf(f, (x - location) / scale, n),
        log_survival=lambda f, x, n, location, scale: _student_log_cdf(
            f, (location - x) / scale, n
        ),
        tail=lambda n, location, scale: n,
        location=1,
        scale=2,
    )
)


declare(
    Distribution(
        "uniform_dens",
        (Parameter("low end", REAL), Parameter("high end", REAL)),
        Support.REAL,
        bounds=lambda low, high: (low, high),
        draw=lambda rng, size, low, high: low + (high - low) * rng.random(size),
        log_density=lambda f, x, low, high: -f.log(high - low),
        log_cdf=lambda f, x, low, high: f.log((x - low) / (high - low)),
        log_survival=lambda f, x, low, high: f.log((high - x) / (high - low)),
        at_score=lambda f, z, low, high: low + (high - low) * f.exp(f.log_normal_cdf(z)),
        frame=lambda f, low, high: (low, high - low),
        middle=lambda f, low, high: (low + high) / 2,
        conditions=(Condition("the low end must be below the high end", lambda a, b: a < b),),
    ),
    "uniform",
)

declare(
    Distribution(
        "beta",
        (Parameter("alpha", POSITIVE), Parameter("beta", POSITIVE)),
        Support.REAL,
        bounds=lambda a, b: (0, 1),
        draw=lambda rng, size, a, b: inside_unit_interval(rng.beta(a, b, size)),
        log_density=lambda f, x, a, b: (
            f.times_log(a - 1, x) + f.times_log1p(b - 1, -x) - f.log_beta(a, b)
        ),
        log_cdf=lambda f, x, a, b: f.log_beta_below(a, b, x),
        log_survival=lambda f, x, a, b: f.log_beta_above(a, b, x),
        middle=lambda f, a, b: a / (a + b),
        tail=lambda a, b: a * b / (a + b),
    )
)
