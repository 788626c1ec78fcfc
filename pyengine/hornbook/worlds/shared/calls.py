"""Every random call is remembered if nothing could tell, and is otherwise merged."""

from ...terms.term import Term
from ..calls import Call
from ..constructs import Merge
from ..nature import SET
from ..search import Branch, Frame, Search
from ..sets import Worlds


class SharedMerge(Merge):
    def plan(self, solver: Search, frame: Frame, observed: int) -> tuple[bool, bool]:
        return self.nature.random and (self.nature.ends or observed == SET), True


class SharedCall(Call):
    def merge(self, solver: Search, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        nature = self.nature
        if (
            not nature.random
            or self.is_merged(frame, nature.ends)
            or self.is_tabled(solver, goal, frame)
        ):
            return self.solve(solver, goal, frame, worlds)
        return self.collect(solver, goal, frame, worlds, True)

    def is_worth_remembering(self, goal: Term) -> bool:
        return self.nature.random
