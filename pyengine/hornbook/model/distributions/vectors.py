"""Distributions over lists of numbers. A draw is an array whose last axis runs along the list."""

from itertools import combinations_with_replacement, pairwise
from math import comb, log, pi
from typing import Any

from ...terms.errors import explained
from ...terms.term import Term, make_list
from .counts import ROUNDING, whole
from .declaration import (
    COUNT,
    MOST_LISTED,
    POSITIVE,
    REAL,
    Condition,
    Distribution,
    Parameter,
    Support,
    declare,
)
from .finite import ADDS_UP, SHARE
from .functions import Functions, Numbers
from .rounding import positive


def _vector(numbers: list[Numbers]) -> Numbers:
    import numpy as np

    if all(isinstance(number, int | float) for number in numbers):
        return np.array(numbers, float)
    return np.stack(np.broadcast_arrays(*numbers), axis=-1).astype(float)


def _matrix(rows: list[list[Numbers]]) -> Numbers:
    cells = _vector([number for row in rows for number in row])
    return cells.reshape(*cells.shape[:-1], len(rows), len(rows))


def _shape(size: int | None, length: int) -> tuple[int, ...]:
    return (length,) if size is None else (size, length)


def _is_square(mean: list[Numbers], rows: list[list[Numbers]]) -> bool:
    return len(rows) == len(mean) > 0 and all(len(row) == len(mean) for row in rows)


def _is_covariance(_: list[Numbers], rows: list[list[Numbers]]) -> Numbers:
    import numpy as np

    matrix = _matrix(rows)
    skew = abs(matrix - matrix.swapaxes(-1, -2)).max((-1, -2))
    symmetric = skew <= 1e-8 * abs(matrix).max((-1, -2))
    if _cholesky(matrix) is not None:
        return symmetric
    spreads = np.linalg.eigvalsh(matrix)
    return symmetric & (spreads[..., 0] >= -1e-8 * spreads[..., -1])


def _cholesky(matrix: Numbers) -> Numbers | None:
    import numpy as np

    try:
        return np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return None


def _draw_gaussian(rng: Any, size: int | None, mean: Numbers, rows: Numbers) -> Numbers:
    import numpy as np

    matrix = _matrix(rows)
    factor = _cholesky(matrix)
    if factor is None:  # singular, as a Gaussian process on close points is
        spreads, directions = np.linalg.eigh(matrix)
        factor = directions * np.sqrt(spreads.clip(0))[..., None, :]
    noise = rng.standard_normal(_shape(size, len(mean)))
    return _vector(mean) + (factor @ noise[..., None])[..., 0]


def whitened(covariance: list[list[Numbers]], residuals: list[Numbers]) -> tuple[Numbers, Numbers]:
    """`Functions.whitened` for floats and arrays."""
    import numpy as np

    factor = _cholesky(_matrix(covariance))
    if factor is None:
        message = (
            "A gaussian whose covariance is singular has no density, so its value cannot be"
            " observed. Add a little noise to the covariance's diagonal."
        )
        raise explained(("evaluation_error", "undefined"), message)
    noise = (np.linalg.inv(factor) @ _vector(residuals)[..., None])[..., 0]
    return (noise * noise).sum(-1), np.log(factor.diagonal(0, -2, -1)).sum(-1)


def _gaussian_log_density(f: Functions, x: Numbers, mean: Numbers, rows: Numbers) -> Numbers:
    distance, log_volume = f.whitened(rows, [a - b for a, b in zip(x, mean, strict=True)])
    return -0.5 * (distance + len(mean) * log(2 * pi)) - log_volume


MULTIVARIATE_GAUSSIAN = Distribution(
    "gaussian",
    (Parameter("mean", REAL, 1), Parameter("covariance", REAL, 2)),
    Support.REAL_VECTOR,
    draw=_draw_gaussian,
    log_density=_gaussian_log_density,
    admits=lambda x, mean, rows: len(x) == len(mean),
    widened=lambda power, mean, rows: (None, mean, [[x / power for x in row] for row in rows]),
    conditions=(
        Condition("the covariance needs a row and a column for each mean", _is_square),
        Condition("the covariance must be symmetric and positive semi-definite", _is_covariance),
    ),
)


def _draw_dirichlet(rng: Any, size: int | None, alphas: list[Numbers]) -> Numbers:
    import numpy as np

    # A gamma draw of small shape underflows, so take Gamma(a + 1) * U^(1/a) in logarithms.
    alpha, shape = _vector(alphas), _shape(size, len(alphas))
    logs = np.log(rng.standard_gamma(alpha + 1, shape)) - rng.standard_exponential(shape) / alpha
    parts = np.exp(logs - logs.max(-1, keepdims=True))
    return positive(parts / parts.sum(-1, keepdims=True))


def _wider(alpha: Numbers, power: float) -> Numbers:
    """One that is small already stays about as it is, or its draws would all round to 0."""
    return alpha * (power + (1 - power) * 0.05 / (0.05 + alpha))


def _dirichlet_log_density(f: Functions, x: Numbers, alphas: list[Numbers]) -> Numbers:
    parts = [f.times_log(a - 1, part) - f.log_gamma(a) for part, a in zip(x, alphas, strict=True)]
    return f.total(parts) + f.log_gamma(f.total(alphas))


declare(
    Distribution(
        "dirichlet",
        (Parameter("alpha", POSITIVE, 1),),
        Support.REAL_VECTOR,
        draw=_draw_dirichlet,
        log_density=_dirichlet_log_density,
        bounds=lambda alphas: (0, 1),
        simplex=True,
        widened=lambda power, alphas: (None, [_wider(alpha, power) for alpha in alphas]),
        admits=lambda x, alphas: len(x) == len(alphas) and abs(sum(x) - 1) <= ROUNDING,
        conditions=(Condition("there must be at least one alpha", lambda alphas: bool(alphas)),),
    )
)


def _splits(total: int, parts: int) -> list[Term] | None:
    if comb(total + parts - 1, parts - 1) > MOST_LISTED:
        return None
    cuts = combinations_with_replacement(range(total + 1), parts - 1)
    return [make_list([b - a for a, b in pairwise((0, *cut, total))]) for cut in cuts]


def _shares(probabilities: list[Numbers]) -> Numbers:
    shares = _vector(probabilities).clip(0)
    return shares / shares.sum(-1, keepdims=True)


def _multinomial_log_mass(f: Functions, counts: Numbers, n: Numbers, ps: Numbers) -> Numbers:
    parts = [f.times_log(k, f.abs(p)) - f.log_gamma(k + 1) for k, p in zip(counts, ps, strict=True)]
    return f.log_gamma(n + 1) + f.total(parts) - n * f.log(f.total(ps))


declare(
    Distribution(
        "multinomial",
        (Parameter("number of trials", COUNT), Parameter("probability", SHARE, 1)),
        Support.INTEGER_VECTOR,
        draw=lambda rng, size, n, ps: rng.multinomial(whole(n), _shares(ps), size),
        log_density=_multinomial_log_mass,
        bounds=lambda n, ps: (0, n),
        admits=lambda k, n, ps: len(k) == len(ps) and sum(k) == n,
        conditions=(ADDS_UP,),
        listed=lambda n, ps: _splits(whole(n), len(ps)),
    )
)
