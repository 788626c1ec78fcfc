"""Jupyter's `%%hornbook` cell: clauses and `?-` queries, with the page's tables and pictures."""

from collections.abc import Callable
from itertools import count
from typing import Any

from ..cells import Cell
from ..display.stream import Display, Item
from ..formats.program import split_queries
from ..reading import definitions
from ..report.items import STYLE, output
from ..report.markup import Markup, tag
from .api import Prolog

_FACTS_OF_ANY_CELL = {("query", 1), ("evidence", 1), ("evidence", 2)}


class Magic:
    def __init__(self, prolog: Prolog, show: Callable[[str], object]) -> None:
        self._prolog, self._show = prolog, show
        self._names = (f"cell {number}" for number in count(1))

    def __call__(self, line: str, text: str) -> None:
        """Add clauses to the program, and answer the queries that start with `?-`.

        A cell replaces the earlier one of the name given after %%hornbook or, with no name, those
        that define any of its predicates. The program is also Python's `prolog`.
        """
        name = line.strip() or next(self._names)
        program, queries = split_queries(text, name)
        parts = [tag("style", Markup(STYLE))]
        if program.strip():
            cell = Cell(name, "program", program, background=True)
            replaced = self._replaced_by(cell) if not line.strip() else []
            parts += [self._run(cell, replaced), *self._losses(replaced, cell)]
        for query in queries:
            parts += [tag("pre", tag("b", "?- ", query.text)), self._run(query, [])]
        self._show("".join(parts))

    def _replaced_by(self, cell: Cell) -> list[Cell]:
        own = definitions(cell).keys() - _FACTS_OF_ANY_CELL or definitions(cell).keys()
        earlier = [each for each in self._prolog.cells if each.kind == "program"]
        return [
            each
            for each in earlier
            if own & (definitions(each).keys() - _FACTS_OF_ANY_CELL or definitions(each).keys())
        ]

    def _losses(self, replaced: list[Cell], cell: Cell) -> list[Markup]:
        lost = sorted(
            {key for old in replaced for key in definitions(old)} - set(definitions(cell))
        )
        if not lost or cell not in self._prolog.cells:
            return []
        names = ", ".join(f"{name}/{arity}" for name, arity in lost)
        message = f"This replaces an earlier cell, which also defined {names}."
        return [output([{"type": "warning", "message": message}])]

    def _run(self, cell: Cell, replaced: list[Cell]) -> Markup:
        items: list[Item] = []
        outcome = self._prolog.run_cell(cell, replaced, Display(items.append, pictures=True))
        return output(items, *outcome)


def install(shell: Any) -> None:
    from IPython.display import display

    def show(html: str) -> None:
        display({"text/html": html, "text/plain": "[Hornbook's output, as HTML]"}, raw=True)

    if not isinstance(prolog := shell.user_ns.setdefault("prolog", Prolog()), Prolog):
        prolog = Prolog()  # the name is the user's own
    shell.register_magic_function(Magic(prolog, show).__call__, "cell", "hornbook")
