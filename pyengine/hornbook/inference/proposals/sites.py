"""What the pilot knows of each site: the calls that ask one rule for one outcome.

A call *hits* when its variable takes the value that it asks for.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from ...terms.term import Term
from .proposal import Proposal, SiteName

_RARE = 0.1
_MOST_SITES = 4000


@dataclass(eq=False)
class Site:
    continuous: bool
    lean: int = 0  # 1 if the evidence seems to need a hit, -1 if it seems to need a miss
    pull: float = 0.0  # the outcome of it all

    # From worlds that met the evidence
    outcomes: set[bool] = field(default_factory=set)  # whether they hit
    visits: int = 0  # the most in one world
    prior: float = 0.5  # of a hit, at the last visit

    # From worlds that failed
    blamed: int = 0  # the last lean that a failure gave it
    torn: bool = False  # failures have leant it both ways
    banned: bool = False  # leaning made a world endless

    # From tests, which go against the lean on purpose
    tests: float = 0  # a world that did not reach it counts for a fraction
    is_checked: bool = False  # some world has gone against it
    doubtful: bool = False  # going against it led on to other explanations

    is_divided: bool = False  # narrower sites take most of its calls

    @property
    def untried(self) -> int:
        """The way to push for an outcome that worlds meeting the evidence would hardly show."""
        if self.lean or self.banned or len(self.outcomes) != 1:
            return -self.lean
        if True in self.outcomes:
            return -1 if self.prior > 1 - _RARE else 0
        return 1 if self.prior < _RARE else 0

    def urgency(self) -> float:
        """The site with the lowest is tested next."""
        return self.tests / 10 - 1 if self.doubtful else self.tests

    @property
    def fewest_tests(self) -> int:
        if self.doubtful:
            return 32 if self.continuous else 12
        return 0 if self.continuous else 2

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

    @property
    def is_needed(self) -> bool:
        """Every call seems to need the same outcome, as an observation does."""
        return bool(self.lean and self.visits and self.is_checked) and not (
            self.doubtful or self.needs_dividing
        )

    @property
    def needs_dividing(self) -> bool:
        """Its calls seem to want different things, so their keys should tell them apart."""
        return self.torn or (self.visits > 1 and (self.continuous or self.contested))


class Visit(NamedTuple):
    site: Site
    hit: bool
    prior: float
    variables: int  # how many the world had before this one


class Sites:
    """The sites met so far. One that needs dividing gets a narrower site for each key."""

    def __init__(self, proposal: Proposal) -> None:
        self.proposal = proposal
        self.named: dict[SiteName, Site] = {}
        self.divisions = 0
        self._first_seen_in: dict[SiteName, int] = {}

    def all(self) -> list[Site]:
        return list(self.named.values())

    def of_call(self, rule: int, wanted: Term, key: Term, world: int) -> Site:
        name = self.proposal.site(rule, wanted)
        site = self.named.get(name) or self._add(name, rule in self.proposal.densities)
        if not site.needs_dividing:
            return site
        self.proposal.refined.add(name)
        narrow = self.proposal.narrow_site(name, key)
        assert narrow is not None
        if narrow in self.named:
            return self.named[narrow]
        # A name that never comes again deserves no site.
        recurs = self._first_seen_in.setdefault(narrow, world) != world
        if not recurs or len(self.named) >= _MOST_SITES:
            return site
        self.divisions += 1
        site.is_divided = True
        return self._add(narrow, site.continuous)

    def _add(self, name: SiteName, continuous: bool) -> Site:
        site = self.named[name] = Site(continuous, lean=int(continuous))
        return site

    def as_proposal(self) -> Proposal:
        self.proposal.needed = {
            name
            for name, site in self.named.items()
            if site.continuous or (len(name) == 2 and site.is_needed)
        }
        self.proposal.pulls = {
            name: site.pull for name, site in self.named.items() if site.pull or not site.continuous
        }
        return self.proposal
