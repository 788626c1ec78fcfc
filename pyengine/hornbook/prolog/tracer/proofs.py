"""A proof is the calls that have exited and that backtracking has not taken back."""

from ...terms.term import Term, make_list
from ...terms.unify import on_backtrack, unify
from ..machine import Machine
from ..registry import control
from ..results import FAIL, Native, Result, and_then
from .interpreter import Frame, Interpreter, Observer, Port


class Prover(Observer):
    def __init__(self) -> None:
        self._exited: list[Frame] = []

    def port(self, port: Port, frame: Frame) -> None:
        if port == "Exit":
            self._exited.append(frame)
            on_backtrack(self._exited.pop)

    def proofs(self, base: Frame) -> list[Term]:
        """`proof(Goal, Subproofs)` for each goal that `base` has called."""
        below: dict[Frame | None, list[Term]] = {}
        for frame in self._exited:
            parent = frame.parent
            while parent and parent is not base and parent.is_hidden:
                parent = parent.parent
            proof = ("proof", frame.goal, make_list(below.pop(frame, [])))
            below.setdefault(parent, []).append(proof)
        return below.get(base, [])

    def proof(self, goal: Term, base: Frame) -> Term:
        found = self.proofs(base)
        return found[0] if len(found) == 1 else ("proof", goal, make_list(found))


@control("proof_tree(:Goal, ?Proof)", pure=True)
def proof_tree(machine: Machine, goal: Term, proof: Term) -> Result:
    """Call Goal. Proof is `proof(Goal, Subproofs)`, with a subproof for each goal of the clause
    that gave this answer. The page draws it as a tree."""
    prover, base = Prover(), Frame(None)
    finish = Native(lambda *_: True if unify(proof, prover.proof(goal, base)) else FAIL)
    return and_then(Interpreter(machine, prover, base).solve(goal), finish, ("",))
