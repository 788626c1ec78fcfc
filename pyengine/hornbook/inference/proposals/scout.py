"""Running the evidence in one world, and noting every site that it visits."""

from collections.abc import Callable
from typing import Any

from ...terms.term import Term
from ...terms.unify import mark, undo
from ...worlds.single.names import Name
from ..populations.one_by_one import SingleWorlds
from .sites import Site, Sites, Visit

# A lean can make a recursion endless. A world is given up when its names add up to this length.
_LARGEST_WORLD = 400_000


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
        # Of the last world
        self.visits: list[Visit] = []
        self.values = _Watched()
        self._evidence = worlds.prepare(evidence)
        self._asked: Site | None = None

    def meets(self, pull_at: Callable[[Site], float]) -> bool:
        """Whether the evidence holds in a new world, under these pulls."""

        def pull(rule: int, wanted: Term, key: Term) -> float:
            self._asked = self.sites.of_call(rule, wanted, key, self.runs)
            return pull_at(self._asked)

        self.visits, self.values, start = [], _Watched(), mark()
        self.worlds.world.listener = self._note
        try:
            return self.worlds.meets(self._evidence, self.values, pull)
        except Endless:
            undo(start)
            raise
        finally:
            self.worlds.world.listener = None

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
