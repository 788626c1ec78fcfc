"""The Python front: `Prolog()` in a script, and `prolog` in a notebook's Python cells."""

import random
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar, overload

from ...terms.errors import PrologError
from ..cells import Cell, HornbookError, background, where
from ..display.answers import residuals
from ..display.reports import prepared
from ..display.stream import ATTACHED, Display, Item
from ..formats import read_file
from ..programs import Program, new_machine
from ..session import Session
from .functions import as_builtin
from .values import to_python, to_rows, to_term

Function = TypeVar("Function", bound=Callable[..., Any])


class Answer(dict[str, Any]):
    """One solution: a dict from the query's variable names to Python values.

    `reports` holds what inference said on the way, and `residuals` any pending constraints.
    """

    def __init__(self, values: dict[str, Any], reports: list[Item], residuals: list[str]) -> None:
        super().__init__(values)
        self.reports = reports
        self.residuals = residuals

    def __bool__(self) -> bool:
        return True  # even with no variables, so that `if prolog.once(...)` tests for success

    def __getattr__(self, name: str) -> Any:
        """What a report has attached for Python, such as a posterior's `draws`."""
        for report in reversed(self.__dict__.get("reports", ())):
            if name in report.get(ATTACHED, ()):
                return report[ATTACHED][name]
        raise AttributeError(f"This answer has no {name}.")

    @property
    def estimate(self) -> Item | None:
        """The last sampled estimate: its `value`, `interval`, `samples`, `warnings` and so on."""
        return next((r for r in reversed(self.reports) if r["type"] == "estimate"), None)


class Prolog:
    """A program to query. With a seed, a script gives the same digits on every run."""

    def __init__(self, program: str = "", *, seed: int | None = None) -> None:
        self._session = Session()
        self._seen: tuple[Cell, ...] = ()
        self._notebook: Sequence[Cell] = ()
        self._display = Display(_print)
        self._seeds = random.Random(seed)
        self._load_seed = self._seeds.getrandbits(31)
        self._texts = 0
        if program:
            self.consult(program)

    @classmethod
    def sharing(cls, session: Session) -> Self:
        prolog = cls()
        prolog._session = session
        return prolog

    def move_to(
        self, seen: tuple[Cell, ...], notebook: Sequence[Cell], display: Display, seed: int
    ) -> None:
        """Answer from now on as a query cell with this scope would."""
        self._seen, self._notebook, self._display = seen, notebook, display
        self._seeds.seed(seed)
        self._load_seed = seed

    def consult(self, text: str) -> None:
        """Add program text. If it holds an error, this raises and adds nothing."""
        self._texts += 1
        self._add([Cell(f"text {self._texts}", "program", text, background=True)])

    def load(self, path: str | PathLike[str]) -> None:
        """Add a `.pl` or CSV file, or a notebook's background cells, in place of an older copy."""
        self._add(background(read_file(Path(path)).cells))

    def facts(self, name: str, rows: Iterable[Any], arity: int | None = None) -> None:
        """Make a fact of each row, replacing those handed over before under this name."""
        facts = self._session.programs.supplies.facts
        converted = to_rows(rows)
        earlier = [key for key in facts if key[0] == name]
        if arity is None and not converted and not earlier:
            raise ValueError(
                f"There are no rows, so say how wide they are: facts({name!r}, [], 2)."
            )
        if arity is None:
            arity = len(converted[0]) if converted else earlier[0][1]
        for number, row in enumerate(converted, 1):
            if len(row) != arity:
                raise ValueError(f"Row {number} of {name} has {len(row)} values, not {arity}.")
        _require_definable(name, arity)
        for key in earlier:
            del facts[key]
        facts[name, arity] = converted
        self._session.programs.forget()

    @overload
    def predicate(
        self, function: Function, /, *, name: str = "", test: bool = False, pure: bool = False
    ) -> Function: ...
    @overload
    def predicate(
        self, /, *, name: str = "", test: bool = False, pure: bool = False
    ) -> Callable[[Function], Function]: ...
    def predicate(
        self, function: Any = None, /, *, name: str = "", test: bool = False, pure: bool = False
    ) -> Any:
        """Let Prolog call a function. Its result is one more argument, and None fails.

        A generator gives a solution for each value. With `test`, there is no extra argument, and
        the predicate holds if the result is true. `pure` promises that the result depends on the
        arguments alone, which exact inference and sampling in batches need.
        """
        if function is None:
            return lambda function: self.predicate(function, name=name, test=test, pure=pure)
        declared = as_builtin(function, name or function.__name__, test, pure)
        _require_definable(declared.name, declared.arity)
        self._session.programs.supplies.functions[declared.name, declared.arity] = declared
        self._session.programs.forget()
        return function

    def query(
        self, goal: str, /, *, limit: int | None = None, seed: int | None = None, **inputs: Any
    ) -> list[Answer]:
        """All the answers, or the first `limit`. Other keywords give values to variables."""
        program = self._session.programs.get(self._seen, self._load_seed)
        _raise_errors(program)
        terms = {name: to_term(value) for name, value in inputs.items()}
        seed = self._seeds.getrandbits(31) if seed is None else seed
        query = self._session.open(
            program, Cell("query", "query", goal), self._notebook, seed, terms
        )
        shown = {name: var for name, var in query.variables.items() if not name.startswith("_")}
        answers: list[Answer] = []
        try:
            with query.running(self._display):
                while len(answers) != limit and query.next():
                    values = {name: to_python(var) for name, var in shown.items()}
                    pending = residuals(program.machine, query.variables)
                    answers.append(Answer(values, query.take_reports(), pending))
        finally:
            query.close(self._display)
        self._warn([report for answer in answers for report in answer.reports])
        return answers

    def once(self, goal: str, /, *, seed: int | None = None, **inputs: Any) -> Answer | None:
        """The first answer, or None if the goal fails."""
        return next(iter(self.query(goal, limit=1, seed=seed, **inputs)), None)

    def _add(self, cells: Sequence[Cell]) -> None:
        added = {cell.name for cell in cells}
        seen = (*(cell for cell in self._seen if cell.name not in added), *cells)

        def watch(source: str, item: Item) -> None:
            if source in added:
                self._display.relay(prepared(item))

        program = self._session.programs.get(seen, self._load_seed, watch)
        _raise_errors(program)
        for found in program.diagnostics:
            if found.severity == "warning" and found.place and found.place.cell in added:
                warnings.warn(f"{where(found.place)}: {found.message}", stacklevel=3)
        self._seen = seen

    def _warn(self, reports: list[Item]) -> None:
        for report in reports:
            doubts = [report["message"]] if report["type"] == "warning" else report.get("warnings")
            for sentence in doubts or ():
                warnings.warn(sentence, stacklevel=3)


def _print(item: Item) -> None:
    if item["type"] == "text":
        (sys.stderr if item["stream"] == "error" else sys.stdout).write(item["text"])
    elif "summary" in item and item["type"] != "progress":
        print(item["summary"], file=sys.stderr)


def _raise_errors(program: Program) -> None:
    """A script has nobody watching, so it must not go on with part of a program."""
    for found in program.errors:
        raise HornbookError(found.message, found.place, found.end)


def _require_definable(name: str, arity: int) -> None:
    if not isinstance(name, str):
        raise TypeError("A predicate's name must be a string.")
    try:
        new_machine().set_facts(name, arity, [])
    except PrologError:
        raise HornbookError(f"{name}/{arity} is built in. Choose another name.") from None
