"""Choosing a picture for a term by its shape. A renderer is one function in RENDERERS."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ...prolog.registry import builtin
from ...terms.errors import explained
from ...terms.term import CONS, DICT, String, Term, deref, is_compound
from ...terms.walk import copy, is_cyclic
from .charts import c3_chart, label, number, proper_list
from .graphs import ENGINES, graphviz
from .stream import Item, table_item

if TYPE_CHECKING:
    from ...prolog.machine import Machine


@dataclass
class Rendering:
    """The renderers that a program asked for, with their options."""

    options: dict[str, list[Term]] = field(default_factory=dict)

    def copy(self) -> "Rendering":
        return Rendering(dict(self.options))


def _chart(term: Term, options: list[Term] | None) -> Item | None:
    return c3_chart(term) if term[0] == DICT and label(term[1]) == "c3" else None


def _graph(term: Term, options: list[Term] | None) -> Item | None:
    # Ordinary programs hold data in graph/1, so that is drawn only on request.
    drawn = term[0] in (*ENGINES, "digraph") or (term[0] == "graph" and options is not None)
    return graphviz(term) if drawn else None


def _tex(term: Term, options: list[Term] | None) -> Item | None:
    if is_compound(term, "tex", 1) and type(deref(term[1])) in (str, String):
        return {"type": "tex", "source": label(term[1])}
    return None


def _table(term: Term, options: list[Term] | None) -> Item | None:
    items = proper_list(term)
    if options is None or not items or any(type(item) is not tuple for item in items):
        return None
    rows = [_row(item) for item in items]
    shapes = {(item[0], len(row)) for item, row in zip(items, rows, strict=True)}
    if len(shapes) > 1:
        return None
    headers = [_row(deref(option[1])) for option in options if is_compound(option, "header", 1)]
    header = next((header for header in headers if len(header) == len(rows[0])), [])
    return table_item([str(name) for name in header], rows)


def _tiles(term: Term, options: list[Term] | None) -> Item | None:
    """A `map(Tiles, Row, ...)` as a table of names: the tiles' images are on other hosts."""
    if options is None or term[0] != "map" or len(term) < 3:
        return None
    return table_item([], [_row(deref(row)) for row in term[2:]])


def _row(term: Term) -> list[Any]:
    cells = proper_list(term)
    if cells is None:
        cells = [deref(arg) for arg in term[1:]] if type(term) is tuple else [term]
    return [table_cell(cell) for cell in cells]


def table_cell(term: Term) -> Any:
    # JavaScript would round a larger integer.
    return term if number(term) is not None and abs(term) < 2**53 else label(term)


# A renderer gets a compound, and its options if the program asked for it.
RENDERERS: dict[str, Callable[[Term, list[Term] | None], Item | None]] = {
    "c3": _chart,
    "graphviz": _graph,
    "mathjax": _tex,
    "table": _table,
    "tiles": _tiles,
}


def picture(machine: "Machine", term: Term) -> Item | None:
    term = deref(term)
    asked = machine.state(Rendering).options
    if type(term) is not tuple or (term[0] == CONS and "table" not in asked) or is_cyclic(term):
        return None
    for name, render in RENDERERS.items():
        if item := render(term, asked.get(name)):
            return item
    return None


@builtin("use_rendering(+Renderer:atom)")
def use_rendering(machine: "Machine", renderer: str) -> bool:
    """Draw answers with `table` (lists of rows), `graphviz`, `c3`, `mathjax` or `tiles`.

    `c3{...}`, `dot(...)`, `digraph(...)` and `tex(...)` are drawn without asking.
    """
    return use_rendering_with(machine, renderer, [])


@builtin("use_rendering(+Renderer:atom, +Options:list)")
def use_rendering_with(machine: "Machine", renderer: str, options: list[Term]) -> bool:
    """As `use_rendering/1`. For `table`, the option `header(Names)` names the columns."""
    if renderer not in RENDERERS:
        message = f"There is no {renderer} renderer, so its answers are shown as text."
        machine.report({"type": "warning", "message": message})
    asked = machine.state(Rendering).options
    asked[renderer] = [*asked.get(renderer, ()), *(copy(option) for option in options)]
    return True


@builtin("render(+Picture)")
def render(machine: "Machine", term: Term) -> bool:
    """Draw a chart, a graph, a formula or a list of rows now, among the written output."""
    item = picture(machine, term)
    if item is None and not is_cyclic(term):
        item = _table(term, [])
    if item is None:
        message = "render/1 draws c3{...}, dot(...), digraph(...), tex(...) or a list of rows."
        raise explained(("domain_error", "picture", term), message)
    machine.report(item)
    return True
