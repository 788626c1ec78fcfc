"""Jupyter's `%%hornbook` cell: clauses and `?-` queries, with the page's tables and pictures."""

import re
from io import StringIO
from itertools import count
from typing import Any

from ..cells import Cell
from ..display.stream import Display, Item
from ..formats.program import split_queries
from ..reading import definitions
from ..reference import reference
from ..report.items import STYLE, output
from ..report.markup import Markup, joined, tag
from ..terminal import Terminal
from .api import Prolog

_FACTS_OF_ANY_CELL = {("query", 1), ("evidence", 1), ("evidence", 2)}
_ASKS = re.compile(r"\((:|\?Query)")  # in the signature of a predicate that takes a goal


class _Shown:
    """A cell's output as HTML, and as text for a console or an export that has no HTML."""

    def __init__(self) -> None:
        self._parts: list[Markup] = []
        self._text = StringIO()
        self._terminal = Terminal(self._text)

    def add(self, cell: Cell, items: list[Item], status: str = "true", more: bool = False) -> None:
        if cell.kind == "query":
            self._parts.append(
                tag("div", tag("pre", tag("b", "?- ", cell.text)), class_="hornbook")
            )
        elif not items:
            return
        self._parts.append(output(items, status, more))
        self._terminal.begin(cell, announce=True)
        for item in items:
            self._terminal.show(item)
        self._terminal.end(status, 0)

    def formats(self) -> dict[str, str]:
        html = joined(tag("style", Markup(STYLE)), self._parts)
        text = self._text.getvalue().rstrip()
        return {"text/html": str(html), "text/plain": text} if self._parts else {}


class Magic:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._prolog = Prolog()
        shell.user_ns.setdefault("prolog", self._prolog)

    def __call__(self, line: str, text: str) -> None:
        """Add clauses to the program, and answer the queries that start with `?-`.

        A cell replaces the earlier one of the name given after %%hornbook or, with no name, those
        that define any of its predicates. The program is also Python's `prolog`.
        """
        from IPython.display import display

        if isinstance(prolog := self._shell.user_ns.get("prolog"), Prolog):
            self._prolog = prolog
        name, shown = line.strip() or self._new_name(), _Shown()
        program, queries = split_queries(text, name)
        if program.strip():
            cell = Cell(name, "program", program, background=True)
            if not queries and (advice := _advice_on_a_goal(cell)):
                shown.add(cell, [{"type": "diagnostic", "severity": "error", "message": advice}])
            else:
                replaced = self._replaced_by(cell) if not line.strip() else []
                self._run(cell, replaced, shown)
                shown.add(cell, self._losses(replaced, cell))
        for query in queries:
            self._run(query, [], shown)
        if formats := shown.formats():
            display(formats, raw=True)

    def _new_name(self) -> str:
        """The number beside the cell. The shell's own count may have moved on already."""
        first = f"In [{len(self._shell.history_manager.input_hist_raw) - 1}]"
        taken = {cell.name for cell in self._prolog.cells}
        names = (f"{first} ({number})" if number > 1 else first for number in count(1))
        return next(name for name in names if name not in taken)

    def _replaced_by(self, cell: Cell) -> list[Cell]:
        own = definitions(cell).keys() - _FACTS_OF_ANY_CELL or definitions(cell).keys()
        earlier = [each for each in self._prolog.cells if each.kind == "program"]
        return [
            each
            for each in earlier
            if own & (definitions(each).keys() - _FACTS_OF_ANY_CELL or definitions(each).keys())
        ]

    def _losses(self, replaced: list[Cell], cell: Cell) -> list[Item]:
        lost = sorted(
            {key for old in replaced for key in definitions(old)} - set(definitions(cell))
        )
        if not lost or cell not in self._prolog.cells:
            return []
        names = ", ".join(f"{name}/{arity}" for name, arity in lost)
        message = f"This replaces an earlier cell, which also defined {names}."
        return [{"type": "warning", "message": message}]

    def _run(self, cell: Cell, replaced: list[Cell], shown: _Shown) -> None:
        items: list[Item] = []
        outcome = self._prolog.run_cell(cell, replaced, Display(items.append, pictures=True))
        shown.add(cell, items, *outcome)


def _advice_on_a_goal(cell: Cell) -> str:
    """A query that lacks its `?-` would be a fact, and hide the library's predicate."""
    if len(defined := definitions(cell)) != 1 or re.search(r":-|::|<-|-->|\.\s+[^\s%]", cell.text):
        return ""
    [(name, arity)] = defined
    is_asked = any(
        (entry["name"], entry["arity"]) == (name, arity) and _ASKS.search(entry["signature"])
        for entry in reference()
    )
    advice = f"This would redefine {name}/{arity}. To ask it as a query, start the line with `?-`."
    return advice if is_asked else ""


def install(shell: Any) -> None:
    shell.register_magic_function(Magic(shell).__call__, "cell", "hornbook")
