"""Fitting the program itself: ProbLog's `t(_)`, PRISM's switches, and a network's tables."""

from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from ...model.conditional import ConditionalTable
from ...model.prism import set_sw
from ...prolog.registry import builtin
from ...terms.errors import PrologError, explained
from ...terms.term import CONS, NIL, String, Term, indicator, list_items, make_list, new_var
from ...terms.unify import unifiable
from ...terms.walk import copy
from ...terms.writer import format_term
from .. import evidence, interpretations, listing, tunables
from ..declared import Example
from ..fitting.fitter import Fitter
from ..interpretations import Columns
from ..keyed import declarations
from ..results import Learnt, Line, clause_line, counted
from ..settings import Settings, seed_for

if TYPE_CHECKING:
    from ..machine import LearningMachine


class _Learning:
    """A network's tables are learnt only where nothing else is marked to be."""

    def __init__(self, machine: "LearningMachine", given: Term | None) -> None:
        self._machine = machine
        self._columns = Columns(machine)
        self._dropped: list[str] = []
        self._tunables = machine.declared.tunables
        self._switches = ("values", 2) in machine.predicates and not machine.model.tables
        self._tables = {} if self._tunables else dict(machine.model.tables)
        if not (self._tunables or self._switches or self._tables):
            raise _lacking(
                "There is nothing to learn. Mark a probability with t(_), as in t(_)::rain."
            )
        self._examples = self._in_scope() if given is None else self._given(given)
        if not any(example.literals and example.weight for example in self._examples):
            unknown = ", ".join(self._columns.left_out)
            raise _lacking(
                f"The program has no atom named {unknown}, so the examples say nothing of it."
                if unknown
                else "There are no examples. Give a list to learn/1; or a table whose columns name"
                " atoms; or evidence/2 facts, with a line of dashes between two examples."
            )

    def _in_scope(self) -> list[Example]:
        declared, columns = self._machine.declared, self._columns
        tables = [table for table in declared.tables if columns.knows(table)]
        examples = declared.examples + [row for table in tables for row in columns.of_table(table)]
        if examples:
            return examples
        columns.left_out = [name for table in declared.tables for name in table.columns]
        facts = [
            fact for arity in (1, 2) for fact in declarations(self._machine, "evidence", arity)
        ]
        self._dropped = ["evidence"]
        return [
            Example([s for fact in facts if (s := evidence.observed(fact, None))], "The evidence")
        ]

    def _given(self, given: Term) -> list[Example]:
        if type(given) is str and given != NIL:
            tables = [table for table in self._machine.declared.tables if table.name == given]
            if not tables:
                raise _lacking(
                    f"There is no table named {given}. To give goals, put them in a list."
                )
            return [row for table in tables for row in self._columns.of_table(table)]
        if indicator(given) != ("$records", 1):
            return interpretations.from_list(list_items(given))
        return [
            self._columns.example(map(_cell, list_items(record)), f"Example {number}")
            for number, record in enumerate(list_items(given[1]), 1)
        ]

    def run(self, *, printed: bool) -> Learnt:
        machine = self._machine
        with self._on_trial():
            fitter = Fitter(
                machine,
                self._tunables,
                self._examples,
                switches=self._switches,
                tables=self._tables,
            )
            fitter.run(seed_for(machine), lambda: self._result(fitter))
        self._install(fitter)
        learnt = self._result(fitter)
        machine.declared.statistics = fitter.statistics()
        machine.report(learnt.item(printed=printed))
        return learnt

    @contextmanager
    def _on_trial(self) -> Iterator[None]:
        """For a while, no outcome that is to be learnt has probability 0."""
        machine, switches = self._machine, self._machine.switches
        fixed, before = machine.declared.fixed_switches, switches.declared
        switches.declared, switches.known = (
            [
                rule
                for rule in before
                if indicator(rule.annotations[1]) != (CONS, 2)
                or any(unifiable(copy(name), rule.annotations[0]) for name in fixed)
            ],
            {},
        )
        values = tunables.put_values(machine, tunables.trial_values(self._tunables))
        try:
            yield
        finally:
            switches.declared, switches.known = before, {}
            tunables.put_values(machine, values)

    def _install(self, fitter: Fitter) -> None:
        machine, unknowns = self._machine, fitter.unknowns
        found = [
            (n, e.values, e.probabilities) for n in self._tunables for e in fitter.of_clause(n)
        ]
        switches = [switch for switch in unknowns.switches.values() if switch]
        for switch, estimate in zip(
            switches, fitter.estimates([s.span for s in switches]), strict=True
        ):
            set_sw(machine, switch.name, make_list(estimate.probabilities))
        machine.model.tables.update(self._fitted_tables(fitter))
        tunables.put_values(machine, tunables.fitted_values(self._tunables, found))

    def _fitted_tables(self, fitter: Fitter) -> dict[int, ConditionalTable]:
        spans = fitter.unknowns.tables
        return {
            number: replace(self._tables[number], chances=array("d", estimate.probabilities))
            for number, estimate in zip(spans, fitter.estimates(list(spans.values())), strict=True)
        }

    def _result(self, fitter: Fitter) -> Learnt:
        machine, unknowns = self._machine, fitter.unknowns
        lines: list[Line] = []
        replaced = {}
        for number, clause in self._tunables.items():
            own = [
                each.line(clause_line(clause.fitted(*each[:2]), machine.operators, problog=True))
                for each in fitter.of_clause(number)
            ]
            lines += own
            replaced[clause.place] = [line.text for line in own]
        further = len(lines)
        switches = [switch for switch in unknowns.switches.values() if switch]
        for switch, each in zip(
            switches, fitter.estimates([s.span for s in switches]), strict=True
        ):
            lines.append(each.line(listing.switch_line(machine, switch.name, each.probabilities)))
        rows = [
            (table, row, slice(start, start + len(table.states)))
            for number, table in self._tables.items()
            for span in [unknowns.tables[number]]
            for row, start in enumerate(range(span.start, span.stop, len(table.states)))
        ]
        for (table, row, _), each in zip(rows, fitter.estimates([r[2] for r in rows]), strict=True):
            lines.append(each.line(listing.row_line(table, row, each.probabilities)))
        if self._tables:
            text = cell = listing.network_text(list(self._fitted_tables(fitter).values()))
        else:
            set_switches = [line.text for line in lines[further:]]
            programs = listing.program_texts(machine, replaced, self._dropped)
            text, cell = ("\n".join(program + set_switches) for program in programs)
        total = sum(example.weight for example in self._examples)
        summary = (
            f"Fitted to {counted(total, 'example')}, log-likelihood {fitter.log_likelihood:.6g}"
        )
        learnt = Learnt(lines, summary, Settings(machine).notes(), text=text)
        learnt.figures = {} if cell == text else {"cellText": cell}
        if left_out := ", ".join(self._columns.left_out):
            learnt.notes.append(f"Left out, as the program has no such atom: {left_out}.")
        return fitter.described(learnt)


