"""The machine behind a notebook's scope."""

from ..learning.machine import LearningMachine
from .display.pictures import Rendering
from .form import Form


class NotebookMachine(LearningMachine):
    ROLLED_BACK = (*LearningMachine.ROLLED_BACK, "rendering")

    def __init__(self) -> None:
        super().__init__()
        self.rendering = Rendering()
        self.form = Form({}, {})
