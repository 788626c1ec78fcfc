"""How well chains have mixed, after Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).

Draws are arrays by quantity, chain and move.
"""

from functools import lru_cache

import numpy as np

from ...circuits.tape.operations import Array
from ...model.distributions.special import normal_quantile

WANTED_SIZE = 1000
WORST_R_HAT = 1.01


def _halved(draws: Array) -> Array:
    half = draws.shape[2] // 2
    return np.concatenate([draws[:, :, :half], draws[:, :, -half:]], axis=1)


def r_hat(draws: Array) -> Array:
    halves = _halved(draws)
    length = halves.shape[2]
    within, between = halves.var(2, ddof=1).mean(1), halves.mean(2).var(1, ddof=1)
    ratio = np.divide(between, within, np.where(between > 0, np.inf, 1 / length), where=within > 0)
    return np.sqrt(1 - 1 / length + ratio)


def effective_size(draws: Array) -> Array:
    """By Geyer's initial monotone sequence. Chains that disagree stay correlated at every lag."""
    halves = _halved(draws)
    _, chains, length = halves.shape
    means = halves.mean(2, keepdims=True)
    padded = 1 << (2 * length - 1).bit_length()
    spectrum = np.fft.rfft(halves - means, padded)
    power = (np.square(spectrum.real) + np.square(spectrum.imag)).mean(1)
    covariances = np.fft.irfft(power, padded)[:, :length] / length
    variance = covariances[:, :1] + means.var(1, ddof=1)
    lost = covariances[:, :1] * length / (length - 1) - covariances
    correlations = 1 - np.divide(lost, variance, np.ones_like(lost), where=variance > 0)
    correlations[:, 0] = 1
    pairs = correlations[:, : length - 1 : 2] + correlations[:, 1::2]
    time = 2 * np.minimum.accumulate(pairs, axis=1).clip(0).sum(1) - 1
    return chains * length / np.maximum(time, 1 / np.log10(chains * length))


@lru_cache(2)
def _normal_scores(count: int) -> Array:
    return normal_quantile(np.log((np.arange(count) + 0.625) / (count + 0.25)))


def ranked(draws: Array) -> Array:
    """Each draw's normal score among those of its quantity. Equal draws share one."""
    flat = draws.reshape(len(draws), -1)
    scores = _normal_scores(flat.shape[1])
    result = np.empty(flat.shape)
    for row, own in zip(flat, result, strict=True):
        ordered = row[order := row.argsort()]
        middle = (ordered.searchsorted(ordered) + ordered.searchsorted(ordered, "right")) // 2
        own[order] = scores[middle]
    return result.reshape(draws.shape)


def judged(draws: Array) -> tuple[Array, Array]:
    """Each quantity's effective size for its bulk or its mean, and its R-hat for its bulk or its
    tails, whichever is worse."""
    scores = ranked(draws)
    sizes = np.fmin(effective_size(scores), effective_size(draws))
    sizes = np.where(scores.min((1, 2)) < scores.max((1, 2)), sizes, scores[0].size)
    return sizes, np.maximum(r_hat(scores), r_hat(ranked(abs(scores))))
