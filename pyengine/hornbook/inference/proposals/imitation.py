"""Pulls that make each yes-or-no choice as common as it is in some worlds that meet the evidence.

Where a diagnosis has many findings, a chain cannot trade one cause for another. But worlds drawn
afresh under these pulls come close to the posterior, and their weights settle the rest.
"""

from dataclasses import replace

import numpy as np

from ...model.rules import Rule
from ...terms.term import Term
from ...worlds.steering.addresses import Kind, without_reals
from ...worlds.steering.laws import FIRM, Steering
from ...worlds.steering.traces import LOG_LAW, Trace

_LEAST = 0.02  # chance of either outcome, so that causes which those worlds lack still turn up
_PRIOR_SIGHTINGS = 20


def imitating(trace: Trace, steering: Steering, rules: list[Rule]) -> Steering | None:
    """`trace` was drawn under `steering`, at a power of 1. None if it has no such choices."""
    pulls = {}
    for (rule, kind, outcomes, *parts), row in trace.addresses.items():
        is_plain = kind is Kind.LABEL and outcomes == 2 and rules[rule].sampled is None
        if not is_plain or row >= len(trace.values):
            continue
        if not len(worlds := np.flatnonzero(~np.isnan(trace.values[row]))):
            continue
        hits = trace.values[row, worlds] == 0
        law = float(np.exp(trace.cells[LOG_LAW, row, worlds[0]]))
        prior = law if hits[0] else 1 - law
        if 0 < prior < 1:
            share = (hits.sum() + _PRIOR_SIGHTINGS * prior) / (len(hits) + _PRIOR_SIGHTINGS)
            gain = float(np.clip(share, _LEAST, 1 - _LEAST)) - prior
            pulls[rule, *parts] = gain / (1 - prior if gain > 0 else prior)
    chosen = {name[0] for name in pulls}

    def pull(rule: int, wanted: Term, key: Term) -> float:
        usual = steering.pull(rule, wanted, key)
        if rule not in chosen or abs(usual) > FIRM:
            return usual
        return pulls.get((rule, *without_reals(key)[0]), usual)

    return replace(steering, pull=pull) if pulls else None
