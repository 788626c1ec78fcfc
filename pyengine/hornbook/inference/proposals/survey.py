"""Looking for explanations that are rare beforehand and likely afterwards.

A trial spreads every rule, so that each rare outcome and each far tail turns up in some worlds. Its
weights tell how much worse sampling would be without a rule's spread, and so which to keep.
"""

from __future__ import annotations

from dataclasses import replace
from math import exp, inf, log
from typing import NamedTuple

import numpy as np

from ...prolog.watchdog import Interruption
from ...terms.errors import PrologError
from ...terms.term import Term
from ...worlds.sets import Crowded
from ..estimates.samples import relative_weights
from ..populations.batched import BatchedPopulation, BatchedWorlds
from ..populations.population import Population, Source
from .proposal import Proposal

_BATCH, _SINGLES = 1500, 60
_WORK_FOR_SINGLES, _MOST_SINGLES = 40_000, 1200
# Evidence that a survey misses is tempered, and world by world that costs a hundred surveys.
_PATIENCE, _FEWEST_MET = 10, 3
_WORTHWHILE = 1.5  # times the variance, without a spread


class Survey(NamedTuple):
    proposal: Proposal  # with the spreads that are worth keeping
    met: float = 0.0  # the share of worlds tried that met the evidence
    effective: float = 0.0  # what they were worth, as a share of those tried
    chance: float = 0.0  # of the evidence under the prior; 0 if it observes real numbers
    need: float = 1.0  # how many times the variance would be without the spreads
    work: float = 0.0  # for each world tried


class Scattered(Exception):
    """The worlds of a batch parted ways."""


def surveyed(source: Source, evidence: Term, proposal: Proposal, rules: int) -> Survey:
    # A rule that the pilot never reached may stand behind a rare outcome.
    variables = dict.fromkeys(range(rules), 1) | proposal.variables
    seen = max(len(proposal.variables), 2)
    spreads = {rule: 1 / (seen * count) for rule, count in variables.items()}
    of_choices = {rule: s for rule, s in spreads.items() if rule not in proposal.densities}
    for wider in (spreads, of_choices):
        try:
            return _survey(source, evidence, replace(proposal, spreads=wider), variables)
        except Interruption:
            raise
        except PrologError:
            continue  # it may come from a tail that the prior never reaches
    return _survey(source, evidence, proposal, variables)


def _survey(
    source: Source, evidence: Term, proposal: Proposal, variables: dict[int, int]
) -> Survey:
    start = source.work
    trials = _trials(source, evidence, proposal)
    live = np.concatenate([worlds.live for worlds in trials])
    work = (source.work - start) / len(live)
    if not live.any():
        return Survey(replace(proposal, spreads={}), work=work)
    log_weights = np.concatenate([worlds.weights.logs for worlds in trials])[live]
    orders = np.concatenate([worlds.weights.orders for worlds in trials])[live]
    weights, order, top = relative_weights(log_weights, orders)
    squares = weights * weights
    kept, dropped, need = [], np.zeros(len(weights)), 1.0
    for rule in sorted({rule for worlds in trials for rule in worlds.weights.by_spreads}):
        parts = [w.weights.by_spreads.get(rule, np.zeros(len(w.live))) for w in trials]
        part = np.concatenate(parts)[live].clip(-200)
        if (loss := float((squares * np.exp(-part)).sum() / squares.sum())) > _WORTHWHILE:
            kept.append(rule)
            need = max(need, loss)
        else:
            dropped += part
    spreads = {rule: min(1 / (len(kept) * variables[rule]), 0.5) for rule in kept}
    effective = weights.sum() ** 2 / (squares * np.exp(-dropped.clip(-200))).sum() / len(live)
    log_chance = -inf if order else top + log(weights.sum() / len(live))
    met = float(live.mean())
    proposal = replace(proposal, spreads=spreads)
    return Survey(proposal, met, min(float(effective), 1.0), exp(min(log_chance, 0)), need, work)


def _trials(source: Source, evidence: Term, proposal: Proposal) -> list[Population]:
    steering = replace(proposal.steering, surveys=True)
    if isinstance(source, BatchedWorlds):
        batch: BatchedPopulation = source.population(_BATCH, hand_over=True)
        try:
            batch.observe(evidence, steering)
        except Crowded:
            raise Scattered from None
        if len(batch.batch.handed) > _BATCH // 8:
            raise Scattered
        return [batch]
    trials: list[Population] = []
    start, met, patience = source.work, 0, 1
    while (
        source.work < start + patience * _WORK_FOR_SINGLES
        and len(trials) * _SINGLES < patience * _MOST_SINGLES
    ):
        trials.append(source.population(_SINGLES))
        trials[-1].observe(evidence, steering)
        met += int(trials[-1].live.sum())
        patience = _PATIENCE if met < _FEWEST_MET else 1
    return trials
