"""Which of a model's random choices are to be learnt, and where each stands in the parameters."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...model.conditional import ConditionalTable
from ...model.rules import Kind, Rule
from ...terms.errors import explained
from ...terms.term import Term, list_items, new_var
from ...terms.unify import unifiable
from ...terms.walk import copy, is_ground, variant_key
from ...worlds.diagrams.variables import RandomVariable
from ..annotated import Annotated, Chance
from ..keyed import solutions
from .parameters import Parameters

if TYPE_CHECKING:
    from ..machine import LearningMachine

_UNKNOWN = Chance(None, True)


class Switch(NamedTuple):
    name: Term
    outcomes: Sequence[Term]
    span: slice


class Unknowns:
    """A clause has an outcome for each head and, last, one for none of them."""

    def __init__(
        self,
        machine: "LearningMachine",
        tunables: Mapping[int, Annotated],
        *,
        switches: bool = False,
        tables: Mapping[int, ConditionalTable] | None = None,
    ) -> None:
        self.parameters = Parameters()
        self.clauses: dict[int, dict[Hashable, tuple[Sequence[Term], slice]]] = {}
        self.switches: dict[Hashable, Switch | None] = {}
        self.tables: dict[int, slice] = {}
        self.doubtful: list[int] = []  # outcomes of no head that only the examples can call for
        self._machine = machine
        self._tunables = tunables
        self._learns_switches = switches
        for number, clause in tunables.items():
            self.clauses[number] = {}
            if not clause.arguments:
                self._of_clause(number, [])
        for number, table in (tables or {}).items():
            first = len(self.parameters)
            for row in range(len(table.chances) // len(table.states)):
                self.parameters.add([Chance(chance, True) for chance in table.row(row)])
            self.tables[number] = slice(first, len(self.parameters))

    def of_variable(self, variable: RandomVariable) -> list[int] | None:
        """The position of each of its outcomes; None if its probabilities are fixed."""
        rule = variable.rule
        if rule.kind is Kind.SWITCH:
            return self.of_switch(rule, list_items(variable.key)[0], variable.outcomes)
        if rule.id not in self._tunables:
            return None
        values = []
        if arguments := self._tunables[rule.id].arguments:
            key = dict(zip(rule.key, list_items(variable.key), strict=True))
            values = [key.get(argument, argument) for argument in arguments]
            if not is_ground(("", *values)):
                message = "A variable of t(...) is still unbound when this clause is used."
                raise explained("instantiation_error", message, rule.place)
        span = self._of_clause(rule.id, values)
        return [range(span.start, span.stop)[outcome] for outcome in variable.outcomes]

    def _of_clause(self, number: int, values: Sequence[Term]) -> slice:
        known, key = self.clauses[number], variant_key(("", *values))
        if key not in known:
            chances = self._tunables[number].chances
            starts = [chance.value for chance in chances]
            has_room = None not in starts and sum(starts) < 1 - 1e-6
            span = self.parameters.add([*chances, _UNKNOWN])
            if sum(chance.is_tunable for chance in chances) > 1 and not has_room:
                self.doubtful.append(span.stop - 1)
            known[key] = values, span
        return known[key][1]

    def of_switch(self, rule: Rule, name: Term, outcomes: Sequence[Term]) -> list[int] | None:
        key = variant_key(name)
        if key not in self.switches:
            self.switches[key] = None
            machine = self._machine
            is_fixed = any(unifiable(copy(each), name) for each in machine.declared.fixed_switches)
            is_free = self._learns_switches and rule.kind is Kind.SWITCH and not is_fixed
            if is_free and solutions(machine, ("values", name, new_var())):
                span = self.parameters.add([_UNKNOWN] * len(outcomes))
                self.switches[key] = Switch(name, outcomes, span)
        switch = self.switches[key]
        return None if switch is None else list(range(switch.span.start, switch.span.stop))
