"""The machine behind a notebook's scope."""

from collections.abc import Mapping
from pathlib import Path

from ..learning.machine import LearningMachine
from .display.rendering import Rendering


class NotebookMachine(LearningMachine):
    ROLLED_BACK = (*LearningMachine.ROLLED_BACK, "rendering")

    def __init__(self) -> None:
        super().__init__()
        self.rendering = Rendering()
        self.folder = Path()  # of the file whose directive is running
        self.typed_parameters: Mapping[str, str] = {}  # into the query's form, by variable name
