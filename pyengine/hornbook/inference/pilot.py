"""A short run that finds out which calls of the evidence should be pulled, and how hard.

Real numbers start forced and everything else at its prior. When the evidence fails, one of the
last outcomes is blamed, and its site leans the other way from then on. Each leaning site is then
tested by going against it once in a world: if the evidence can still hold, the site is set free,
and gets a moderate pull fitted to weighted worlds. Rare outcomes that were never needed are tried
in the same way, as they may be explanations too. None of these worlds enters the estimate.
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
from ..terms.unify import mark, undo
from .fitting import Trial, fitted_pulls
from .names import Name
from .proposal import Proposal, SiteName
from .question import Question
from .single import SingleWorlds

if TYPE_CHECKING:
    from ..prolog.machine import Machine

_CERTAIN = 1 - 1e-12
# How many times, on average, a world goes against the leaning sites: against those where that
# always ended the evidence at once, and against the others. Such worlds cost time, not accuracy.
_SLIPS_IF_FATAL, _SLIPS_IF_DOUBTFUL = 0.15, 0.6
_FITTING_ROUNDS = 4
_MOST_SITES = 4000
_MOST_WORLDS = 3000
_QUIET_WORLDS = 12
_RARE = 0.1
_LEAST_HEDGE = 0.4
_OVERDRAFT = 15
# A lean can make a recursion endless. A world is given up when its names add up to this length.
_LARGEST_WORLD = 400_000


@dataclass(eq=False)
class _Site:
    continuous: bool
    lean: int = 0  # 1 toward the value asked for, -1 away from it
    blamed: int = 0  # the last lean that a failure gave it
    torn: bool = False  # failures have leant it both ways
    banned: bool = False  # leaning made a world endless
    is_divided: bool = False  # narrower sites take most of its calls
    outcomes: set[bool] = field(default_factory=set)  # seen in worlds that met the evidence
    visits: int = 0  # the most in one such world
    prior: float = 0.5  # of a hit, at its last such visit
    tests: float = 0  # a world that did not reach it counts for a fraction
    is_checked: bool = False  # some world has gone against it
    doubtful: bool = False  # going against it led on to other explanations
    pull: float = 0.0

    @property
    def untried(self) -> int:
        """The way to push for an outcome that worlds meeting the evidence would hardly show."""
        if self.lean or self.banned or len(self.outcomes) != 1:
            return -self.lean
        if True in self.outcomes:
            return -1 if self.prior > 1 - _RARE else 0
        return 1 if self.prior < _RARE else 0

    def urgency(self) -> float:
        return self.tests / 10 - 1 if self.doubtful else self.tests

    @property
    def fewest_tests(self) -> int:
        return (32 if self.continuous else 12) if self.doubtful else 0 if self.continuous else 2

    @property
    def contested(self) -> bool:
        """Both outcomes can hold, and the prior alone may not show one of them enough."""
        is_lopsided = self.continuous or not _RARE <= self.prior <= 1 - _RARE
        return len(self.outcomes) == 2 and (is_lopsided or self.blamed != 0)

    @property
    def is_fitted(self) -> bool:
        """A site with many visits is left to its narrower sites, so no recursion is pulled on."""
        return self.contested and (self.continuous or self.visits == 1)

    @property
    def hedge(self) -> float:
        """A pull that gives both outcomes a fair chance."""
        if self.continuous:
            return 0.5
        return 0.5 * ((self.prior < _RARE) - (self.prior > 1 - _RARE)) * self.is_fitted


class _Visit(NamedTuple):
    site: _Site
    hit: bool
    prior: float
    variables: int  # how many the world had before this one


class _Endless(Exception):
    pass


class _Watched(dict[Name, Term]):
    """A world's values, with a note of those that were asked for more than once."""

    def __init__(self) -> None:
        self.read_again: set[Name] = set()
        self.size = self.reads = 0

    def get(self, name: Name, default: Any = None) -> Any:
        self.reads += 1
        if name not in self:
            self.size += len(name)
            return default
        self.read_again.add(name)
        return self[name]

    def went_on(self, position: int, is_real: bool) -> bool:
        """Whether the evidence tried anything else after the variable at this position."""
        later = list(self)[position:]
        return len(later) > 1 or (is_real and not self.read_again.isdisjoint(later))


