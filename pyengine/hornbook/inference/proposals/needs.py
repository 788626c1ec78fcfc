"""Finding the choices that some one piece of the evidence cannot do without.

A piece by itself is easy to meet, however many others there are, and what it needs the whole does.
So a finding that is absent shows that none of its causes fired.
"""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from ...terms.term import Term
from ...worlds.steering.addresses import Addresses, Kind, without_reals
from ...worlds.steering.laws import Steering
from ...worlds.steering.traces import Offer
from ..populations.population import Source

_WORLDS, _POWER = 384, 0.1
_FEWEST_SIGHTINGS = 14
_MOST_WORK = 1_000_000
_SLIPS = 0.1  # expected in a world


def with_needs(source: Source, pieces: list[Term], steering: Steering) -> Steering | None:
    """The steering with those choices pulled, or None if there are none."""
    needed: dict[tuple[Hashable, ...], int] = {}
    end, flat = source.work + _MOST_WORK, replace(steering, power=_POWER)
    rules = source.machine.model.rules
    for piece in pieces:
        if source.work > end:
            break
        worlds, addresses = source.population(_WORLDS), Addresses()
        worlds.observe(piece, flat, Offer.nothing(addresses, _WORLDS))
        assert worlds.trace is not None
        values = worlds.trace.values
        met = values[:, worlds.live]
        least = np.fmin.reduce(met, axis=1, initial=np.inf)
        is_needed = least == np.fmax.reduce(met, axis=1, initial=-np.inf)
        is_needed &= (~np.isnan(met)).sum(1) >= _FEWEST_SIGHTINGS
        is_needed &= (np.nan_to_num(abs(values - least[:, None])) > 0).sum(1) >= _FEWEST_SIGHTINGS
        for (rule, kind, _, *parts), row in addresses.items():
            if is_needed[row] and kind is Kind.LABEL and rules[rule].sampled is None:
                needed[rule, *parts] = int(least[row])
    if not needed:
        return None
    strength, usual = 1 - _SLIPS / len(needed), steering.pull
    chosen = {name[0] for name in needed}

    def pull(rule: int, wanted: Term, key: Term) -> float:
        head = needed.get((rule, *without_reals(key)[0])) if rule in chosen else None
        if head is None:
            return usual(rule, wanted, key)
        return strength if head == wanted else -strength

    return replace(steering, pull=pull)
