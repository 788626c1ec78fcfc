"""Examples from lists, and from tables whose columns name atoms."""

from collections.abc import Callable, Iterable, Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any

from ..terms.errors import PrologError, explained
from ..terms.place import Place
from ..terms.reader import read_term
from ..terms.term import (
    CONS,
    NIL,
    String,
    Term,
    Var,
    deref,
    extended,
    indicator,
    list_items,
    operands,
)
from ..terms.walk import copy, is_ground, variables
from ..terms.writer import format_term
from . import evidence
from .declared import DataTable, Example

if TYPE_CHECKING:
    from .machine import LearningMachine

Literal = tuple[Term, bool]

_TRUTHS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0"], False),
}
_GAPS = frozenset(["", "?", "na", "n/a", "nan", "null", "-"])
_WEIGHTS = ("weight", "count")


def from_list(items: Sequence[Term]) -> list[Example]:
    """An item is a goal, a list of literals, or `count(Item, N)` for so many of it."""
    examples = []
    for number, item in enumerate(items, 1):
        name, weight = f"Example {number}", 1.0
        if indicator(item) in (("count", 2), ("times", 2)):
            item, given = map(deref, item[1:] if item[0] == "count" else item[:0:-1])
            weight = _weight(given, name)
        parts = list_items(item) if indicator(item) in ((CONS, 2), (NIL, 0)) else [item]
        if is_ground(item):
            parts = [goal for part in parts for goal in operands(part, ",")]
        literals = [seen for part in parts if (seen := _literal(copy(part), name))]
        examples.append(Example(literals, name, None, weight))
    return examples


def _literal(part: Term, name: str) -> Literal | None:
    if indicator(part) in evidence.EVIDENCE:
        return evidence.observed(part, None)
    is_pair = indicator(part) in (("-", 2), ("=", 2)) and indicator(part[2]) in _BOOLEANS
    goal, holds = (
        evidence.literal(part[1], part[2] == "true") if is_pair else evidence.literal(part)
    )
    if type(goal) not in (str, tuple):
        message = f"{name} must be a goal or a list of literals, but holds {format_term(goal)}."
        raise explained(("type_error", "callable", goal), message)
    return goal, holds


_BOOLEANS = (("true", 0), ("false", 0))


def _weight(value: Any, name: str) -> float:
    if type(value) not in (int, float) or not 0 <= value < 1e300:
        message = f"{name} has the weight {format_term(value)}, which is no count or share."
        raise explained(("domain_error", "weight", value), message)
    return float(value)


class Columns:
    """A column `rain` holds the truth of `rain`, or else the value in `rain(Value)`, or the state
    of a network's variable: whichever the program has. Other columns are left out."""

    def __init__(self, machine: "LearningMachine") -> None:
        self.left_out: list[str] = []
        self._machine = machine
        self._variables = {str(table.variable): table for table in machine.model.tables.values()}
        self._readers: dict[str, Callable[[Any], Literal | None] | None] = {}
        self._cells: dict[tuple[str, type, Any], Literal | None] = {}

    def knows(self, table: DataTable) -> bool:
        return any(self._reader(name) for name in table.columns)

    def of_table(self, table: DataTable) -> list[Example]:
        place = Place(table.cell, 1, 1)
        return [
            self.example(zip(table.columns, row, strict=True), f"Row {n} of {table.name}", place)
            for n, row in enumerate(self._with_states(table), 1)
        ]

    def _with_states(self, table: DataTable) -> list[Sequence[Any]]:
        """Among numbers, a word such as None is read as a gap; but it may be a variable's state."""
        rows = list(table.rows)
        for (row, index), word in table.gap_words.items():
            variable = self._variables.get(table.columns[index])
            if variable and word in variable.states:
                rows[row] = (*rows[row][:index], word, *rows[row][index + 1 :])
        return rows

    def example(
        self, cells: Iterable[tuple[str, Any]], name: str, place: Place | None = None
    ) -> Example:
        literals, weight = [], 1.0
        for column, value in cells:
            if (read := self._reader(column)) is None:
                if column.lower() in _WEIGHTS:
                    weight = _weight("a gap" if value is None else value, name)
                elif column not in self.left_out:
                    self.left_out.append(column)
            elif value is not None:
                key = (column, type(value), id(value) if type(value) is tuple else value)
                try:
                    seen = self._cells[key] if key in self._cells else read(value)
                except ValueError as error:
                    message = f"{name} has {format_term(value)} for {column}, which {error}."
                    raise explained(("domain_error", column, value), message, place) from None
                self._cells[key] = seen
                literals += [seen] if seen else []
        return Example(literals, name, place, weight)

    def _reader(self, column: str) -> Callable[[Any], Literal | None] | None:
        if column not in self._readers:
            self._readers[column] = self._new_reader(column)
        return self._readers[column]

    def _new_reader(self, column: str) -> Callable[[Any], Literal | None] | None:
        if table := self._variables.get(column):
            return lambda value: _state(table.variable, table.states, value)
        predicates = self._machine.predicates
        for atom in self._atoms(column):
            name, arity = indicator(atom)
            if (name, arity) in predicates:
                return lambda value: _truth(atom, value)
            if (name, arity + 1) in predicates and predicates[name, arity + 1].not_ground:
                self._require_values(column, (name, arity + 1))
                return lambda value: _valued(atom, value)
        return None

    def _require_values(self, column: str, key: tuple[str, int]) -> None:
        """In `t(_)::smokes(_)` the last argument is an individual, and any cell would match."""
        for clause in self._machine.declared.tunables.values():
            bound = variables(("", clause.body, *clause.arguments))
            for head in clause.heads:
                if indicator(head) == key and type(head[-1]) is Var and head[-1] not in bound:
                    message = (
                        f"The column {column} would give the last argument of {key[0]}/{key[1]},"
                        " which this clause leaves open. Name the whole atom in the heading, as in"
                        f" {key[0]}({', '.join(['a'] * key[1])})."
                    )
                    raise explained(("domain_error", "column", column), message, clause.place)

    def _atoms(self, column: str) -> list[Term]:
        """A heading as a term, as a name, and as a name would be typed."""
        try:
            read = [read_term(column, self._machine.operators).term]
        except PrologError:
            read = []
        names = [column, "_".join(column.lower().split())]
        return [term for term in read if type(term) is tuple and is_ground(term)] + names


def _text(value: Any) -> str:
    return value.text if type(value) is String else str(value) if type(value) is not tuple else "()"


def _is_gap(value: Any) -> bool:
    return _text(value).lower() in _GAPS or (type(value) is float and not isfinite(value))


def _truth(atom: Term, value: Any) -> Literal | None:
    if (truth := _TRUTHS.get(_text(value).lower())) is not None:
        return atom, truth
    if _is_gap(value):
        return None
    raise ValueError("is neither true nor false")


def _plain(value: Any) -> Term:
    """pandas makes floats of a column of integers that has a gap."""
    if type(value) is bool:
        return str(value).lower()
    return int(value) if type(value) is float and value.is_integer() else value


def _valued(atom: Term, value: Any) -> Literal | None:
    return None if _is_gap(value) else (extended(atom, (_plain(value),)), True)


def _state(variable: Term, states: Sequence[Term], value: Any) -> Literal | None:
    text = _text(_plain(value))
    alike = [state for state in states if str(state) == text]
    alike = alike or [state for state in states if str(state).lower() == text.lower()]
    if len(alike) == 1:
        return ("node", variable, alike[0]), True
    if _is_gap(value):
        return None
    raise ValueError(f"is none of its states {', '.join(map(str, states))}")
