"""Finding the choices that some one piece of the evidence cannot do without.

A piece by itself is easy to meet, however many others there are, and what it needs the whole does.
So a finding that is absent shows that none of its causes fired.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from ...terms.term import Term
from ...worlds.steering.addresses import Addresses, Kind, without_reals
from ...worlds.steering.laws import Steering
from ...worlds.steering.traces import Offer
from ..populations.population import Source

_WORLDS, _POWER = 1024, 0.05
_FEWEST_SIGHTINGS = 14
_MOST_WORK = 1_000_000
_SLIPS = 0.1  # expected in a world


def with_needs(source: Source, pieces: list[Term], steering: Steering) -> Steering:
    """The steering with those choices pulled, and no others of a clause that a piece leaves open.

    A pilot that never meets a rare cause takes a finding's leak for needed, which would hide it.
    """
    rules = source.machine.model.rules
    if all(rule.sampled is not None for rule in rules):
        return steering
    needed: dict[tuple[Hashable, ...], int] = {}
    judged: set[int] = set()
    pieces_asking: Counter[tuple[Hashable, ...]] = Counter()

    def of_values_only(rule: int, wanted: Term, key: Term) -> float:
        return 0.0 if rules[rule].sampled is None else steering.pull(rule, wanted, key)

    end = source.work + _MOST_WORK
    flat = replace(steering, pull=of_values_only, power=_POWER)
    for piece in pieces:
        if source.work > end:
            break
        size = _WORLDS if source.batched else _WORLDS // 4
        worlds, addresses = source.population(size), Addresses()
        worlds.observe(piece, flat, Offer.nothing(addresses, size))
        assert worlds.trace is not None
        values = worlds.trace.values
        met = values[:, worlds.live]
        least = np.fmin.reduce(met, axis=1, initial=np.inf)
        is_open = least < np.fmax.reduce(met, axis=1, initial=-np.inf)
        is_needed = ~is_open & ((~np.isnan(met)).sum(1) >= _FEWEST_SIGHTINGS)
        is_needed &= ((values != least[:, None]) & ~np.isnan(values)).sum(1) >= _FEWEST_SIGHTINGS
        for (rule, kind, _, *parts), row in addresses.items():
            if kind is Kind.LABEL and rules[rule].sampled is None:
                pieces_asking[rule, *parts] += 1
                if is_open[row]:
                    judged.add(rule)
                elif is_needed[row]:
                    needed[rule, *parts] = int(least[row])
    # A piece needs an outcome only in the worlds where it asks. Another may ask in any.
    needed = {name: head for name, head in needed.items() if pieces_asking[name] == 1}
    strength, chosen = 1 - _SLIPS / max(len(needed), 1), {name[0] for name in needed}

    def pull(rule: int, wanted: Term, key: Term) -> float:
        head = needed.get((rule, *without_reals(key)[0])) if rule in chosen else None
        if head is None:
            return 0.0 if rule in judged else steering.pull(rule, wanted, key)
        return strength if head == wanted else -strength

    return replace(steering, pull=pull)
