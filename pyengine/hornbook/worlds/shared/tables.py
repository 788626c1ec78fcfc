"""Tables for all worlds at once. A cycle is not iterated: each of its answers is named by an
unknown, and the algebra solves the equations."""

from collections.abc import Callable

from ..keys import Flat
from ..nature import Nature
from ..search import Step
from ..sets import Worlds
from ..table import Answer, Table
from ..tabling import Tables


class EquationTables(Tables):
    def may_cycle(self, nature: Nature) -> bool:
        return nature.random and (nature.reaches_tables or not nature.ends)

    def missing(self, table: Table[Step], worlds: Worlds) -> Worlds:
        return 0 if table.complete else self.sets.everything

    def is_readable(self, table: Table[Step], missing: Worlds) -> bool:
        for answer in table.answers:
            self._name(table, answer)
        return True

    def _name(self, table: Table[Step], answer: Answer) -> None:
        if not answer.worlds:
            answer.worlds = self.sets.unknown(table.instance(answer), table.place())

    def assumed(self, negation: Table[Step]) -> Worlds:
        return negation.holds()

    def restart(self, table: Table[Step]) -> Worlds:
        table.errors = []
        for answer in table.answers:
            answer.proofs = 0
        return table.wanted

    def record(self, table: Table[Step], flat: Flat, variables: int, worlds: Worlds) -> bool:
        known = table.known.get(flat)
        answer = known or table.new_answer(flat, variables)
        answer.proofs = self.sets.either(answer.proofs, worlds)
        if table.consumers:
            self._name(table, answer)
        return known is None

    def finisher(self) -> Callable[[list[Table[Step]]], bool]:
        return self._define

    def _define(self, members: list[Table[Step]]) -> bool:
        is_cycle = any(table.consumers for table in members)
        for table in members:
            for answer in table.answers:
                if is_cycle:
                    self._name(table, answer)
                    self.sets.define(answer.worlds, answer.proofs)
                else:
                    answer.worlds = answer.proofs
        return True
