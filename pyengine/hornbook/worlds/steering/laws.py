"""The law from which a steered world draws each variable. Formulas serve floats and arrays.

A *pull* gives a call the value that it asks for. A *spread* now and then draws from a much wider
law, so that rare outcomes and far tails turn up. Every outcome stays possible, and the world's
weight gains prior over law, so an estimate is right whatever the steering is.

A *power* below 1 is different: it flattens the prior itself, for a sampler that will cool it again.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from ...model.distributions.functions import Numbers
from ...terms.term import Term
from .flattening import flattened, normalised

# From a rule, the value asked for and the key, to a pull from -1 to 1
Pull: TypeAlias = Callable[[int, Term, Term], float]

WIDE = 0.1  # the power of a spread's law: about three times the deviation, for a gaussian
CHILL = 200  # such small steps would cool the prior altogether
FIRM = 0.75  # a variable that is pulled harder than this counts as observed


@dataclass(frozen=True)
class Steering:
    pull: Pull
    spreads: Mapping[int, float] = field(default_factory=dict)  # by rule, the chance of one
    power: float = 1.0
    surveys: bool = False  # keep account of what each rule's spreads do to the weight
    # A batch may give a variable to all its worlds once one asks. That is much faster on a network,
    # but a world's variables then depend on the others, so no step may count them.
    draws_ahead: bool = False
    usual_size: int = 0  # the most variables seen in a world

    @property
    def cooler(self) -> float:
        """A power a little nearer to 1, by which to tell how a world's prior is changing."""
        return self.power + (1 - self.power) / CHILL

    def is_runaway(self, variables: int) -> bool:
        """Flatter shares can make a recursion endless. A world this large gets no more spreads."""
        if self.power < 1 and variables > 2000 + 30 * self.usual_size:
            raise Runaway
        return variables > 200 + 4 * self.usual_size


class Runaway(Exception):
    """A world under a flattened prior seems to have no end."""


def no_pull(rule: int, wanted: Term, key: Term) -> float:
    return 0.0


def proposed_chance(prior: Numbers, pull: float) -> Numbers:
    """How likely the wanted outcome is under a pull. A real number's prior is 0."""
    return prior + pull * (1 - prior if pull > 0 else prior)


def steered_shares(
    shares: Sequence[Numbers], spread: float, pull: float, matches: Sequence[Numbers]
) -> Sequence[Numbers]:
    """The law of a choice. `matches` says which outcomes would give the call what it asks for."""
    if spread:
        pairs = zip(shares, flattened(shares, WIDE), strict=True)
        shares = [share + spread * (wide - share) for share, wide in pairs]
    if pull:
        favoured = [p * (match == (pull > 0)) for p, match in zip(shares, matches, strict=True)]
        gain, rest = abs(pull) / (sum(favoured) + 1e-300), 1 - abs(pull)
        shares = normalised([rest * p + gain * f for p, f in zip(shares, favoured, strict=True)])
    return shares
