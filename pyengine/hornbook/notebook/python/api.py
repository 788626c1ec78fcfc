"""The Python front: `Prolog()` in a script, and `prolog` in a notebook's Python cells."""

import random
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar, overload

from ...terms.place import Diagnostic
from ...terms.term import Var
from ..cells import Cell, HornbookError, background, where, with_table_settings
from ..display.answers import residuals
from ..display.reports import prepared
from ..display.stream import Display, Item
from ..formats import read_file
from ..programs import Program, Scope
from ..reading import definitions
from ..session import Outcome, Session
from ..supplies import SCRIPT, Facts, Function, Supply
from ..tables.facts import is_definable
from .answers import Answer, Answers
from .functions import as_builtin
from .values import Unbound, to_python, to_rows, to_term, without_gaps

_ANSWERS_IN_A_CELL = 20
Callback = TypeVar("Callback", bound=Callable[..., Any])


class Prolog:
    """A program to query. With a seed, a script gives the same digits on every run."""

    def __init__(self, program: str = "", *, seed: int | None = None) -> None:
        self._session = Session()
        self._seen: tuple[Cell, ...] = ()
        self._notebook: Sequence[Cell] = ()
        self._display = Display(_print)
        self._seeds = random.Random(seed)
        self._load_seed = self._seeds.getrandbits(31)
        self._cell = SCRIPT
        self._texts = 0
        self._remarked: set[str] = set()
        if program:
            self.consult(program)

    @classmethod
    def sharing(cls, session: Session) -> Self:
        prolog = cls()
        prolog._session = session
        return prolog

    def move_to(
        self,
        cell: str,
        seen: tuple[Cell, ...],
        notebook: Sequence[Cell],
        display: Display,
        seed: int,
    ) -> None:
        """Answer from now on as a query cell with this scope would."""
        self._seen, self._notebook, self._display = seen, notebook, display
        self._cell, self._texts = cell, 0
        self._remarked.clear()
        self._seeds.seed(seed)
        self._load_seed = seed

    def consult(self, text: str, *, name: str = "", add: bool = False) -> None:
        """Add program text, in place of any earlier text of this `name`.

        If it holds an error, this raises and adds nothing. More clauses for a predicate that an
        earlier text defines earn a warning, unless `add` says that they are meant.
        """
        self._texts += 1
        cell = Cell(name or f"text {self._texts}", "program", text, background=True)
        earlier = [each for each in self._seen if each.kind == "program" and each.name != cell.name]
        self._add([cell])
        if not add and (piled := _defined_by_both(cell, earlier)):
            warnings.warn(
                f"{piled} has clauses already, and these are added to them. To replace the earlier "
                "text, give both one name: consult(text, name='model'). To add, pass add=True.",
                stacklevel=2,
            )

    def load(
        self,
        path: str | PathLike[str],
        *,
        header: bool | None = None,
        rows: str | None = None,
        decimal: str | None = None,
    ) -> None:
        """Add a program, a table or a notebook's background cells, in place of an older copy.

        `header`, `rows` and `decimal` settle what a table's text leaves open.
        """
        cells = background(read_file(Path(path)).cells)
        self._add(with_table_settings(cells, header=header, rows=rows, decimal=decimal))

    def facts(self, name: str, rows: Iterable[Any], arity: int | None = None) -> None:
        """Make a fact of each row, replacing those handed over before under this name."""
        converted = to_rows(rows)
        earlier = [s for s in self._scope().supplies if isinstance(s, Facts) and s.name == name]
        if arity is None and not converted and not earlier:
            raise ValueError(
                f"There are no rows, so say how wide they are: facts({name!r}, [], 2)."
            )
        if arity is None:
            arity = len(converted[0]) if converted else earlier[0].arity
        for number, row in enumerate(converted, 1):
            if len(row) != arity:
                raise ValueError(f"Row {number} of {name} has {len(row)} values, not {arity}.")
        _require_definable(name, arity)
        self._give(Facts(name, arity, converted))

    @overload
    def predicate(
        self, function: Callback, /, *, name: str = "", test: bool = False, pure: bool = False
    ) -> Callback: ...
    @overload
    def predicate(
        self, /, *, name: str = "", test: bool = False, pure: bool = False
    ) -> Callable[[Callback], Callback]: ...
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
        self._give(Function(declared.name, declared, function))
        return function

    def query(
        self, goal: str, /, *, limit: int | None = None, seed: int | None = None, **inputs: Any
    ) -> Answers:
        """All the answers, or the first `limit`. Other keywords give values to variables."""
        program = self._session.programs.get(self._scope(), self._load_seed)
        for cell in self._seen:
            self._session.uses.read("cell", cell.name)
        _raise_errors(program)
        given: dict[int, Var] = {}
        terms = {name: to_term(value, given) for name, value in inputs.items()}
        self._session.is_seed_chosen = seed is not None
        seed = self._seeds.getrandbits(31) if seed is None else seed
        query = self._session.open(
            program, Cell("query", "query", goal), self._notebook, seed, terms
        )
        shown = {name: var for name, var in query.variables.items() if not name.startswith("_")}
        query.remarked = self._remarked
        answers = Answers(list(shown))
        try:
            self._remark_on(query.grounds.remarks)
            with query.running(self._display):
                while len(answers) != limit and query.next():
                    unbound: dict[Var, Unbound] = {}
                    values = {name: to_python(var, unbound) for name, var in shown.items()}
                    pending = residuals(program.machine, query.variables)
                    answers.append(Answer(values, query.take_reports(), pending))
        finally:
            query.close(self._display)
        self._warn([report for answer in answers for report in answer.reports])
        return answers

    def once(self, goal: str, /, *, seed: int | None = None, **inputs: Any) -> Answer | None:
        """The first answer, or None if the goal fails."""
        return next(iter(self.query(goal, limit=1, seed=seed, **inputs)), None)

    def learn(self, examples: Any = None) -> str:
        """Fit the `t(_)` probabilities, and give the fitted program's text.

        An example is a dict, or a list of pairs, from atoms or column names to what was seen. A
        pandas frame gives one for each row. By default, the examples in scope are used.
        """
        if hasattr(examples, "itertuples"):
            examples = without_gaps(examples).to_dict("records")
        given: object = "given"
        if examples is not None:
            try:
                rows = [dict(example) for example in examples]
            except (TypeError, ValueError):
                wanted = "a pandas frame, or a list of dicts such as [{'rain': True}]"
                raise TypeError(f"The examples must be {wanted}.") from None
            given = [[[k, v] for k, v in row.items() if v is not None] for row in rows]
        [answer] = self.query("'$learn_text'(Examples, Text)", limit=1, Examples=given)
        return str(answer["Text"])

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The texts and tables that have been added."""
        return self._seen

    def run_cell(self, cell: Cell, replaced: Sequence[Cell], display: Display) -> Outcome:
        """Run a query or a program as the page would. A program with no error is then kept."""
        kept = [each for each in self._seen if each.name != cell.name and each not in replaced]
        is_program = cell.kind == "program"
        seed = self._load_seed if is_program else self._seeds.getrandbits(31)
        cells = [Cell(self._cell, "python"), *kept, cell]
        outcome = self._session.run(cells, cell.name, display, seed, _ANSWERS_IN_A_CELL)
        self._session.close(display)
        if is_program and outcome.status == "true":
            self._seen = (*kept, cell)
        return outcome

    def _scope(self) -> Scope:
        return Scope(
            self._seen, self._session.programs.supplies.seen_from(self._cell, self._notebook)
        )

    def _give(self, supply: Supply) -> None:
        self._session.programs.supplies.give(self._cell, supply)
        self._session.uses.write("predicate", supply.name)
        self._session.programs.forget()  # or a loop would keep several copies of its rows

    def _remark_on(self, remarks: list[Diagnostic]) -> None:
        for remark in remarks:
            if remark.place and remark.severity == "warning":
                warnings.warn(f"{where(remark.place)}: {remark.message}", stacklevel=3)
            elif remark.message not in self._remarked:
                self._remarked.add(remark.message)
                self._display.diagnose(remark)

    def _add(self, cells: Sequence[Cell]) -> None:
        added = {cell.name for cell in cells}
        seen = (*(cell for cell in self._seen if cell.name not in added), *cells)

        def watch(source: str, item: Item) -> None:
            if source in added:
                self._display.relay(prepared(item))

        program = self._session.programs.get(
            self._scope()._replace(cells=seen), self._load_seed, watch
        )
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


def _defined_by_both(cell: Cell, earlier: Sequence[Cell]) -> str | None:
    new = definitions(cell).keys() if earlier else ()
    shared = (key for each in reversed(earlier) for key in definitions(each) if key in new)
    return next((f"{name}/{arity}" for name, arity in shared), None)


def _print(item: Item) -> None:
    if item["type"] == "text":
        (sys.stderr if item["stream"] == "error" else sys.stdout).write(item["text"])
    elif item["type"] == "diagnostic":
        print(item["message"], file=sys.stderr)
    elif "summary" in item and item["type"] != "progress":
        print(item["summary"], file=sys.stderr)


def _raise_errors(program: Program) -> None:
    """A script has nobody watching, so it must not go on with part of a program."""
    for found in program.errors:
        raise HornbookError(found.message, found.place, found.end)


def _require_definable(name: str, arity: int) -> None:
    if not isinstance(name, str):
        raise TypeError("A predicate's name must be a string.")
    if not is_definable(name, arity):
        raise HornbookError(f"{name}/{arity} is built in. Choose another name.")
