"""Tables that record the worlds for which they are complete; a later call fills in the others.

A cycle is iterated to its fixpoint, and negation inside one takes the alternating fixpoint.
"""

from collections.abc import Callable
from typing import Self

from ...terms.errors import explained
from ...terms.operators import Operators
from ...terms.term import Term, Var
from ...terms.walk import from_variant_key, variant_key
from ..keys import Flat
from ..nature import Nature
from ..search import Branch, Step
from ..sets import Outcomes, Split, Unbatchable, Varying, Worlds
from ..table import Table, cycle_text
from ..tabling import Caller, StartAgain, Tables
from ..terms import first_varying, shape_of, unify_in

_LONG = 350  # steps
_PROMPT_FILLINGS = 2
_LARGEST_GUARD = 500_000  # in parts of terms. A single world takes only the answers that it needs.


class IteratedTables(Tables):
    """A recursion that turns out long is given to the sets' `spreader`, if they have one."""

    spread: Callable[[Table[Step]], Outcomes | None] | None = None
    _steps_at_start: int | None = None

    def successor(self, may_postpone: bool) -> Self:
        tables = super().successor(may_postpone)
        tables.spread = self.spread and self.sets.spreader()
        return tables

    def enter(self, table: Table[Step], caller: Caller, worlds: Worlds) -> Branch:
        nature, is_outermost = table.nature, not self.open
        if nature and not table.is_memo and not nature.switches and worlds & ~table.complete:
            if self.spread is None:
                self._check_length()
            elif is_outermost and not table.fillings and first_varying(table.goal) is None:
                self._take(table, self.spread(table))
        return super().enter(table, caller, worlds)

    def _check_length(self) -> None:
        steps = self.solver.steps
        if self._steps_at_start is None:
            self._steps_at_start = steps
        elif steps > self._steps_at_start + _LONG and self.spread is None and self.sets.may_spread:
            tables = self.successor(self.may_postpone)
            tables.spread = self.sets.spreader()
            raise StartAgain(tables)

    def _take(self, table: Table[Step], answers: Outcomes | None) -> None:
        if answers is not None:
            for answer, worlds in answers:
                numbered: dict[Var, int] = {}
                table.new_answer(variant_key(answer, numbered), len(numbered)).worlds = worlds
            table.complete = self.sets.everything

    def may_cycle(self, nature: Nature) -> bool:
        return nature.random and nature.reaches_tables

    def made_constant(self, key: Flat, worlds: Worlds) -> Flat:
        while (constant := _discrete_part(key, worlds)) is not None:
            key = tuple([constant[1] if part is constant[0] else part for part in key])
        return key

    def missing(self, table: Table[Step], worlds: Worlds) -> Worlds:
        return worlds & ~table.complete

    def postpones(self, table: Table[Step]) -> bool:
        # It is asked for a few worlds at a time: let them gather, as if it were in a cycle.
        is_prompt = table.fillings <= _PROMPT_FILLINGS or table.root == table.position
        return self.may_postpone and not is_prompt and not table.is_memo

    def is_readable(self, table: Table[Step], missing: Worlds) -> bool:
        if missing & ~table.wanted:
            table.wanted |= missing
            table.is_stale = True
        return not table.is_memo

    def assumed(self, negation: Table[Step]) -> Worlds:
        return negation.holds() & negation.complete | negation.assumed

    def restart(self, table: Table[Step]) -> Worlds:
        worlds = table.wanted & ~self.solver.abandoned
        for _, part in table.errors:
            worlds &= ~part
        return worlds & ~table.holds() if self.stops_at_one_proof(table) else worlds

    def record(self, table: Table[Step], flat: Flat, variables: int, worlds: Worlds) -> bool:
        if any(isinstance(part, Varying) for part in flat):
            worlds = _where_new(table, flat, worlds)
            if not worlds:
                return False
        answer = table.known.get(flat)
        if answer is None:
            answer = table.new_answer(flat, variables)
            table.size += len(flat)
            if table.is_guard and table.size > _LARGEST_GUARD:
                raise Unbatchable("a recursive call has very many answers, and perhaps no last one")
        if not table.is_memo:
            self._check_length()
        before = answer.worlds
        answer.worlds |= worlds
        return answer.worlds != before and not table.is_negation

    def finisher(self) -> Callable[[list[Table[Step]]], bool]:
        assumptions: list[list[Worlds]] = []
        return lambda members: not _alternate(members, assumptions, self.solver.machine.operators)


def _discrete_part(flat: Flat, worlds: Worlds) -> tuple[Varying, Term] | None:
    """A varying integer or atom and its one value here. Cycles are found by comparing constants."""
    for part in flat:
        if isinstance(part, Varying) and part.kind is not float:
            values = part.split(worlds)
            if len(values) > 1:
                raise Split([of for _, of in values])
            return part, values[0][0]
    return None


def _where_new(table: Table[Step], flat: Flat, worlds: Worlds) -> Worlds:
    shape = shape_of(flat)
    for answer in table.answers:
        if (shared := answer.worlds & worlds) and shape_of(answer.flat) == shape:
            term = from_variant_key(flat)
            worlds &= ~unify_in(term, answer.term(), shared)
    return worlds


def _alternate(
    members: list[Table[Step]], assumptions: list[list[Worlds]], operators: Operators
) -> bool:
    """Start the next phase of the alternating fixpoint; False if there is no need of one.

    Each phase takes a negated goal to hold just where the phase before proved it, so the
    phases prove by turns too much and too little, and close in on the well-founded model.
    """
    negations = [table for table in members if table.is_negation]
    proved = [t.answers[0].worlds & t.wanted if t.answers else 0 for t in negations]
    assumptions.append([table.assumed for table in negations])
    if proved == assumptions[-1]:
        return False
    if len(assumptions) > 1 and proved == assumptions[-2]:
        pairs = zip(negations, proved, strict=True)
        _refuse_undefined(members, next(t for t, holds in pairs if holds != t.assumed), operators)
        return False
    for table, worlds in zip(negations, proved, strict=True):
        table.assumed = worlds
    for table in members:
        table.is_stale = True
        table.errors = [(e, part) for e, of in table.errors if (part := of & ~table.wanted)]
        for answer in table.answers:
            answer.earlier = answer.worlds
            answer.worlds &= ~table.wanted
    return True


def _refuse_undefined(
    members: list[Table[Step]], negation: Table[Step], operators: Operators
) -> None:
    message = (
        "In some worlds this is neither true nor false, as it depends on its own negation:"
        f" {cycle_text(negation, operators)}."
    )
    error = explained(("evaluation_error", "undefined"), message, negation.place())
    for table in members:
        undefined = 0
        for answer in table.answers:
            differs = (answer.worlds ^ answer.earlier) & table.wanted
            answer.worlds &= ~differs
            undefined |= differs
        if undefined:
            table.undefined = [(error, undefined)]
