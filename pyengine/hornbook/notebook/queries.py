"""One query over a loaded program, from its text to its answers, leaving the program as it was."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from ..prolog.declarations import indicators_in
from ..prolog.messages import describe
from ..terms.errors import PrologError
from ..terms.place import Diagnostic, Origin, Place
from ..terms.term import Term, Var, deref, is_compound
from .cells import Cell, HornbookError
from .display.actions import actions_for, at_question, stored_state
from .display.reports import prepared
from .display.stream import Display, Item, diagnostic_item
from .programs import Indicator, Program
from .projection import projected
from .reading import definitions
from .uses import Uses

MAX_REPORTS = 20  # for one answer; a loop over prob/2 may make thousands
_INFERENCE_REPORTS = ("estimate", "probability", "explanation", "warning")


class OpenQuery:
    """A query that can be paused between answers. Closing it undoes all that it did."""

    def __init__(
        self,
        program: Program,
        cell: Cell,
        notebook: Sequence[Cell],
        uses: Uses,
        inputs: Mapping[str, Term] | None = None,
        parameters: Mapping[str, str] | None = None,
    ) -> None:
        """`uses` learns what the query reads. Only the Python API gives `inputs`."""
        self._for_python = inputs is not None
        self.uses = uses
        self.program = program
        self.count = 0
        self._notebook = notebook
        self._origin: Origin | None = None
        self._reports: list[Item] = []
        self.remarked: set[str] = set()  # what is said once, however often it is reported
        self._left_out = 0
        self._questions = 0  # how many estimates and probabilities have been reported
        self.on_question: Callable[[int], None] = lambda number: None
        machine = program.machine
        with self._explaining():
            source, line, column = cell.start or Place(cell.name, 1, 1)
            margin = "\n" * (line - 1) + " " * (column - 1)  # so that places are the file's
            parsed = program.loader.read_query(margin + cell.text, source)
        self._origin = parsed.origin
        self.grounds = program.grounds_of(parsed.term)
        for supply in self.grounds.supplies:
            uses.read("predicate", supply.name)
        for name, error in self.grounds.damaged.items():
            reason = f"{error.message} The query needs {name}, so mend this first."
            raise HornbookError(reason, error.place, error.end)
        variables = parsed.origin.variable_names
        if unknown := sorted(set(inputs or ()) - set(variables)):
            raise HornbookError(f"The query has no variable named {unknown[0]}.")
        with self._explaining():
            goal, shown = projected(machine, parsed.term, variables)
        self.variables: dict[str, Var] = {
            name: var for name, var in shown.items() if name not in (inputs or ())
        }
        machine.query_variables, machine.typed_parameters = dict(variables), parameters or {}
        self._drawn_before = len(machine.world.values)
        self._loaded_state = stored_state(machine)
        program.busy = True
        for name, value in (inputs or {}).items():
            variables[name].ref = value  # the query's own variable, so no trail is needed
        self._query = machine.query(goal, parsed.origin)

    @property
    def has_more(self) -> bool:
        return bool(self._query.has_more)

    @contextmanager
    def running(self, display: Display) -> Iterator[None]:
        """Fetch and read answers inside this. An uncaught Prolog error leaves as HornbookError."""
        self.program.machine.rendering.draws = display.pictures
        connected = self.program.connected(display.write, self._reporter(display))
        with connected, self._explaining(), self.program.machine.running():
            yield

    def next(self) -> bool:
        found = self._query.next()
        self.count += found
        if len(self.program.machine.world.values) > self._drawn_before:
            message = (
                "This is what holds in one random world, and another run may differ. "
                "For a probability, ask prob/2, as in prob(Goal, P)."
            )
            self.program.machine.report(diagnostic_item(Diagnostic("info", message, None)))
        return found

    def take_reports(self) -> list[Item]:
        """What inference has said since this was last called."""
        reports, self._reports = self._reports, []
        if self._left_out:
            message = f"{self._left_out:,} more estimates and warnings are not shown."
            reports.append({"type": "warning", "message": message})
            self._left_out = 0
        return reports

    def close(self, display: Display) -> None:
        """End the query, and show the reports that no answer has carried."""
        try:
            with self.running(display):  # for the goals that setup_call_cleanup/3 has pending
                self._query.close()
        finally:
            self.program.machine.rollback(self.program.checkpoint)
            self.program.busy = False
        for report in self.take_reports():
            display.show(report)

    def _reporter(self, display: Display) -> Callable[[Item], None]:
        def report(item: Item) -> None:
            if item["type"] in ("estimate", "probability"):
                self._questions += 1
                self.on_question(self._questions)
            if item["type"] == "diagnostic":
                if item["message"] not in self.remarked:
                    self.remarked.add(item["message"])
                    display.show(prepared(item))
            elif item["type"] == "progress":
                display.progress(prepared(item))
            elif item["type"] not in _INFERENCE_REPORTS and "summary" not in item:
                display.relay(item)
            elif len(self._reports) < MAX_REPORTS or item.get("partial"):
                self._keep(prepared(item, self._for_python), display.pictures)
            elif item["type"] != "probability":
                self._left_out += 1

        return report

    def _keep(self, report: Item, with_actions: bool) -> None:
        machine = self.program.machine
        if with_actions and (actions := actions_for(machine, report)):
            if stored_state(machine) != self._loaded_state:
                actions = [at_question(self._questions, action) for action in actions]
            report["actions"] = actions
        if report["type"] != "warning" or report not in self._warnings():
            self._reports.append(report)

    def _warnings(self) -> list[Item]:
        return [report for report in self._reports if report["type"] == "warning"]

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except PrologError as error:
            found = describe(self.program.machine, error, self._origin)
            message = found.message + self._hidden_definition(error.term)
            place = found.place or (self._origin.place if self._origin else None)
            raise HornbookError(message, place, found.end) from None

    def _hidden_definition(self, ball: Term) -> str:
        """A sentence on the cell out of scope that defines the predicate at fault, if one does."""
        if (culprit := _predicate_at_fault(ball)) is None:
            return ""
        name, arity = culprit
        self.uses.read("predicate", name)
        for cell in self._notebook:
            if (
                cell.kind == "data"
                and name == (cell.predicate or cell.name)
                and not cell.text.strip()
            ):
                return f" The data cell {cell.name} is empty."
            if cell.kind == "python" and re.search(
                rf"facts\(\s*['\"]{re.escape(name)}\b", cell.text
            ):
                return f" Python cell {cell.name} may supply it: run that cell first."
            hidden = cell.kind == "program" and cell not in self.program.cells
            if hidden and (name, arity) in definitions(cell):
                return (
                    f" {name}/{arity} is defined in cell {cell.name}, which this query cannot "
                    f"see. Make {cell.name} a background cell, or move the query to just below it."
                )
        return ""


def _predicate_at_fault(ball: Term) -> Indicator | None:
    """An unknown predicate; or the builtin that raised, which the user's own would replace."""
    if not is_compound(ball := deref(ball), "error", 2):
        return None
    formal, context = deref(ball[1]), deref(ball[2])
    if is_compound(formal, "existence_error", 2):
        culprit = formal[2]
    elif is_compound(context, "context", 2):
        culprit = context[1]
    else:
        return None
    return next(iter(indicators_in(culprit)), None)
