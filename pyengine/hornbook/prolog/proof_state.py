"""A value that a proof carries from goal to goal, and that backtracking takes back."""

from ..terms.term import Compound, Var, deref, new_var
from ..terms.unify import on_backtrack

START: Compound = ("state",)


class ProofState:
    """Whatever keeps a goal's answers must keep the state that each leaves, as one more output.

    That output is the `successor` from before the goal, and its value the `snapshot` after it:
    unifying the two moves the state on.
    """

    def __init__(self) -> None:
        self._cell: Compound = ("cell", START, new_var())

    def _latest(self) -> Compound:
        cell = self._cell
        while type(following := deref(cell[2])) is not Var:
            cell = following
        return cell

    @property
    def value(self) -> Compound:
        return self._latest()[1]  # type: ignore[no-any-return]

    def set(self, value: Compound) -> None:
        before = self._cell
        on_backtrack(lambda: setattr(self, "_cell", before))
        self._cell = ("cell", value, new_var())

    def successor(self) -> Var:
        self.set(self.value)
        return self._cell[2]  # type: ignore[no-any-return]

    def snapshot(self) -> Compound:
        return ("cell", self.value, new_var())
