"""A machine that runs a probabilistic program in worlds."""

from typing import Any

from ..model.machine import ModelMachine
from .naming import Namer, digest
from .single.world import World


class WorldsMachine(ModelMachine):
    def __init__(self) -> None:
        super().__init__()
        self.world = World()
        self.namer = Namer(digest)  # for single worlds
        self.programs: dict[object, Any] = {}  # the solver's prepared clauses, by strategy
        self.kept_grounding: Any = None  # exact inference's latest, for the next query
