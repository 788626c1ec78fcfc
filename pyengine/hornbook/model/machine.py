"""A machine that holds a probabilistic program."""

from ..prolog.machine import Machine
from .prism import Switches
from .rules import Model


class ModelMachine(Machine):
    ROLLED_BACK = (*Machine.ROLLED_BACK, "model", "switches")

    def __init__(self) -> None:
        super().__init__()
        self.model = Model()
        self.switches = Switches()
