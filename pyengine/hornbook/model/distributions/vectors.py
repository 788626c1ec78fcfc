"""Distributions over lists of numbers. A value is an array whose last axis runs along the list."""

from itertools import combinations_with_replacement, pairwise
from math import comb, inf, log, pi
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
    Functions,
    Numbers,
    Parameter,
    Support,
    declare,
)
from .finite import ADDS_UP, SHARE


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


def _gaussian_log_density(f: Functions, x: Numbers, mean: Numbers, rows: Numbers) -> Numbers:
    import numpy as np

    factor = _cholesky(_matrix(rows))
    if factor is None:
        message = (
            "A gaussian whose covariance is singular has no density, so its value cannot be"
            " observed. Add a little noise to the covariance's diagonal."
        )
        raise explained(("evaluation_error", "undefined"), message)
    noise = (np.linalg.inv(factor) @ (x - _vector(mean))[..., None])[..., 0]
    log_volume = f.log(factor.diagonal(0, -2, -1)).sum(-1)
    return -0.5 * ((noise * noise).sum(-1) + len(mean) * log(2 * pi)) - log_volume


MULTIVARIATE_GAUSSIAN = Distribution(
    "gaussian",
    (Parameter("mean", REAL, 1), Parameter("covariance", REAL, 2)),
    Support.REAL_VECTOR,
    draw=_draw_gaussian,
    log_density=_gaussian_log_density,
    contains=lambda x, mean, rows: x.shape[-1] == len(mean) and (abs(x) < inf).all(-1),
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
    return parts / parts.sum(-1, keepdims=True)


def _dirichlet_log_density(f: Functions, x: Numbers, alphas: list[Numbers]) -> Numbers:
    alpha = _vector(alphas)
    return (f.times_log(alpha - 1, x) - f.log_gamma(alpha)).sum(-1) + f.log_gamma(alpha.sum(-1))


declare(
    Distribution(
        "dirichlet",
        (Parameter("alpha", POSITIVE, 1),),
        Support.REAL_VECTOR,
        draw=_draw_dirichlet,
        log_density=_dirichlet_log_density,
        contains=lambda x, alphas: (
            x.shape[-1] == len(alphas) and (x >= 0).all(-1) & (abs(x.sum(-1) - 1) <= ROUNDING)
        ),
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


declare(
    Distribution(
        "multinomial",
        (Parameter("number of trials", COUNT), Parameter("probability", SHARE, 1)),
        Support.INTEGER_VECTOR,
        draw=lambda rng, size, n, ps: rng.multinomial(whole(n), _shares(ps), size),
        log_density=lambda f, k, n, ps: (
            f.log_gamma(n + 1) + (f.times_log(k, _shares(ps)) - f.log_gamma(k + 1)).sum(-1)
        ),
        contains=lambda k, n, ps: k.shape[-1] == len(ps) and (k >= 0).all(-1) & (k.sum(-1) == n),
        conditions=(ADDS_UP,),
        listed=lambda n, ps: _splits(whole(n), len(ps)),
    )
)
