"""A machine that holds a probabilistic program."""

from ..prolog.machine import Machine
from .analysis import Analysis
from .rules import Model
from .switches import Switches


class ModelMachine(Machine):
    ROLLED_BACK = (*Machine.ROLLED_BACK, "model", "switches")

    def __init__(self) -> None:
        super().__init__()
        self.model = Model()
        self.switches = Switches()
        self.tables.delays.needs_two_values = lambda: bool(self.model.rules)
        self.analysis: Analysis | None = None  # the latest: see `analysis_of`
