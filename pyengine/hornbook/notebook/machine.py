"""The machine behind a notebook's scope."""

from ..inference.machine import InferenceMachine
from .display.pictures import Rendering


class NotebookMachine(InferenceMachine):
    ROLLED_BACK = (*InferenceMachine.ROLLED_BACK, "rendering")

    def __init__(self) -> None:
        super().__init__()
        self.rendering = Rendering()
