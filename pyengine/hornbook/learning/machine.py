"""A machine that can learn, and that joins its facts as columns where that pays."""

from functools import partial

from ..inference.machine import InferenceMachine
from ..relations.gate import table_answers
from .declared import Declared


class LearningMachine(InferenceMachine):
    ROLLED_BACK = (*InferenceMachine.ROLLED_BACK, "declared")

    def __init__(self) -> None:
        super().__init__()
        self.declared = Declared()
        self.tables.shortcut = partial(table_answers, self)
