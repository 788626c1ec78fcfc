"""Running the evidence in one world, and noting every site that it visits."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from ...terms.term import Term
from ...worlds.naming import Name
from ...worlds.steering.laws import Steering
from ..populations.one_by_one import SingleWorlds
from .sites import Site, Sites, Visit

# A lean can make a recursion endless. A world is given up when its names add up to this length.
_LARGEST_WORLD = 400_000
_WORLDS_COUNTED = 100


class Endless(Exception):
    """The world has grown past all reason."""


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


class Scout:
    def __init__(self, worlds: SingleWorlds, evidence: Term, sites: Sites) -> None:
        self.worlds = worlds
        self.sites = sites
        self.runs = 0  # counted by the search
        self.work = 0  # about the number of variables read
        self.variables: Counter[Any] = Counter()  # by rule, the most in one world
        # Of the last world
        self.visits: list[Visit] = []
        self.values = _Watched()
        self._evidence = worlds.prepare(evidence)
        self._asked: Site | None = None
        self._pull_at: Callable[[Site], float] = lambda site: site.pull
        guide = worlds.guide(Steering(self._pull))
        assert guide is not None
        self.guide, guide.listener = guide, self._note

    def meets(self, pull_at: Callable[[Site], float]) -> bool:
        """Whether the evidence holds in a new world, under these pulls."""
        self.visits, self.values, self._pull_at = [], _Watched(), pull_at
        met = self.worlds.meets(self._evidence, self.values, self.guide)
        self.work += self.values.reads + len(self.visits) + 20
        if self.runs < _WORLDS_COUNTED:
            self.variables |= Counter(name[0] for name in self.values)
        return met

    def _pull(self, rule: int, wanted: Term, key: Term) -> float:
        self._asked = self.sites.of_call(rule, wanted, key, self.runs)
        return self._pull_at(self._asked)

    def _note(self, hit: bool, prior: float) -> None:
        if self._asked is not None:
            self.visits.append(Visit(self._asked, hit, prior, len(self.values)))
            self._asked = None

    def check_size(self) -> None:
        if max(self.values.size, len(self.visits)) > _LARGEST_WORLD:
            raise Endless

    def went_on(self, visit: Visit) -> bool:
        """Whether the evidence tried anything else after this visit."""
        later = list(self.values)[visit.variables :]
        read_again = not self.values.read_again.isdisjoint(later)
        return len(later) > 1 or (visit.site.continuous and read_again)
