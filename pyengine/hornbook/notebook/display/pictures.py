"""Choosing a picture for a term by its shape. A renderer is one function in RENDERERS."""

from collections.abc import Callable
from typing import Any

from ...prolog.registry import builtin
from ...terms.errors import explained
from ...terms.term import CONS, DICT, String, Term, Var, deref, is_compound, new_var
from ...terms.unify import mark, undo
from ...terms.walk import copy, is_cyclic, variables
from ...terms.writer import format_term
from ..machine import NotebookMachine
from .charts import c3_chart, label, number, proper_list
from .graphs import ENGINES, graphviz
from .stream import Item, table_item

Options = list[Term] | None


def _chart(machine: NotebookMachine, term: Term, options: Options) -> Item | None:
    return c3_chart(term) if term[0] == DICT and label(term[1]) == "c3" else None


def _graph(machine: NotebookMachine, term: Term, options: Options) -> Item | None:
    # Ordinary programs hold data in graph/1, so that is drawn only on request.
    drawn = term[0] in (*ENGINES, "digraph") or (term[0] == "graph" and options is not None)
    return graphviz(term) if drawn else None


def _tex(machine: NotebookMachine, term: Term, options: Options) -> Item | None:
    if is_compound(term, "tex", 1) and type(deref(term[1])) in (str, String):
        return {"type": "tex", "source": label(term[1])}
    return None


def _table(machine: NotebookMachine, term: Term, options: Options) -> Item | None:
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


def _tiles(machine: NotebookMachine, term: Term, options: Options) -> Item | None:
    """A `map(Tiles, Row, ...)` as a table of names: the tiles' images are on other hosts."""
    if options is None or term[0] != "map" or len(term) < 3:
        return None
    return table_item([], [_row(deref(row)) for row in term[2:]])


def _board(name: str) -> "Renderer":
    def render(machine: NotebookMachine, term: Term, options: Options) -> Item | None:
        if options is None:
            return None
        from . import boards

        return boards.chess_picture(term) if name == "chess" else boards.sudoku_picture(term)

    return render


def _codes(machine: NotebookMachine, term: Term, options: Options) -> Item | None:
    codes = (options is not None and proper_list(term)) or []
    if len(codes) < 3 or not all(type(code) is int and 32 <= code <= 126 for code in codes):
        return None
    return table_item([], [[f"`{''.join(map(chr, codes))}`"]])


def _diagram(machine: NotebookMachine, term: Term, options: Options) -> Item | None:
    if options is None or not is_compound(term, "sat", 1):
        return None
    from .diagrams import diagram_picture

    return diagram_picture(term[1])


def draw_residuals(machine: NotebookMachine, goals: list[Term], names: dict[Var, str]) -> None:
    """Under `use_rendering(bdd)`, draw the Boolean constraints of an answer."""
    if machine.rendering.draws and "bdd" in machine.rendering.options:
        from .diagrams import diagram_picture

        for goal in goals:
            if is_compound(goal, "sat", 1) and (item := diagram_picture(goal[1], names)):
                machine.report(item)


def _written(machine: NotebookMachine, term: Term) -> str:
    unnamed = dict.fromkeys(variables(term), "_")
    return format_term(term, machine.operators, True, spacing=True, max_depth=12, names=unnamed)


def _proof(machine: NotebookMachine, term: Term, options: Options) -> Item | None:
    if term[0] != "proof":
        return None
    from .trees import proof_picture

    return proof_picture(term, lambda goal: _written(machine, goal))


