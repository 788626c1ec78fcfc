"""Python's and NumPy's global random numbers, as each cell finds them."""

import random
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..cells import Cell


class _State(NamedTuple):
    seed: int
    python: Any
    numpy: Any


class Generators:
    """A cell starts where the Python cell above it ended, and the first from the notebook's seed.

    So running a cell again repeats its numbers, and a cell's own seeding lasts into those below.
    """

    def __init__(self) -> None:
        self._after: dict[str, _State] = {}

    def start(self, cell: Cell, notebook: Sequence[Cell], seed: int) -> None:
        names = [each.name for each in notebook]
        above = [self._after.get(name) for name in reversed(names[: names.index(cell.name)])]
        state = next((each for each in above if each and each.seed == seed), None)
        if state:
            random.setstate(state.python)
        else:
            random.seed(seed)
        # Importing NumPy's generators is slow in a browser, so only a cell that may draw does.
        if "numpy.random" in sys.modules or any(w in cell.text for w in ("numpy", "np.", "pandas")):
            import numpy.random

            if state and state.numpy:
                numpy.random.set_state(state.numpy)
            else:
                numpy.random.seed(seed % 2**32)

    def end(self, cell: Cell, seed: int) -> None:
        module = sys.modules.get("numpy.random")
        self._after[cell.name] = _State(seed, random.getstate(), module and module.get_state())
