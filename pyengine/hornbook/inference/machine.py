"""A machine that answers probabilistic queries."""

from typing import Any

from ..terms.term import Var
from ..worlds.machine import WorldsMachine
from .parallel.workers import Workers


class InferenceMachine(WorldsMachine):
    def __init__(self) -> None:
        super().__init__()
        self.workers = Workers()
        self.fits: list[Any] = []  # the latest posteriors, which later queries share
        self.query_variables: dict[str, Var] = {}  # by name, for labels
