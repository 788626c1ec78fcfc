"""The base of the kinds of set that cost the same however many worlds they hold."""

from ..strategy import Kind, Strategy
from .calls import SharedCall, SharedMerge
from .layers import Identical, bag
from .tables import EquationTables


class SharedSets(Kind):
    """It must also provide `unknown` and `define`, for answers that depend on themselves."""

    strategy = Strategy(SharedCall, SharedMerge, Identical, bag, EquationTables)
