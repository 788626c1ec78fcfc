"""Sets whose tables name their answers, and take those of ground clauses with no search."""

from dataclasses import replace
from functools import cached_property

from ...terms.term import Term
from ..calls import Call
from ..search import Branch, Frame, Step
from ..sets import Worlds
from ..shared.tables import EquationTables
from ..table import Answer, Table
from .choices import SymbolicSets
from .formulas import Signature
from .ground_clauses import GroundClauses


class _AtomTables(EquationTables):
    sets: "AtomSets"

    def call(self, step: Call, goal: Term, body: Step, frame: Frame, worlds: Worlds) -> Branch:
        answers = self.sets.ground.answers(step.predicate, goal) if step.predicate else None
        if answers is None:
            return super().call(step, goal, body, frame, worlds)
        live = [(atom, part) for atom, of in answers if (part := self.sets.both(worlds, of))]
        return step.unify_each(self.solver, frame, goal, live)

    def close(self, members: list[Table[Step]]) -> None:
        sets, is_cycle = self.sets, any(table.consumers for table in members)
        for table in members:
            for answer in () if table.is_negation else table.answers:
                if is_cycle:
                    sets.atoms[answer.worlds] = _signature(table, answer)
                else:
                    answer.worlds = sets.named(answer.worlds, _signature(table, answer))
        super().close(members)


def _signature(table: Table[Step], answer: Answer) -> Signature:
    """Read off the keys. Where an argument is partly unbound, only the predicate is told."""
    name = table.call[1]
    if type(name) is not tuple:
        return (name,)
    parts = [name[0]]
    for part in table.call[2 : 1 + name[1]]:
        if type(part) is tuple and part[0] is None:
            part = answer.flat[1 + part[1]]
        if type(part) is tuple and len(part) > 1:
            return (name[0],)
        parts.append(part)
    return tuple(parts)


class AtomSets(SymbolicSets):
    strategy = replace(SymbolicSets.strategy, tables=_AtomTables)

    @cached_property
    def ground(self) -> GroundClauses:
        return GroundClauses(self)
