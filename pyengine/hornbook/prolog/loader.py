"""Loads program text: reads each clause, expands it, and stores it or runs it as a directive."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..terms.errors import PrologError, existence_error, explained
from ..terms.operators import Operators
from ..terms.place import Diagnostic, Origin, Place
from ..terms.reader import Parsed, Reader, ReadError
from ..terms.term import (
    CONS,
    NIL,
    String,
    Term,
    deref,
    indicator,
    is_compound,
    new_var,
    split_list,
)
from ..terms.unify import mark, undo
from ..terms.walk import resolve
from ..terms.writer import format_term
from .bodies import map_goals
from .declarations import declare_operators, exported_operators, indicators_in
from .expansion import (
    expand_dots_in_clause,
    expand_dots_in_goal,
    expand_matching_rule,
    no_matching_rule,
)
from .grammar import translate_rule
from .messages import describe, show, show_indicator
from .streams import read_file
from .style import Style, missing_neck

if TYPE_CHECKING:
    from .machine import Machine

_CONDITIONALS = {("if", 1), ("elif", 1), ("else", 0), ("endif", 0)}
_FILE_LOADERS = {("consult", 1), ("include", 1), ("ensure_loaded", 1), ("use_module", 1), (CONS, 2)}
_FILE_LOADERS |= {("use_module", 2), ("load_files", 2)}
# What a loader that only checks must still run, to read the rest of the text rightly.
_AFFECT_READING = {("op", 3), ("module", 2), ("set_prolog_flag", 2)}
_SUGAR = frozenset(["-->", "=>"])
_MOST_GOAL_EXPANSIONS = 100


class Source(NamedTuple):
    cell: str  # a cell's name, or a file's path
    text: str


class _Branch(NamedTuple):
    """An open `:- if`."""

    state: Literal["taking", "waiting", "done"]
    place: Place


class Loader:
    """Loads texts into a machine.

    A subclass adds a notation by overriding the public steps: `start`, `fallback_operators`,
    `expand`, `add_clause`, `run_directive`, `load_files` and `finish`. A step may raise
    `PrologError`, which becomes a diagnostic at the clause, and loading goes on.

    With `checking`, none of the program's own code is run: this is for diagnostics as one types.
    """

    def __init__(self, machine: Machine, *, checking: bool = False) -> None:
        self.machine = machine
        self.checking = checking
        self.diagnostics: list[Diagnostic] = []
        self.style = Style()
        self._branches: list[_Branch] = []
        self._skipping = self._halted = False
        self._after_loading: list[tuple[Term, Origin]] = []
        self._matching_rules: dict[tuple[str, int], tuple[Term, Origin]] = {}

    def load(self, sources: Iterable[Source]) -> list[Diagnostic]:
        """Load the texts as one, and give what was wrong with them."""
        sources = list(sources)
        self.diagnostics, self._halted = [], False
        kind, machine = type(self), self.machine
        machine.consult = lambda files: kind(machine).consult(files)
        with self.machine.running():
            self.start(sources)
            for source in sources:
                self._load_text(source)
            for branch in self._branches:
                self.report("error", "This `:- if` has no `:- endif`.", branch.place)
            self._branches, self._skipping = [], False
            for head, origin in self._matching_rules.values():
                self.machine.add_clause(no_matching_rule(head), origin)
            self._matching_rules = {}
            self.machine.prepare_waking()
            try:
                self.finish()
            except PrologError as error:
                self.report_error(error, None)
            goals, self._after_loading = self._after_loading, []
            for goal, origin in goals:
                self._load_term((":-", goal), origin)
        return self.diagnostics

    def consult(self, files: Term) -> list[Diagnostic]:
        """Load files on behalf of a running goal."""
        sources = list(self._sources(files, Path()))
        return self.load(sources) if sources else []

    def read_query(self, text: str, cell: str = "") -> Parsed:
        """A query, with or without its `?-` and its full stop. Its `term` is ready to run."""
        text = re.sub(r"\A(\s*(?:%.*\n\s*)*)\?-", r"\1  ", clean_text(text))
        reader = self._reader(Source(cell, text), needs_stop=False)
        query = reader.read(self.fallback_operators())
        if query is None:
            raise ReadError("end_of_file", "The query is empty.", *[Place(cell, 1, 1)] * 2)
        if extra := reader.read(self.fallback_operators()):
            message = "Syntax error: a query ends at its full stop; join goals with commas."
            raise ReadError("end_of_clause_expected", message, extra.place, extra.end)
        if query.has_dots:
            with self.machine.running():
                query.term = expand_dots_in_goal(query.term)
        return query

    def start(self, sources: list[Source]) -> None:
        """Called before anything is read."""

    def fallback_operators(self) -> Operators | None:
        """Operators to try after a syntax error. Asked again after each directive."""
        return None

    def expand(self, term: Term, origin: Origin) -> list[Term]:
        """The clauses and directives that a term stands for."""
        if not self.checking and ("term_expansion", 2) in self.machine.predicates:
            expanded = self._call_hook("term_expansion", term)
            if expanded is not None:
                items, tail = split_list(expanded)
                terms = items if type(tail) is str and tail == NIL else [expanded]
                return [self._desugar(term, origin) for term in terms]
        return [self._desugar(term, origin)]

    def add_clause(self, clause: Term, origin: Origin) -> None:
        """Store one expanded clause."""
        if warning := missing_neck(clause):
            self.report("warning", warning, origin.place)
            return
        if warning := self.style.discontiguous(clause, origin.place):
            self.report("warning", warning, origin.place)
        self.machine.add_clause(clause, origin)

    def run_directive(self, goal: Term, origin: Origin) -> None:
        key = indicator(goal)
        if key == (",", 2) and self.checking:
            self.run_directive(deref(goal[1]), origin)
            self.run_directive(deref(goal[2]), origin)
        elif key in _FILE_LOADERS:
            self.load_files(goal if key[0] == CONS else goal[1], origin.place)
        elif key == ("initialization", 1) or (key == ("initialization", 2) and goal[2] != "now"):
            self._after_loading.append((goal[1], origin))
        else:
            if key in (("discontiguous", 1), ("dynamic", 1), ("multifile", 1)):
                self.style.scattered.update(indicators_in(goal[1]))
            elif key == ("style_check", 1):
                self.style.switch(goal[1])
            if (not self.checking or key in _AFFECT_READING) and not self._holds(goal, origin):
                message = f"The directive {show(self.machine, goal, origin)} failed."
                self.report("warning", message, origin.place)

    def load_files(self, files: Term, place: Place | None = None) -> None:
        """Follow `consult/1`, `use_module/1` and their kin, looking beside the file of `place`."""
        for source in self._sources(files, Path(place.cell).parent if place else Path()):
            self._load_text(source)

    def finish(self) -> None:
        """Called when all is stored, before the goals of `initialization/1` run."""

    def report(
        self,
        severity: Literal["error", "warning", "info"],
        message: str,
        place: Place | None,
        end: Place | None = None,
    ) -> None:
        self.diagnostics.append(Diagnostic(severity, message, place, end))

    def report_error(self, error: PrologError, origin: Origin | None) -> None:
        diagnostic = describe(self.machine, error, origin)
        if diagnostic.place is None and origin is not None:
            diagnostic = replace(diagnostic, place=origin.place)
        self.diagnostics.append(diagnostic)

    def _sources(self, files: Term, folder: Path) -> Iterator[Source]:
        """The files that are not loaded yet. A library only gives its operators."""
        items, tail = split_list(files)
        for spec in items if type(tail) is str and tail == NIL else [deref(files)]:
            if is_compound(spec, "library", 1):
                for declaration in exported_operators(format_term(spec[1])):
                    declare_operators(self.machine.operators, *declaration[1:])
            elif not self.checking:
                path = find_file(spec, folder)
                if path is None:
                    raise existence_error("source_sink", spec)
                if path.resolve() not in self.machine.loaded_files:
                    self.machine.loaded_files.add(path.resolve())
                    yield Source(str(path), read_file(str(path)).text)

    def _reader(self, source: Source, *, needs_stop: bool = True) -> Reader:
        return Reader(
            source.text,
            self.machine.operators,
            source.cell,
            double_quotes=self.machine.flags.get("double_quotes", "string"),
            needs_stop=needs_stop,
        )

    def _load_text(self, source: Source) -> None:
        reader = self._reader(Source(source.cell, clean_text(source.text)))
        fallback = self.fallback_operators()
        while not self._halted:
            try:
                parsed = reader.read(fallback)
            except ReadError as error:
                if not self._skipping:
                    self.report("error", error.message, error.place, error.end)
                continue
            if parsed is None:
                return
            term = parsed.term
            is_directive = type(term) is tuple and len(term) == 2 and term[0] in (":-", "?-")
            if is_directive and indicator(term[1]) in _CONDITIONALS:
                self._choose_branch(term[1], parsed)
            elif not self._skipping:
                if type(term) is str and term == "end_of_file":
                    return
                if parsed.variable_names:
                    self.diagnostics += self.style.singletons(parsed)
                self._load_term(term, parsed)
            if is_directive:
                fallback = self.fallback_operators()
                reader.parser.operators = self.machine.operators
                reader.parser.double_quotes = self.machine.flags.get("double_quotes", "string")

    def _load_term(self, term: Term, origin: Origin) -> None:
        try:
            for clause in self.expand(term, origin):
                if type(clause) is tuple and len(clause) == 2 and clause[0] in (":-", "?-"):
                    self.run_directive(deref(clause[1]), origin)
                else:
                    self.add_clause(clause, origin)
        except PrologError as error:
            self.report_error(error, origin)

    def _desugar(self, term: Term, origin: Origin) -> Term:
        if type(term) is not tuple:
            return term
        if term[0] in _SUGAR and len(term) == 3:
            if term[0] == "-->":
                term = translate_rule(term)
            elif self.machine.operators.infix.get("=>", (0,))[0] == 1200:
                term = expand_matching_rule(term)
                self._matching_rules[indicator(term[1])] = (term[1], origin)
        if type(origin) is Parsed and origin.has_dots:
            term = expand_dots_in_clause(term)
        if ("goal_expansion", 2) in self.machine.predicates and is_compound(term, ":-", 2):
            term = (":-", term[1], map_goals(term[2], self._expand_goal, self.machine.predicates))
        return term

    def _expand_goal(self, goal: Term, depth: int = 0) -> Term:
        if self.checking:
            return goal
        expanded = self._call_hook("goal_expansion", goal)
        if expanded is None:
            return goal
        if depth == _MOST_GOAL_EXPANSIONS:
            message = f"goal_expansion/2 rewrites {show_indicator(*indicator(goal))} without end."
            raise explained(("resource_error", "goal_expansion"), message)
        return map_goals(expanded, lambda inner: self._expand_goal(inner, depth + 1))

    def _call_hook(self, name: str, term: Term) -> Term | None:
        result, start = new_var(), mark()
        try:
            return resolve(result) if self.machine.once((name, term, result)) else None
        finally:
            undo(start)

    def _holds(self, goal: Term, origin: Origin) -> bool:
        completed = new_var()
        query = self.machine.query((",", goal, ("=", completed, "true")), origin)
        try:
            holds = query.next()
            self._halted = holds and completed.ref is None  # only halt/0 succeeds half way
            return holds
        finally:
            query.close()

    def _choose_branch(self, directive: Term, origin: Origin) -> None:
        name, branches = indicator(directive)[0], self._branches
        if name == "if":
            branches.append(_Branch("done" if self._skipping else "waiting", origin.place))
        elif not branches:
            self.report("error", f"This `:- {name}` has no `:- if` before it.", origin.place)
            return
        if name == "endif":
            branches.pop()
        elif branches[-1].state != "waiting":
            branches[-1] = branches[-1]._replace(state="done")
        elif name == "else" or self._condition_holds(directive[1], origin):
            branches[-1] = branches[-1]._replace(state="taking")
        self._skipping = bool(branches) and branches[-1].state != "taking"

    def _condition_holds(self, condition: Term, origin: Origin) -> bool:
        if self.checking:
            return type(condition) is not str or condition not in ("false", "fail")
        try:
            return self._holds(condition, origin)
        except PrologError as error:
            self.report_error(error, origin)
            return False


def clean_text(text: str) -> str:
    """The text with plain line ends, and with no byte-order mark or `#!` line."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return "%" + text[1:] if text.startswith("#!") else text


def find_file(spec: Term, folder: Path) -> Path | None:
    name = spec.text if type(spec) is String else format_term(spec)
    paths = (folder / f"{name}.pl", folder / name)
    return next((path for path in paths if os.path.isfile(path)), None)
