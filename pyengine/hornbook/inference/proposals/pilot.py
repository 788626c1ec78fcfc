"""A short run that finds out which calls of the evidence should be pulled, and how hard.

First find the sites whose outcome the evidence needs (`leanings.py`), and pull those hard. Then
give each site where both outcomes can hold a moderate pull, fitted to weighted worlds
(`fitting.py`). None of these worlds enters the estimate.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...model.distributions import DISTRIBUTIONS
from ...model.distributions.reading import USER
from ...model.distributions.user import UserDistribution
from ...model.rules import Kind, Rule
from ...terms.term import Term, deref, indicator
from ..populations.one_by_one import SingleWorlds
from .fitting import fit_contested
from .leanings import Leanings
from .proposal import Proposal
from .scout import Scout
from .sites import Site, Sites

if TYPE_CHECKING:
    from ..machine import InferenceMachine

# How many times, on average, a world goes against the leaning sites: against those where that
# always ended the evidence at once, and against the others. Such worlds cost time, not accuracy.
_SLIPS_IF_FATAL, _SLIPS_IF_DOUBTFUL = 0.15, 0.6


def choose_proposal(worlds: SingleWorlds, evidence: Term, count: int, hidden_too: bool) -> Proposal:
    """A proposal for this evidence, with effort in proportion to the count of samples.

    With `hidden_too`, even outcomes that are common anyway are pulled toward their posterior.
    """
    machine = worlds.machine
    sites = Sites(untuned_proposal(machine))
    scout = Scout(worlds, evidence, sites)
    leanings = Leanings(scout, machine.randomness.generator)
    leanings.find(tests=min(4 + count // 5000, 16), work=min(15_000 + count, 300_000))
    _set_pulls(sites.all(), leanings.has_met)
    fit_contested(scout, min(100 + count // 40, 400), hidden_too)
    sites.proposal.variables = dict(scout.variables)
    return sites.as_proposal()


def _set_pulls(sites: list[Site], has_met: bool) -> None:
    visits = {
        doubtful: sum(site.visits for site in sites if site.lean and site.doubtful == doubtful)
        for doubtful in (False, True)
    }
    for site in sites:
        if not site.visits:  # never seen to help, so its lean is a guess
            site.pull = 0.8 if site.continuous else 0.0 if has_met else 0.5 * site.blamed
        elif site.lean and site.visits == 1 and not (site.is_checked or site.continuous):
            site.pull = 0.5 * site.lean
        elif site.lean:
            slip = _chance_of_slipping(site, visits[site.doubtful])
            site.pull = slip if site.continuous and site.lean < 0 else site.lean * (1 - slip)
        elif site.is_fitted:
            site.pull = site.hedge


def _chance_of_slipping(site: Site, visits_to_its_like: int) -> float:
    slips = _SLIPS_IF_DOUBTFUL if site.doubtful else _SLIPS_IF_FATAL
    # With a choice or two, slipping often is cheap, and finds rarer explanations.
    often = 0.0 if site.continuous else 0.5 / visits_to_its_like**2
    return min(max(slips / visits_to_its_like, often), 0.5)


def untuned_proposal(machine: InferenceMachine) -> Proposal:
    """One that pulls observed real numbers and nothing else."""
    rules = machine.model.rules
    return Proposal(frozenset(rule.id for rule in rules if _draws_real_numbers(machine, rule)))


def _draws_real_numbers(machine: InferenceMachine, rule: Rule) -> bool:
    if rule.kind is not Kind.DISTRIBUTION and rule.kind is not Kind.SWITCH:
        return False
    term = deref(rule.annotations[-1])
    if indicator(term) == USER:
        return UserDistribution(machine, term[1]).continuous
    return indicator(term) in DISTRIBUTIONS and DISTRIBUTIONS[indicator(term)].continuous
