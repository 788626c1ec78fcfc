"""The base of the kinds of set that cost more the more worlds they hold."""

from ...terms.term import Term, Var
from ...terms.walk import variant_key
from ..keys import Flat
from ..sets import Worlds
from ..strategy import Kind, Strategy
from .calls import LocalCall, LocalMerge
from .layers import ByShape, bag
from .tables import IteratedTables


class LocalSets(Kind):
    strategy = Strategy(LocalCall, LocalMerge, ByShape, bag, IteratedTables)
    follows_every_outcome = False

    def key_of(self, term: Term, numbered: dict[Var, int], levels: int = 1) -> Flat:
        return variant_key(term, numbered)  # every atomic part may come to vary

    def scope(self, worlds: Worlds) -> Worlds:
        return worlds

    def settled(self, worlds: Worlds) -> Worlds:
        return worlds

    def check_size(self) -> None:
        """A step makes no more branches than there are worlds."""
