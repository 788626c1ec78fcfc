"""Finding the sites whose outcome the evidence needs, by trial and blame.

Real numbers start forced and everything else at its prior. When the evidence fails, one of the
last outcomes is blamed, and its site leans the other way from then on. Each leaning site is then
tested by going against it once in a world: if the evidence can still hold, the site is set free.
Rare outcomes that were never needed are tested in the same way, as they may be explanations too.
"""

from collections import Counter
from random import Random

from .scout import Endless, Scout
from .sites import Site, Visit

_CERTAIN = 1 - 1e-12
_MOST_WORLDS = 3000
_QUIET_WORLDS = 12  # in a row that teach nothing, before the search may end
_OVERDRAFT = 15  # times its allowance of work, for tests that must not be left out


class Leanings:
    def __init__(self, scout: Scout, random: Random) -> None:
        self.scout = scout
        self.random = random
        self.has_met = False
        # Of the world being run
        self._changes = 0
        self._tested: Site | None = None
        self._countdown = 0  # visits to the tested site, until the one that goes against it
        self._defied: int | None = None  # the position of that visit

    def find(self, tests: int, work: int) -> None:
        """Test a site about `tests` times, and read about `work` variables in all."""
        scout, quiet, limit = self.scout, 0, -_OVERDRAFT * work
        while scout.runs < _MOST_WORLDS and work > limit and scout.work < -limit:
            due = self._due(tests, only_needed=work < 0)
            if not due and self.has_met and (quiet >= _QUIET_WORLDS or work < 0):
                return
            is_test = due and scout.runs % 4
            self._learn_from_a_world(min(due, key=Site.urgency) if is_test else None)
            quiet = 0 if self._changes else quiet + 1
            if self.has_met or not self._changes:
                work -= scout.values.reads + len(scout.visits) + 20

    def _due(self, tests: int, only_needed: bool) -> list[Site]:
        """The sites that are owed a test."""
        sites = [site for site in self.scout.sites.all() if site.untried and site.visits]
        each = max(1, min(tests, 4 * tests // max(len(sites), 1)))
        due = [site for site in sites if site.tests < (8 * tests if site.doubtful else each)]
        return [site for site in due if site.tests < site.fewest_tests] if only_needed else due

    def _learn_from_a_world(self, tested: Site | None) -> None:
        scout = self.scout
        self._tested, self._defied, self._changes = tested, None, -scout.sites.divisions
        self._countdown = self.random.randint(1, tested.visits) if tested else 0
        scout.runs += 1
        try:
            if scout.meets(self._pull_at):
                self._credit(scout.visits)
            else:
                self._blame(scout.visits)
        except Endless:
            self._ban(scout.visits)
        self._changes += scout.sites.divisions
        if self._tested:
            was_reached = self._defied is not None or self._tested.is_divided
            self._tested.tests += 1 if was_reached else 0.1

    def _pull_at(self, site: Site) -> float:
        if site.lean and not site.continuous:
            self.scout.check_size()
        is_overdue = site.visits == 1 and not site.is_checked and site.untried
        if is_overdue and self._tested and self._defied is None and self._tested.tests:
            self._tested, self._countdown = site, 1  # a site that few worlds reach: test it now
        if site is self._tested:
            self._countdown -= 1
            if self._countdown == 0:
                site.is_checked = True
                self._defied = len(self.scout.visits)
                return site.untried * _CERTAIN
        return site.lean * _CERTAIN if site.lean else site.hedge

    def _credit(self, visits: list[Visit]) -> None:
        """The evidence held, so each of these outcomes is allowed."""
        self.has_met = True
        names, read_again = list(self.scout.values), self.scout.values.read_again
        for site, hit, prior, position in visits:
            self._changes += site is self._tested and hit not in site.outcomes
            site.outcomes.add(hit)
            site.prior = prior
            if site.continuous and not site.tests:  # read again, it may have another explanation
                site.doubtful = not read_again.isdisjoint(names[position : position + 1])
        for site, count in Counter(visit.site for visit in visits).items():
            site.visits = max(site.visits, count)
            if site.lean or site.continuous:
                lean = (True in site.outcomes) - (False in site.outcomes)
                self._changes += lean != site.lean
                site.lean = lean

    def _blame(self, visits: list[Visit]) -> None:
        """The evidence failed, so lean against one outcome that is not known to be allowed."""
        suspects = [
            visit
            for visit in self._after_the_test(visits)
            if visit.hit not in visit.site.outcomes and not visit.site.banned
        ]
        # The last is the likeliest cause, and one that went by its lean is the least likely.
        if self.random.random() < 0.8:
            suspects = [visit for visit in suspects if not visit.site.lean] or suspects
        while len(suspects) > 1 and self.random.random() < 0.2:
            suspects.pop()
        if suspects and suspects[-1].site is not self._tested:
            site, hit, _, _ = suspects[-1]
            site.torn |= site.blamed == (1 if hit else -1)
            site.lean = site.blamed = -1 if hit else 1
            self._changes += 1

    def _after_the_test(self, visits: list[Visit]) -> list[Visit]:
        """If a failed world made its test, note how that went, and return only what followed."""
        if self._defied is None or self._defied >= len(visits):
            return visits
        defied = visits[self._defied]
        site = defied.site
        if site is not self._tested or defied.hit != (site.untried > 0):
            return visits
        site.doubtful = self.scout.went_on(defied) or (site.doubtful and site.tests > 0)
        return visits[self._defied + 1 :]

    def _ban(self, visits: list[Visit]) -> None:
        """The world never ended, so the lean that it followed most must go."""
        leaning = Counter(visit.site for visit in visits if visit.site.blamed and visit.site.lean)
        for site, _ in leaning.most_common(1):
            site.banned, site.lean, site.blamed = True, 0, 0
