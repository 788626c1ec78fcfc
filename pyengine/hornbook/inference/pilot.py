"""A short run that finds out which calls of the evidence should be pulled, and how hard.

Real numbers start forced and everything else at its prior. When the evidence fails, one of the
last outcomes is blamed, and its site leans the other way from then on. Each leaning site is then
tested by going against it once in a world: if the evidence can still hold, the site is set free,
and gets a moderate pull fitted to weighted worlds. None of these worlds enters the estimate.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..model.distributions import DISTRIBUTIONS
from ..model.distributions.reading import USER
from ..model.distributions.user import UserDistribution
from ..model.rules import Kind, Model, Rule
from ..prolog.randomness import Randomness
from ..terms.term import Term, deref, indicator
from .proposal import Proposal, SiteName
from .samples import relative_weights
from .single import SingleWorlds
from .world import Name

if TYPE_CHECKING:
    from ..prolog.machine import Machine

_CERTAIN = 1 - 1e-12
# How many times, on average, a world goes against the leaning sites: against those where that
# always ended the evidence at once, and against the others. Such worlds cost time, not accuracy.
_SLIPS_IF_FATAL, _SLIPS_IF_DOUBTFUL = 0.15, 0.6
_CAUTION = 0.75  # a fitted pull falls short, as the pilot may have missed some worlds
_MOST_SITES = 4000
_MOST_WORLDS = 3000
_QUIET_WORLDS = 12


@dataclass(eq=False)
class _Site:
    continuous: bool
    lean: int = 0  # 1 toward the value asked for, -1 away from it
    blamed: int = 0  # the last lean that a failure gave it
    torn: bool = False  # failures have leant it both ways
    outcomes: set[bool] = field(default_factory=set)  # seen in worlds that met the evidence
    visits: int = 0  # the most in one such world
    tests: float = 0
    doubtful: bool = False  # going against it led on to other explanations
    pull: float = 0.0

    @property
    def contested(self) -> bool:
        return len(self.outcomes) == 2 and (self.continuous or self.blamed != 0)


class _Visit(NamedTuple):
    site: _Site
    hit: bool
    prior: float
    variables: int  # how many the world had before this one


class _Watched(dict[Name, Term]):
    """A world's values, with a note of those that were asked for more than once."""

    def __init__(self) -> None:
        self.read_again: set[Name] = set()

    def get(self, name: Name, default: Any = None) -> Any:
        if name not in self:
            return default
        self.read_again.add(name)
        return self[name]

    def went_on(self, position: int, is_real: bool) -> bool:
        """Whether the evidence tried anything else after the variable at this position."""
        later = list(self)[position:]
        return len(later) > 1 or (is_real and not self.read_again.isdisjoint(later))