def _cell(pair: Term) -> tuple[str, Term]:
    name, value = list_items(pair)
    if type(name) is not str:
        name = name.text if type(name) is String else format_term(name, quoted=True)
    return name, copy(value)


def _lacking(message: str) -> PrologError:
    return explained(("existence_error", "examples", new_var()), message)


@builtin("learn is det, changes, prints")
def learn_in_scope(machine: "LearningMachine") -> bool:
    """As learn/1, on the examples in scope: every table whose columns name the program's atoms,
    and every text of `evidence/2` facts with lines of dashes between the examples."""
    _Learning(machine, None).run(printed=True)
    return True


@builtin("learn(+Examples) is det, changes, prints")
def learn(machine: "LearningMachine", examples: Term) -> bool:
    """Fit the program's `t(_)` probabilities, its switches, or else its network, and show the
    result, which holds for the rest of the query. Examples names a table, or is a list whose
    items are goals, lists of literals, or `count(Item, N)`."""
    _Learning(machine, examples).run(printed=True)
    return True


@builtin("'$learn_text'(+Records, -Text) is det, changes")
def learn_text(machine: "LearningMachine", records: Term) -> str:
    given = None if indicator(records) == ("given", 0) else ("$records", records)
    return _Learning(machine, given).run(printed=False).text
