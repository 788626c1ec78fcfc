"""A node's value and gradient at many points at once, by reverse-mode differentiation."""

from typing import Any, NamedTuple

import numpy as np

from .gathering import groups_for
from .nodes import Node
from .operations import GUARDED, Array
from .places import Call, Tables
from .steps import ZERO_ROW, Apply, Sums

_MOST_CELLS = 400_000  # of one table; more points are taken in turns
_MOST_WORKSPACES = 3


class _Workspace(NamedTuple):
    values: Array
    slopes: Array
    forward: list[Call]
    backward: list[Call]


class Gradient:
    """Points are columns, with a row for each input. Settings are inputs that all points share."""

    def __init__(self, result: Node, inputs: list[Node], settings: list[Node]) -> None:
        groups = groups_for(result)
        nodes = [*inputs, *settings, *[node for group in groups for node in group]]
        rows = {node: row for row, node in enumerate(nodes, ZERO_ROW + 1)}
        operations = [group[0].operation for group in groups if group[0].operation]
        self.has_jumps = any(operation.slopes is None for operation in operations)
        self.settings = np.zeros(len(settings))
        self.size = len(nodes) + 1
        self.groups = len(groups)
        self._inputs = slice(1, 1 + len(inputs))
        self._settings = slice(1 + len(inputs), 1 + len(inputs) + len(settings))
        self._result = rows[result]
        self._careful = careful = any(operation is GUARDED for operation in operations)
        self._steps = [(Apply if g[0].operation else Sums)(g, rows, careful) for g in groups]
        places = [place.rows for step in self._steps for place in step.places]
        self._readers = np.bincount(np.concatenate(places), minlength=self.size)
        self._most_rows = 2 * max(*map(len, places), *map(len, groups)) + 200
        self._workspaces: dict[int, _Workspace] = {}

    def _workspace(self, width: int) -> _Workspace:
        space = self._workspaces.pop(width, None)
        if space is None:
            if len(self._workspaces) == _MOST_WORKSPACES:
                del self._workspaces[next(iter(self._workspaces))]
            values, slopes = np.zeros((2, self.size, width))
            scratch, spare = np.zeros((2, self._most_rows, width))
            tables = Tables(values, slopes, scratch, spare, self._readers, self._careful)
            calls = [step.calls(tables) for step in self._steps]
            forward = [call for own, _ in calls for call in own]
            backward = [call for _, own in reversed(calls) for call in own]
            space = _Workspace(values, slopes, forward, backward)
        self._workspaces[width] = space
        return space

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_workspaces": {}}

    def forget(self) -> None:
        """Let go of the tables, which the next call makes again."""
        self._workspaces.clear()

    def __call__(self, points: Array, with_gradient: bool = True) -> tuple[Array, Array]:
        """The values, and the gradient in the shape of the points. NumPy's warnings must be off."""
        count = points.shape[1]
        widest = max(_MOST_CELLS // self.size, 4)
        if count > widest:
            turns = -(-count // widest)
            padded = points.take(np.arange(turns * -(-count // turns)) % count, 1)
            parts = [self(part, with_gradient) for part in np.hsplit(padded, turns)]
            values, gradients = (np.hstack(column) for column in zip(*parts, strict=True))
            return values[:count], gradients[:, :count]
        values, slopes, forward, backward = self._workspace(count)
        values[self._inputs] = points
        if len(self.settings):
            values[self._settings] = self.settings[:, None]
        for call in forward:
            call()
        if with_gradient:
            slopes.fill(0.0)
            slopes[self._result] = 1.0
            for call in backward:
                call()
        return values[self._result].copy(), slopes[self._inputs].copy()
