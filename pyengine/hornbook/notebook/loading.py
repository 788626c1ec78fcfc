"""The loader of a notebook's cells, which remembers what the answers will need of the loading."""

from pathlib import Path

from ..learning.loader import LearningLoader
from ..prolog.loader import Source, clean_text
from ..prolog.tracer.expansion import with_tracing
from ..terms.place import Diagnostic, Origin, Place
from ..terms.reader import Parsed
from ..terms.term import Term
from .damage import heads_in, text_between
from .machine import NotebookMachine


class CellLoader(LearningLoader):
    machine: NotebookMachine

    def __init__(self, machine: NotebookMachine, *, checking: bool = False) -> None:
        super().__init__(machine, checking=checking)
        self.cell = ""  # whose directive is running
        self.directives: list[Term] = []
        self.damaged: dict[str, Diagnostic] = {}  # the predicates that lack a clause, and why
        self._text = ""
        self._last_read: Parsed | None = None
        self._accounted = 0  # for this many diagnostics

    def read_query(self, text: str, cell: str = "") -> Parsed:
        query = super().read_query(text, cell)
        self.machine.rendering.query = query.text.rstrip().removesuffix(".")
        if self._may_trace(query):
            query.term = with_tracing(query.term, query.variable_names, is_query=True)
        return query

    def expand(self, term: Term, origin: Origin) -> list[Term]:
        clauses = super().expand(term, origin)
        if not self._may_trace(origin):
            return clauses
        return [
            (*each[:-1], with_tracing(each[-1], origin.variable_names))
            if type(each) is tuple and each[0] == ":-"
            else each
            for each in clauses
        ]

    def _may_trace(self, origin: Origin) -> bool:
        is_mentioned = type(origin) is Parsed and "trace" in origin.text
        return is_mentioned and ("trace", 0) not in self.machine.predicates

    def run_directive(self, goal: Term, origin: Origin) -> None:
        self.cell = origin.place.cell
        self.machine.folder = Path(self.cell).parent
        self.directives.append(goal)
        super().run_directive(goal, origin)

    def _load_text(self, source: Source) -> None:
        outer = self._text, self._last_read
        self._text, self._last_read = clean_text(source.text), None
        self._accounted = len(self.diagnostics)
        super()._load_text(source)
        self._account_for_unread(None)
        self._text, self._last_read = outer

    def _load_term(self, term: Term, origin: Origin) -> None:
        if len(self.diagnostics) > self._accounted:
            self._account_for_unread(origin.place)
        super()._load_term(term, origin)
        if type(origin) is Parsed:
            self._last_read = origin
            if error := self._new_error():
                self._blame(error, origin.text)

    def _account_for_unread(self, end: Place | None) -> None:
        """After a syntax error, all is lost that lies between two clauses that were read."""
        if error := self._new_error():
            start = self._last_read.end if self._last_read else None
            self._blame(error, text_between(self._text, start, end))

    def _new_error(self) -> Diagnostic | None:
        if len(self.diagnostics) <= self._accounted:
            return None
        new, self._accounted = self.diagnostics[self._accounted :], len(self.diagnostics)
        return next((found for found in new if found.severity == "error"), None)

    def _blame(self, error: Diagnostic, lost: str) -> None:
        for name in heads_in(lost):
            self.damaged.setdefault(name, error)
