"""Fitting pulls to a few hundred weighted worlds, for sites where both outcomes can hold."""

from typing import NamedTuple

import numpy as np

from ..estimates.samples import Array, effective_size, relative_weights
from .scout import Scout
from .sites import Site

_ROUNDS = 4
_LEAST_HEDGE = 0.4
_CAUTION = 0.7  # a fitted pull falls short, as the trial may have missed some worlds
_INFORMATIVE_SIZE = 25


class Trial(NamedTuple):
    """A row for each world that met the evidence. The first three have a column for each site."""

    visits: Array
    hits: Array
    priors: Array  # the hits that the prior would have led one to expect
    log_weights: Array
    orders: Array

    @property
    def weights(self) -> Array:
        weights = relative_weights(self.log_weights, self.orders)[0]
        return weights / weights.sum()

    @property
    def is_informative(self) -> bool:
        return effective_size(self.weights) >= _INFORMATIVE_SIZE


def fit_contested(scout: Scout, worlds: int, hidden_too: bool) -> None:
    """Pull each contested site so that it hits about as often as it does in the posterior."""
    sites = [site for site in scout.sites.all() if site.is_fitted]
    if sites and hidden_too and not any(site.continuous for site in sites):
        sites += [
            site
            for site in scout.sites.all()
            if site.visits == 1 and len(site.outcomes) == 2 and not site.contested
        ]
    for _ in range(_ROUNDS if sites else 0):
        trial = _weighted_worlds(scout, sites, worlds)
        if len(trial.orders) < 10:
            return
        pulls = _fitted_pulls(trial, [s.continuous for s in sites], [s.pull for s in sites])
        for site, pull in zip(sites, pulls, strict=True):
            least = site.hedge * _LEAST_HEDGE / len(sites)  # never give up a rare explanation
            site.pull = least if least and pull / least < 1 else pull
        if trial.is_informative:
            return


def _weighted_worlds(scout: Scout, sites: list[Site], tries: int) -> Trial:
    guide, columns = scout.guide, {site: i for i, site in enumerate(sites)}
    counts, log_weights, orders = [], [], []
    work = 300 * tries
    while tries and work > 0:
        if scout.meets(lambda site: site.pull):
            rows = [[0.0, 0.0, 0.0] for _ in sites]
            for site, hit, prior, _ in scout.visits:
                if site in columns:
                    row = rows[columns[site]]
                    row[:] = row[0] + 1, row[1] + hit, row[2] + prior
            counts.append(rows)
            log_weights.append(guide.log_weight)
            orders.append(guide.order)
        tries -= 1
        work -= scout.values.reads
    visits, hits, priors = np.array(counts).reshape(-1, len(sites), 3).transpose(2, 0, 1)
    return Trial(visits, hits, priors, np.array(log_weights), np.array(orders))


def _fitted_pulls(trial: Trial, is_real: list[bool], pulls: list[float]) -> list[float]:
    """Better pulls for the trial's sites, which had these."""
    with np.errstate(all="ignore"):
        rates, noise = _weighted_rates(trial)
        if not trial.is_informative:
            trust = effective_size(trial.weights) / _INFORMATIVE_SIZE
            regressed, noise = _regressed_rates(trial)
            rates = np.where(np.isnan(rates), regressed, regressed + trust * (rates - regressed))
        priors = trial.priors.sum(0) / trial.visits.sum(0)
    fitted = []
    for column, (rate, prior) in enumerate(zip(rates.tolist(), priors.tolist(), strict=True)):
        if is_real[column] and _hides_a_point_mass(trial, column):
            fitted.append(0.1)
        elif not np.isfinite(rate + prior):
            fitted.append(pulls[column])
        elif is_real[column]:
            fitted.append(min(max(rate, 0.2), 0.8))
        elif (
            abs(rate - prior) <= 2 * noise[column] and rate < 3 * prior and 1 - rate < 3 - 3 * prior
        ):
            fitted.append(0.0)
        else:
            fitted.append(_CAUTION * (rate - prior) / (1 - prior if rate > prior else prior))
    return fitted


def _hides_a_point_mass(trial: Trial, column: int) -> bool:
    """Whether leaving the number unforced gives worlds with fewer densities, which win."""
    hits = trial.hits[:, column]
    forced, drawn = trial.orders[hits > 0], trial.orders[trial.visits[:, column] > hits]
    return bool(len(forced) and len(drawn) and drawn.mean() < forced.mean() - 0.5)


def _weighted_rates(trial: Trial) -> tuple[Array, Array]:
    """Each site's share of hits in the posterior, and its standard error (cross-entropy)."""
    weights = trial.weights
    visits = weights @ trial.visits
    return weights @ trial.hits / visits, 0.5 / np.sqrt(effective_size(weights) * visits)


def _regressed_rates(trial: Trial) -> tuple[Array, Array]:
    """The same where a few worlds carry all the weight.

    Every world still tells how much a hit adds to the log weight. That, found by ridge
    regression, corrects the odds of a hit in the trial.
    """
    rows = trial.orders == trial.orders.min()
    visits, hits, logs = trial.visits[rows], trial.hits[rows], trial.log_weights[rows]
    totals = visits.sum(0)
    shares = (hits.sum(0) + 0.5) / (totals + 1)
    surprises = hits - shares * visits
    gram = surprises.T @ surprises + 3 * np.eye(len(shares))
    gains = np.linalg.solve(gram, surprises.T @ (logs - logs.mean()))
    odds = shares / (1 - shares) * np.exp(gains.clip(-5, 5))
    return np.where(totals >= 10, odds / (1 + odds), np.nan), 0.25 / np.sqrt(totals)