def choose_proposal(machine: Machine, worlds: SingleWorlds, evidence: Term, count: int) -> Proposal:
    """A proposal for this evidence, with effort in proportion to the `count` of samples."""
    pilot = _Pilot(machine, worlds, evidence)
    worlds.world.listener = pilot.note
    try:
        pilot.find_leanings(tests=min(4 + count // 500, 60), work=min(40_000 + 4 * count, 600_000))
        pilot.set_pulls()
        pilot.fit_contested(min(100 + count // 20, 600))
    finally:
        worlds.world.listener = None
    return pilot.finished()


def _draws_real_numbers(machine: Machine, rule: Rule) -> bool:
    if rule.kind is not Kind.DISTRIBUTION and rule.kind is not Kind.SWITCH:
        return False
    term = deref(rule.annotations[-1])
    if indicator(term) == USER:
        return UserDistribution(machine, term[1]).continuous
    return indicator(term) in DISTRIBUTIONS and DISTRIBUTIONS[indicator(term)].continuous


class _Pilot:
    def __init__(self, machine: Machine, worlds: SingleWorlds, evidence: Term) -> None:
        rules = machine.state(Model).rules
        self.proposal = Proposal(frozenset(r.id for r in rules if _draws_real_numbers(machine, r)))
        self.worlds = worlds
        self.evidence = worlds.prepare(evidence)
        self.random = machine.state(Randomness).generator
        self.sites: dict[SiteName, _Site] = {}
        self.first_sighted: dict[SiteName, int] = {}
        self.runs = 0
        self.has_met = False
        self.changes = 0
        # Of the world being run
        self.visits: list[_Visit] = []
        self.values = _Watched()
        self.asked: _Site | None = None
        self.tested: _Site | None = None
        self.countdown = 0
        self.defied: int | None = None  # the visit that went against the tested site

    def site(self, rule: int, wanted: Term, key: Term) -> _Site:
        name = self.proposal.site(rule, wanted)
        site = self.sites.get(name)
        if site is None:
            continuous = rule in self.proposal.densities
            site = self.sites[name] = _Site(continuous, lean=int(continuous))
        if site.torn or (site.visits > 1 and (site.continuous or site.contested)):
            self.proposal.refined.add(name)
            narrow = self.proposal.narrow_site(name, key)
            assert narrow is not None
            if narrow in self.sites:
                return self.sites[narrow]
            # A name that never comes again deserves no site.
            recurs = self.first_sighted.setdefault(narrow, self.runs) != self.runs
            if recurs and len(self.sites) < _MOST_SITES:
                self.changes += 1
                site = self.sites[narrow] = _Site(site.continuous, lean=int(site.continuous))
        return site

    def leaning(self, rule: int, wanted: Term, key: Term) -> float:
        site = self.asked = self.site(rule, wanted, key)
        if site is self.tested:
            self.countdown -= 1
            if self.countdown == 0:
                self.defied = len(self.visits)
                return -site.lean * _CERTAIN
        return site.lean * _CERTAIN if site.lean else 0.5 * site.continuous

    def pulling(self, rule: int, wanted: Term, key: Term) -> float:
        self.asked = self.site(rule, wanted, key)
        return self.asked.pull

    def note(self, hit: bool, prior: float) -> None:
        if self.asked is not None:
            self.visits.append(_Visit(self.asked, hit, prior, len(self.worlds.world.values)))
            self.asked = None

    def find_leanings(self, tests: int, work: int) -> None:
        world = self.worlds.world
        quiet = 0
        while self.runs < _MOST_WORLDS and work > 0:
            leaning = [site for site in self.sites.values() if site.lean and site.visits]
            tests_each = max(2, min(tests, 8 * tests // max(len(leaning), 1)))
            due = [site for site in leaning if site.tests < tests_each * (1 + 4 * site.doubtful)]
            if not due and quiet >= _QUIET_WORLDS and self.has_met:
                return
            self.tested = min(due, key=lambda site: site.tests) if due and self.runs % 4 else None
            self.countdown = self.random.randint(1, self.tested.visits) if self.tested else 0
            self.visits, self.defied, self.changes = [], None, 0
            self.runs += 1
            self.values = _Watched()
            met = self.worlds.meets(self.evidence, self.values, self.leaning)
            if met:
                self.credit()
            else:
                self.blame()
            if self.tested:
                self.tested.tests += 0.25 if self.defied is None else 1
            quiet = 0 if self.changes else quiet + 1
            if self.has_met or not self.changes:
                work -= len(world.values) + len(self.visits) + 20

    def credit(self) -> None:
        """Learn from a world that met the evidence."""
        self.has_met = True
        for visit in self.visits:
            visit.site.outcomes.add(visit.hit)
        for site, count in Counter(visit.site for visit in self.visits).items():
            site.visits = max(site.visits, count)
            if site.lean or site.continuous:
                lean = (True in site.outcomes) - (False in site.outcomes)
                self.changes += lean != site.lean
                site.lean = lean

    def blame(self) -> None:
        """Learn from a world that did not."""
        visits = self.visits
        if self.defied is not None and self.defied < len(visits):
            defied = visits[self.defied]
            if defied.site is self.tested and defied.hit != (defied.site.lean > 0):
                defied.site.doubtful |= self.values.went_on(
                    defied.variables, defied.site.continuous
                )
                visits = visits[self.defied + 1 :]
        suspects = [visit for visit in visits if visit.hit not in visit.site.outcomes]
        # The last is the likeliest cause, and one that went by its lean is the least likely.
        if self.random.random() < 0.8:
            suspects = [visit for visit in suspects if not visit.site.lean] or suspects
        while len(suspects) > 1 and self.random.random() < 0.2:
            suspects.pop()
        if suspects and suspects[-1].site is not self.tested:
            site, hit, _, _ = suspects[-1]
            site.torn |= site.blamed == (1 if hit else -1)
            site.lean = site.blamed = -1 if hit else 1
            self.changes += 1

    def set_pulls(self) -> None:
        sites = list(self.sites.values())
        visits = {
            doubtful: sum(site.visits for site in sites if site.lean and site.doubtful == doubtful)
            for doubtful in (False, True)
        }
        for site in sites:
            if not site.visits:  # never seen to help, so its lean is a guess
                site.pull = 0.8 if site.continuous else 0.5 * site.blamed
            elif site.lean:
                slips = _SLIPS_IF_DOUBTFUL if site.doubtful else _SLIPS_IF_FATAL
                slip = min(slips / visits[site.doubtful], 0.5)
                site.pull = slip if site.continuous and site.lean < 0 else site.lean * (1 - slip)
            elif site.contested:
                site.pull = 0.5 if site.continuous else 0.5 * site.blamed / site.visits

    def fit_contested(self, runs: int) -> None:
        """Pull each so that it hits as often as it does in the posterior (cross-entropy)."""
        contested = {
            site: i for i, site in enumerate(s for s in self.sites.values() if s.contested)
        }
        if not contested:
            return
        world = self.worlds.world
        totals, log_weights, orders = [], [], []
        work = 300 * runs
        while runs and work > 0:
            self.visits = []
            if self.worlds.meets(self.evidence, {}, self.pulling):
                rows = [[0.0, 0.0, 0.0] for _ in contested]  # visits, hits, hits expected
                for site, hit, prior, _ in self.visits:
                    if site in contested:
                        row = rows[contested[site]]
                        row[:] = row[0] + 1, row[1] + hit, row[2] + prior
                totals.append(rows)
                log_weights.append(world.log_weight)
                orders.append(world.order)
            runs -= 1
            work -= len(world.values)
        if len(totals) < 10:
            return
        table, order = np.array(totals), np.array(orders)
        weights = relative_weights(np.array(log_weights), order)[0]
        weights /= weights.sum()
        visits, hits, expected = np.tensordot(weights, table, 1).T
        noise = np.sqrt((weights * weights).sum() * visits) / 2
        for site, i in contested.items():
            excess = hits[i] - expected[i]
            if site.continuous:
                forced, drawn = table[:, i, 1] > 0, table[:, i, 0] > table[:, i, 1]
                if (
                    forced.any()
                    and drawn.any()
                    and order[drawn].mean() < order[forced].mean() - 0.5
                ):
                    site.pull = 0.1  # its other explanation is a point mass, which outweighs it
                elif visits[i] > 0.5:
                    site.pull = min(max(float(hits[i] / visits[i]), 0.2), 0.8)
            elif abs(excess) <= 2 * noise[i]:
                site.pull = 0.0
            else:
                room = visits[i] - expected[i] if excess > 0 else expected[i]
                site.pull = _CAUTION * float(excess / room)

    def finished(self) -> Proposal:
        self.proposal.pulls = {name: site.pull for name, site in self.sites.items()}
        for name, site in self.sites.items():
            if site.continuous and not site.pull:
                del self.proposal.pulls[name]
        return self.proposal
