"""Distributions over the positive real numbers."""

from math import inf, log, pi

from .continuous import SCALE, cauchy_log_density, normal_log_density, square
from .declaration import POSITIVE, REAL, Distribution, Parameter, Support, declare
from .functions import Functions, Numbers
from .rounding import positive

SHAPE = Parameter("shape", POSITIVE)


def _from_zero(*_: Numbers) -> tuple[float, float]:
    return 0, inf


def _power(f: Functions, x: Numbers, exponent: Numbers) -> Numbers:
    return f.exp(exponent * f.log(x))


declare(
    Distribution(
        "exponential",
        (Parameter("rate", POSITIVE),),
        Support.REAL,
        bounds=_from_zero,
        draw=lambda rng, size, rate: positive(rng.standard_exponential(size) / rate),
        log_density=lambda f, x, rate: f.log(rate) - rate * x,
        log_cdf=lambda f, x, rate: f.log(-f.expm1(-rate * x)),
        log_survival=lambda f, x, rate: -rate * x,
        at_score=lambda f, z, rate: -f.log_normal_cdf(-z) / rate,
        frame=lambda f, rate: (-f.log(rate), 1.0),
        middle=lambda f, rate: 1 / rate,
    )
)

declare(
    Distribution(
        "gamma",
        (SHAPE, SCALE),
        Support.REAL,
        bounds=_from_zero,
        draw=lambda rng, size, shape, scale: positive(rng.standard_gamma(shape, size) * scale),
        log_density=lambda f, x, shape, scale: (
            f.times_log(shape - 1, x / scale) - x / scale - (f.log_gamma(shape) + f.log(scale))
        ),
        log_cdf=lambda f, x, shape, scale: f.log_gamma_below(shape, x / scale),
        log_survival=lambda f, x, shape, scale: f.log_gamma_above(shape, x / scale),
        middle=lambda f, shape, scale: shape * scale,
        tail=lambda shape, scale: shape,
        scale=1,
    )
)

declare(
    Distribution(
        "inverse_gamma",
        (SHAPE, SCALE),
        Support.REAL,
        bounds=_from_zero,
        draw=lambda rng, size, shape, scale: 1 / positive(rng.standard_gamma(shape, size) / scale),
        log_density=lambda f, x, shape, scale: (
            (shape * f.log(scale) - f.log_gamma(shape)) - (shape + 1) * f.log(x) - scale / x
        ),
        log_cdf=lambda f, x, shape, scale: f.log_gamma_above(shape, scale / x),
        log_survival=lambda f, x, shape, scale: f.log_gamma_below(shape, scale / x),
        middle=lambda f, shape, scale: scale / shape,
        tail=lambda shape, scale: shape,
        excludes_low=True,
        scale=1,
    )
)

declare(
    Distribution(
        "lognormal",
        (Parameter("mean", REAL), Parameter("standard deviation", POSITIVE)),
        Support.REAL,
        bounds=_from_zero,
        draw=lambda rng, size, mean, deviation: positive(rng.lognormal(mean, deviation, size)),
        log_density=lambda f, x, mean, deviation: (
            normal_log_density(f, f.log(x), mean, deviation) - f.log(x)
        ),
        log_cdf=lambda f, x, mean, deviation: f.log_normal_cdf((f.log(x) - mean) / deviation),
        log_survival=lambda f, x, mean, deviation: f.log_normal_cdf((mean - f.log(x)) / deviation),
        at_score=lambda f, z, mean, deviation: f.exp(mean + deviation * z),
        frame=lambda f, mean, deviation: (mean, deviation),
        middle=lambda f, mean, deviation: f.exp(mean),
        excludes_low=True,
    )
)

declare(
    Distribution(
        "half_normal",
        (SCALE,),
        Support.REAL,
        bounds=_from_zero,
        draw=lambda rng, size, scale: positive(scale * abs(rng.standard_normal(size))),
        log_density=lambda f, x, scale: normal_log_density(f, x, 0.0, scale) + log(2),
        log_cdf=lambda f, x, scale: f.log_gamma_below(0.5, 0.5 * square(x / scale)),
        log_survival=lambda f, x, scale: f.log_normal_cdf(-x / scale) + log(2),
        scale=0,
    )
)

declare(
    Distribution(
        "half_cauchy",
        (SCALE,),
        Support.REAL,
        bounds=_from_zero,
        draw=lambda rng, size, scale: positive(scale * abs(rng.standard_cauchy(size))),
        log_density=lambda f, x, scale: cauchy_log_density(f, x, 0.0, scale) + log(2),
        log_cdf=lambda f, x, scale: f.log(f.atan2(x, scale) * (2 / pi)),
        log_survival=lambda f, x, scale: f.log(f.atan2(scale, x) * (2 / pi)),
        scale=0,
    )
)

declare(
    Distribution(
        "weibull",
        (SHAPE, SCALE),
        Support.REAL,
        bounds=_from_zero,
        draw=lambda rng, size, shape, scale: positive(scale * rng.weibull(shape, size)),
        log_density=lambda f, x, shape, scale: (
            f.log(shape / scale) + f.times_log(shape - 1, x / scale) - _power(f, x / scale, shape)
        ),
        log_cdf=lambda f, x, shape, scale: f.log(-f.expm1(-_power(f, x / scale, shape))),
        log_survival=lambda f, x, shape, scale: -_power(f, x / scale, shape),
        at_score=lambda f, z, shape, scale: scale * _power(f, -f.log_normal_cdf(-z), 1 / shape),
        tail=lambda shape, scale: shape,
        scale=1,
    )
)