def choose_proposal(machine: Machine, worlds: SingleWorlds, question: Question) -> Proposal:
    """A proposal for this evidence, with effort in proportion to the count of samples."""
    pilot, count = _Pilot(machine, worlds, question.evidence), question.count
    worlds.world.listener = pilot.note
    try:
        pilot.find_leanings(tests=min(4 + count // 5000, 16), work=min(15_000 + count, 300_000))
        pilot.set_pulls()
        # A chain redraws every pulled variable at each step, so it leaves the hidden ones free.
        pilot.fit_contested(min(100 + count // 40, 400), hidden_too=not question.method.is_chain)
    finally:
        worlds.world.listener = None
    return pilot.finished()


def untuned_proposal(machine: Machine) -> Proposal:
    """One that pulls observed real numbers and nothing else."""
    rules = machine.state(Model).rules
    return Proposal(frozenset(rule.id for rule in rules if _draws_real_numbers(machine, rule)))


def _draws_real_numbers(machine: Machine, rule: Rule) -> bool:
    if rule.kind is not Kind.DISTRIBUTION and rule.kind is not Kind.SWITCH:
        return False
    term = deref(rule.annotations[-1])
    if indicator(term) == USER:
        return UserDistribution(machine, term[1]).continuous
    return indicator(term) in DISTRIBUTIONS and DISTRIBUTIONS[indicator(term)].continuous


class _Pilot:
    def __init__(self, machine: Machine, worlds: SingleWorlds, evidence: Term) -> None:
        self.proposal = untuned_proposal(machine)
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
                site.is_divided = True
                site = self.sites[narrow] = _Site(site.continuous, lean=int(site.continuous))
        return site

    def leaning(self, rule: int, wanted: Term, key: Term) -> float:
        site = self.asked = self.site(rule, wanted, key)
        if (
            site.lean
            and not site.continuous
            and max(self.values.size, len(self.visits)) > _LARGEST_WORLD
        ):
            raise _Endless
        is_overdue = site.visits == 1 and not site.is_checked and site.untried
        if is_overdue and self.tested and self.defied is None and self.tested.tests:
            self.tested, self.countdown = site, 1  # a site that few worlds reach: test it now
        if site is self.tested:
            self.countdown -= 1
            if self.countdown == 0:
                site.is_checked = True
                self.defied = len(self.visits)
                return site.untried * _CERTAIN
        return site.lean * _CERTAIN if site.lean else site.hedge

    def pulling(self, rule: int, wanted: Term, key: Term) -> float:
        self.asked = self.site(rule, wanted, key)
        return self.asked.pull

    def note(self, hit: bool, prior: float) -> None:
        if self.asked is not None:
            self.visits.append(_Visit(self.asked, hit, prior, len(self.worlds.world.values)))
            self.asked = None

    def find_leanings(self, tests: int, work: int) -> None:
        quiet = 0
        overdraft = -_OVERDRAFT * work
        while self.runs < _MOST_WORLDS and work > overdraft:
            leaning = [site for site in self.sites.values() if site.untried and site.visits]
            tests_each = max(1, min(tests, 4 * tests // max(len(leaning), 1)))
            due = [
                site
                for site in leaning
                if site.tests < (8 * tests if site.doubtful else tests_each)
            ]
            if work < 0:  # only what must not be left unchecked
                due = [s for s in due if s.tests < s.fewest_tests]
                quiet = _QUIET_WORLDS
            if not due and quiet >= _QUIET_WORLDS and self.has_met:
                return
            self.tested = min(due, key=_Site.urgency) if due and self.runs % 4 else None
            self.countdown = self.random.randint(1, self.tested.visits) if self.tested else 0
            self.visits, self.defied, self.changes = [], None, 0
            self.runs += 1
            self.run_and_learn()
            if self.tested:
                self.tested.tests += (
                    0.1 if self.defied is None and not self.tested.is_divided else 1
                )
            quiet = 0 if self.changes else quiet + 1
            if self.has_met or not self.changes:
                work -= self.values.reads + len(self.visits) + 20

    def run_and_learn(self) -> None:
        self.values, start = _Watched(), mark()
        try:
            met = self.worlds.meets(self.evidence, self.values, self.leaning)
        except _Endless:
            undo(start)
            leaning = Counter(
                visit.site for visit in self.visits if visit.site.blamed and visit.site.lean
            )
            for site, _ in leaning.most_common(1):
                site.banned, site.lean, site.blamed = True, 0, 0
            return
        if met:
            self.credit()
        else:
            self.blame()

    def credit(self) -> None:
        """Learn from a world that met the evidence."""
        self.has_met = True
        names = list(self.values)
        for site, hit, prior, position in self.visits:
            self.changes += site is self.tested and hit not in site.outcomes
            site.outcomes.add(hit)
            site.prior = prior
            if site.continuous and not site.tests:  # read again, it may have another explanation
                site.doubtful = not self.values.read_again.isdisjoint(
                    names[position : position + 1]
                )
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
            if defied.site is self.tested and defied.hit == (defied.site.untried > 0):
                site = defied.site
                went_on = self.values.went_on(defied.variables, site.continuous)
                site.doubtful = went_on or (site.doubtful and site.tests > 0)
                visits = visits[self.defied + 1 :]
        suspects = [
            visit
            for visit in visits
            if visit.hit not in visit.site.outcomes and not visit.site.banned
        ]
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
                site.pull = 0.8 if site.continuous else 0.0 if self.has_met else 0.5 * site.blamed
            elif site.lean and site.visits == 1 and not (site.is_checked or site.continuous):
                site.pull = 0.5 * site.lean
            elif site.lean:
                slips = _SLIPS_IF_DOUBTFUL if site.doubtful else _SLIPS_IF_FATAL
                # With a choice or two, slipping often is cheap, and finds rarer explanations.
                number = visits[site.doubtful]
                often = 0.0 if site.continuous else 0.5 / number**2
                slip = min(max(slips / number, often), 0.5)
                site.pull = slip if site.continuous and site.lean < 0 else site.lean * (1 - slip)
            elif site.is_fitted:
                site.pull = site.hedge

    def fit_contested(self, runs: int, hidden_too: bool) -> None:
        """Pull each so that it hits about as often as it does in the posterior."""
        contested = [site for site in self.sites.values() if site.is_fitted]
        if contested and hidden_too and not any(site.continuous for site in contested):
            contested += [
                site
                for site in self.sites.values()
                if site.visits == 1 and len(site.outcomes) == 2 and not site.contested
            ]
        for _ in range(_FITTING_ROUNDS if contested else 0):
            trial = self.weighted_worlds(contested, runs)
            if len(trial.orders) < 10:
                return
            real = [site.continuous for site in contested]
            pulls = fitted_pulls(trial, real, [site.pull for site in contested])
            for site, pull in zip(contested, pulls, strict=True):
                # A rare explanation is never quite given up.
                least = site.hedge * _LEAST_HEDGE / len(contested)
                site.pull = least if least and pull / least < 1 else pull
            if trial.is_informative:
                return

    def weighted_worlds(self, sites: list[_Site], runs: int) -> Trial:
        world, columns = self.worlds.world, {site: i for i, site in enumerate(sites)}
        counts, log_weights, orders = [], [], []
        work = 300 * runs
        while runs and work > 0:
            self.visits, self.values = [], _Watched()
            if self.worlds.meets(self.evidence, self.values, self.pulling):
                rows = [[0.0, 0.0, 0.0] for _ in sites]
                for site, hit, prior, _ in self.visits:
                    if site in columns:
                        row = rows[columns[site]]
                        row[:] = row[0] + 1, row[1] + hit, row[2] + prior
                counts.append(rows)
                log_weights.append(world.log_weight)
                orders.append(world.order)
            runs -= 1
            work -= self.values.reads
        visits, hits, priors = np.array(counts).reshape(-1, len(sites), 3).transpose(2, 0, 1)
        return Trial(visits, hits, priors, np.array(log_weights), np.array(orders))

    def finished(self) -> Proposal:
        self.proposal.pulls = {name: site.pull for name, site in self.sites.items()}
        for name, site in self.sites.items():
            if site.continuous and not site.pull:
                del self.proposal.pulls[name]
        return self.proposal
