"""How goals are best solved over a kind of set. Each kind names its strategy."""

from collections.abc import Callable
from dataclasses import dataclass

from .calls import Call
from .constructs import Merge
from .layers import Layers
from .sets import Sets
from .tabling import Tables


@dataclass(frozen=True, eq=False)
class Strategy:
    call: type[Call]
    merge: type[Merge]
    layers: type[Layers]
    bag: Callable[[Sets, bool], Layers]
    tables: type[Tables]


class Kind(Sets):
    """Sets that the solver can run on."""

    strategy: Strategy
