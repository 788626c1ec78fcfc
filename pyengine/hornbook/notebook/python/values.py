"""Python values as terms, and terms as Python values. Both ways are loops, safe at any depth."""

import numbers
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, time
from fractions import Fraction
from functools import partial
from typing import Any

from ...terms.term import (
    CONS,
    DICT,
    NIL,
    String,
    Term,
    Var,
    conjunction,
    deref,
    make_list,
    new_var,
    operands,
    split_list,
)
from ...terms.walk import require_acyclic, variables, variant_key
from ...terms.writer import format_term, variable_name

MISSING = "missing"
_ATOMIC = frozenset([str, int, float])
_MAX_DEPTH = 1_000_000


class Compound:
    """A compound term, such as `Compound("-", "a", 1)` for `a-1`. It unpacks into its arguments."""

    __slots__ = ("args", "name")

    def __init__(self, name: str, *args: Any) -> None:
        self.name = name
        self.args = args

    def __iter__(self) -> Iterator[Any]:
        return iter(self.args)

    def __getitem__(self, index: int) -> Any:
        return self.args[index]

    def __eq__(self, other: object) -> bool:
        return type(other) is Compound and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        term = to_term(self)
        names = {var: f"_{variable_name(number)}" for number, var in enumerate(variables(term))}
        return format_term(term, quoted=True, names=names)

    def _key(self) -> object:
        return variant_key(to_term(self))


class Unbound:
    """A variable that an answer left unbound. All are equal, but one object is one variable."""

    def __eq__(self, other: object) -> bool:
        return type(other) is Unbound

    def __hash__(self) -> int:
        return 0

    def __repr__(self) -> str:
        return "_"


# Taking a value apart gives its parts, and a function that builds the result from theirs.
Split = tuple[list[Any], Callable[[list[Any]], Any]]


def _convert(root: Any, split: Callable[[Any], Split]) -> Any:
    stack = [(*split(root), 0)]
    while True:
        parts, build, position = stack.pop()
        while position < len(parts) and _is_same_both_ways(parts[position]):
            position += 1
        if position < len(parts):
            if len(stack) > _MAX_DEPTH:
                raise ValueError("This value contains itself, so it cannot become a term.")
            stack += [(parts, build, position), (*split(parts[position]), 0)]
        elif stack:
            outer, build_outer, position = stack.pop()
            outer[position] = build(parts)
            stack.append((outer, build_outer, position + 1))
        else:
            return build(parts)


def _is_same_both_ways(value: Any) -> bool:
    kind = type(value)
    return kind is int or kind is float or (kind is str and value != NIL)


def _leaf(value: Any) -> Split:
    return [], lambda _: value


def _cast_for(kind: type) -> Callable[[Any], Term] | None:
    """What makes an atom or a number of a value of this type, if it is like one."""
    if issubclass(kind, bool):
        return None
    if issubclass(kind, numbers.Integral):
        return int
    if issubclass(kind, Fraction):
        return lambda value: int(value) if value.denominator == 1 else value
    if issubclass(kind, numbers.Number) and hasattr(kind, "as_integer_ratio"):  # Decimal too
        return float
    return str if issubclass(kind, str) else None


def to_term(value: Any, shared: dict[int, Var] | None = None) -> Term:
    """Values that are converted with one `shared` have the same variable for the same Unbound."""
    if type(value) in _ATOMIC:
        return value
    return _convert(value, partial(_split_value, {} if shared is None else shared))


def _split_value(shared: dict[int, Var], value: Any) -> Split:
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars, and pandas' series
        value = value.tolist()
    if value is None or value is getattr(sys.modules.get("pandas"), "NA", None):
        return _leaf(MISSING)
    if isinstance(value, bool):
        return _leaf("true" if value else "false")
    if cast := _cast_for(type(value)):
        return _leaf(cast(value))
    if isinstance(value, date | time):
        return _leaf(value.isoformat())
    if isinstance(value, Unbound):
        return _leaf(shared.setdefault(id(value), new_var()))
    if isinstance(value, Compound):
        return list(value.args), lambda args: (value.name, *args) if args else value.name
    if isinstance(value, tuple) and len(value) > 1:
        return list(value), conjunction
    if isinstance(value, list | tuple | range):
        return list(value), make_list
    if isinstance(value, Mapping) and all(type(key) in (str, int) for key in value):
        keys = sorted(value, key=lambda key: (type(key) is str, key))
        return [part for k in keys for part in (k, value[k])], lambda kv: (DICT, new_var(), *kv)
    raise TypeError(
        f"A {type(value).__name__} cannot become a Prolog term. "
        "Use a number, a string, a list, a tuple, a dict with string keys or a Compound."
    )


def to_python(term: Term, shared: dict[Var, Unbound] | None = None) -> Any:
    term = deref(term)
    if _is_same_both_ways(term):
        return term
    if type(term) is tuple:
        require_acyclic(term)
    return _convert(term, partial(_split_term, {} if shared is None else shared))


def _split_term(shared: dict[Var, Unbound], term: Term) -> Split:
    term = deref(term)
    if type(term) is Var:
        return _leaf(shared.setdefault(term, Unbound()))
    if type(term) is String:
        return _leaf(term.text)
    if type(term) is not tuple:
        return _leaf([] if term == NIL else term)
    if term[0] == CONS:
        items, tail = split_list(term)
        if type(tail) is str and tail == NIL:
            return items, list
        return [*items, tail], _partial_list
    if term[0] == "," and len(term) == 3:
        return operands(term, ","), tuple
    if term[0] == DICT:
        return list(term[2:]), lambda parts: dict(zip(parts[::2], parts[1::2], strict=True))
    return list(term[1:]), lambda args: Compound(term[0], *args)


def _partial_list(parts: list[Any]) -> Any:
    rest = parts.pop()
    while parts:
        rest = Compound(CONS, parts.pop(), rest)
    return rest


def without_gaps(frame: Any) -> Any:
    """A pandas frame with None for each of its ways to mark a missing value."""
    return frame.astype(object).where(frame.notna(), None)


def to_rows(rows: Iterable[Any]) -> list[tuple[Term, ...]]:
    """The arguments of a fact for each row of a list, a NumPy array or a pandas frame."""
    if isinstance(rows, str | Mapping):
        raise TypeError("Give the rows as a list of tuples, an array or a data frame.")
    if hasattr(rows, "itertuples"):
        rows = without_gaps(rows).itertuples(index=False, name=None)
    elif hasattr(rows, "tolist"):
        rows = rows.tolist()
    converted = [row if type(row) is tuple else _row(row) for row in rows]
    kinds = {type(value) for row in converted for value in row}
    if kinds <= _ATOMIC:
        return converted
    # NumPy scalars are common enough to earn a way round the general conversion.
    casts = {kind: _cast_for(kind) or to_term for kind in kinds}
    return [tuple([casts[type(value)](value) for value in row]) for row in converted]


def _row(row: Any) -> tuple[Any, ...]:
    if hasattr(row, "tolist"):
        row = row.tolist()
    if isinstance(row, Mapping):
        return tuple(row.values())
    return tuple(row) if isinstance(row, list | tuple) else (row,)