def _tree(machine: NotebookMachine, term: Term, options: Options) -> Item | None:
    if options is None:
        return None
    from .trees import tree_picture

    given = {option[0]: deref(option[1]) for option in options if _is_option(option)}

    def is_branch(node: Term) -> bool:
        return type(node) is tuple and (node[0] != CONS or given.get("list") != "false")

    def by_arguments(node: Term) -> tuple[str, list[Term]]:
        if not is_branch(node):
            return _written(machine, node), []
        return "dict" if node[0] == DICT else _written(machine, node[0]), list(node[1:])

    def by_filter(node: Term) -> tuple[str, list[Term]] | None:
        name, children = new_var(), new_var()
        found = machine.once(("call", given["filter"], node, name, children))
        return (label(name), proper_list(children) or []) if found else None

    if "filter" not in given:
        return tree_picture(term, by_arguments) if is_branch(term) else None
    start = mark()
    try:
        if by_filter(term) is None:
            return None
        return tree_picture(term, lambda node: by_filter(node) or (_written(machine, node), []))
    finally:
        undo(start)


def _is_option(term: Term) -> bool:
    return type(term) is tuple and len(term) == 2


def _row(term: Term) -> list[Any]:
    cells = proper_list(term)
    if cells is None:
        cells = [deref(arg) for arg in term[1:]] if type(term) is tuple else [term]
    return [table_cell(cell) for cell in cells]


def table_cell(term: Term) -> Any:
    # JavaScript would round a larger integer.
    return term if number(term) is not None and abs(term) < 2**53 else label(term)


# A renderer gets a compound, and its options if the program asked for it. The first to draw wins.
Renderer = Callable[[NotebookMachine, Term, Options], Item | None]
RENDERERS: dict[str, Renderer] = {
    "c3": _chart,
    "graphviz": _graph,
    "mathjax": _tex,
    "proof": _proof,
    "bdd": _diagram,
    "chess": _board("chess"),
    "sudoku": _board("sudoku"),
    "codes": _codes,
    "table": _table,
    "tiles": _tiles,
    "svgtree": _tree,
    "term": _tree,
}


def picture(machine: NotebookMachine, term: Term) -> Item | None:
    term = deref(term)
    asked = machine.rendering.options
    if type(term) is not tuple:  # only a filter can make a tree of an atom
        return None if type(term) is Var else _tree(machine, term, asked.get("svgtree"))
    if (term[0] == CONS and not asked) or is_cyclic(term):
        return None
    for name, render in RENDERERS.items():
        if item := render(machine, term, asked.get(name)):
            return item
    return None


@builtin("use_rendering(+Renderer:atom)")
def use_rendering(machine: NotebookMachine, renderer: str) -> bool:
    """Draw answers with `table` (lists of rows), `chess` (lists of rows of queens), `sudoku`,
    `svgtree` or `term` (compounds as trees), `bdd` (Boolean constraints), `codes` or `tiles`.

    `c3{...}`, `dot(...)`, `digraph(...)`, `tex(...)` and proofs are drawn without asking.
    """
    return use_rendering_with(machine, renderer, [])


@builtin("use_rendering(+Renderer:atom, +Options:list)")
def use_rendering_with(machine: NotebookMachine, renderer: str, options: list[Term]) -> bool:
    """As `use_rendering/1`. For `table`, the option `header(Names)` names the columns.

    For `svgtree`, `list(false)` leaves lists whole, and `filter(P)` has `call(P, Node, Label,
    Children)` take each node apart.
    """
    if renderer not in RENDERERS and renderer != "lpad":  # a learner shows its own program
        message = f"There is no {renderer} renderer, so its answers are shown as text."
        machine.report({"type": "warning", "message": message})
    asked = machine.rendering.options
    asked[renderer] = [*asked.get(renderer, ()), *(copy(option) for option in options)]
    return True


@builtin("render(+Picture)")
def render(machine: NotebookMachine, term: Term) -> bool:
    """Draw a chart, a graph, a formula or a list of rows now, among the written output."""
    item = picture(machine, term)
    if item is None and not is_cyclic(term):
        item = _table(machine, term, [])
    if item is None:
        message = "render/1 draws c3{...}, dot(...), digraph(...), tex(...) or a list of rows."
        raise explained(("domain_error", "picture", term), message)
    machine.report(item)
    return True
