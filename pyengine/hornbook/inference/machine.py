"""A machine that answers probabilistic queries."""

from ..worlds.machine import WorldsMachine
from .parallel.workers import Workers


class InferenceMachine(WorldsMachine):
    def __init__(self) -> None:
        super().__init__()
        self.workers = Workers()
