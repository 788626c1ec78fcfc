"""The proposal of likelihood weighting: how hard each call is pulled, and which rules spread.

`worlds/steering/laws.py` says what those mean. The estimate is right whatever they are; they decide
only how good it is. `pilot.py` chooses the pulls, and `survey.py` the spreads.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from ...terms.term import Term
from ...terms.walk import variant_key
from ...worlds.sets import Varying
from ...worlds.steering.laws import Steering

SiteName: TypeAlias = tuple[Hashable, ...]

# A real number can be met only by being forced, even where the pilot never went.
_UNSEEN_DENSITY_PULL = 0.8


@dataclass
class Proposal:
    densities: frozenset[int]  # the rules that draw real numbers
    pulls: dict[SiteName, float] = field(default_factory=dict)
    refined: set[SiteName] = field(default_factory=set)  # sites that have narrower ones within
    needed: set[SiteName] = field(default_factory=set)  # sites that are plainly observed
    spreads: dict[int, float] = field(default_factory=dict)
    variables: dict[int, int] = field(default_factory=dict)  # by rule, the most in a pilot's world

    @property
    def steering(self) -> Steering:
        return Steering(self.pull, self.spreads, usual_size=sum(self.variables.values()))

    def only_observing(self) -> "Proposal":
        """Without the pulls and spreads that guess at hidden variables."""
        pulls = {name: pull for name, pull in self.pulls.items() if name in self.needed}
        return replace(self, pulls=pulls, spreads={})

    def site(self, rule: int, wanted: Term) -> SiteName:
        plain = rule not in self.densities and (type(wanted) is int or type(wanted) is str)
        return (rule, wanted if plain else None)

    def narrow_site(self, site: SiteName, key: Term) -> SiteName | None:
        """The calls at a site whose keys differ only in floats, which may have been sampled.

        None if a batch's key holds an atom or an integer that varies from world to world.
        """
        name: list[Hashable] = [*site]
        for part in variant_key(key):
            if isinstance(part, Varying) and part.kind is not float:
                return None
            is_float = isinstance(part, Varying) or (type(part) is tuple and len(part) == 1)
            name.append(None if is_float else part)
        return tuple(name)

    @property
    def depends_on_keys(self) -> bool:
        """Whether some call would be pulled quite differently if its key were not known."""
        return any(
            abs(pull - self.pulls.get(name[:2], pull)) > 0.2 for name, pull in self.pulls.items()
        )

    def pull(self, rule: int, wanted: Term, key: Term) -> float:
        """A batch passes None for a wanted value that varies from world to world."""
        site = self.site(rule, wanted)
        if site in self.refined:
            narrow = self.narrow_site(site, key)
            if narrow is not None and narrow in self.pulls:
                return self.pulls[narrow]
        return self.pulls.get(site, _UNSEEN_DENSITY_PULL if rule in self.densities else 0.0)
