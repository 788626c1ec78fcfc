"""What can be said of cells without running them: their faults, and what they define."""

from collections.abc import Sequence
from functools import lru_cache

from ..prolog.clauses import Predicate
from ..prolog.messages import describe
from ..terms.errors import PrologError
from ..terms.place import Diagnostic, Place
from ..terms.reader import names_of
from ..terms.spelling import quote_atom
from ..terms.term import Var, deref
from .cells import Cell, HornbookError
from .display.stream import Item, place_data
from .loading import CellLoader
from .programs import Indicator, new_machine, sources
from .tables.facts import name_of
from .tables.reader import read_data


def check(cell: Cell, seen: Sequence[Cell]) -> list[Diagnostic]:
    loader = CellLoader(new_machine(), checking=True)
    found = loader.load(sources(seen))
    if cell.kind != "query":
        return [each for each in found if each.place and each.place.cell == cell.name]
    try:
        if cell.text.strip():
            loader.read_query(cell.text, cell.name)
    except PrologError as error:
        return [describe(loader.machine, error)]
    return []


def own_predicates(seen: Sequence[Cell]) -> list[Item]:
    """Help on each predicate that the cells define, from the first cell to define it."""
    found: dict[Indicator, Item] = {}
    for cell in seen:
        found = definitions(cell) | found
    return list(found.values())


@lru_cache(maxsize=1024)
def definitions(cell: Cell) -> dict[Indicator, Item]:
    if cell.kind == "data":
        try:
            data = read_data(cell)
        except HornbookError:
            return {}
        name, doc = name_of(data), f"{len(data.rows):,} rows of data."
        item = _help(name, data.columns, doc, Place(cell.name, 1, 1))
        return {(name, len(data.columns)): item} if data.columns else {}
    loader = CellLoader(new_machine(), checking=True)
    loader.load(sources([cell]))
    lines = cell.text.split("\n")
    return {
        key: described
        for key, predicate in loader.machine.predicates.items()
        if not key[0].startswith("$") and (described := _described(predicate, lines))
    }


def _described(predicate: Predicate, lines: list[str]) -> Item | None:
    clauses = [clause for clause in predicate.clauses[:10] if clause.origin]
    if not clauses or not (origin := clauses[0].origin):
        return None
    arguments = ["_"] * predicate.arity
    for clause in reversed(clauses):
        names = names_of(clause.origin)
        for index in range(predicate.arity):
            if type(argument := deref(clause.head[index + 1])) is Var:
                arguments[index] = names.get(argument, "").lstrip("_") or arguments[index]
    comment: list[str] = []
    for line in reversed(lines[max(origin.place.line - 20, 0) : origin.place.line - 1]):
        if not line.startswith("%"):
            break
        comment.insert(0, line.lstrip("%! ").rstrip())
    return _help(predicate.name, arguments, " ".join(comment), origin.place)


def _help(name: str, arguments: list[str], doc: str, place: Place) -> Item:
    return {
        "name": name,
        "arity": len(arguments),
        "signature": quote_atom(name) + (f"({', '.join(arguments)})" if arguments else ""),
        "doc": doc,
        "topic": place.cell,
        "place": place_data(place),
    }
