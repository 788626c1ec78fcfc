"""The one rule by which evidence pulls a random variable, for single worlds and for arrays."""

from typing import Any


def proposed_chance(prior: Any, pull: float) -> Any:
    """How likely the wanted outcome is under a pull from -1 to 1. A real number's prior is 0.

    A world that gets it is weighted by its prior mass or density over this chance, and any other
    world by `(1 - prior) / (1 - chance)`.
    """
    return prior + pull * (1 - prior if pull > 0 else prior)
