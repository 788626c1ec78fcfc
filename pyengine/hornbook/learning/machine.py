"""A machine that can learn."""

from ..inference.machine import InferenceMachine
from .declared import Declared


class LearningMachine(InferenceMachine):
    ROLLED_BACK = (*InferenceMachine.ROLLED_BACK, "declared")

    def __init__(self) -> None:
        super().__init__()
        self.declared = Declared()
