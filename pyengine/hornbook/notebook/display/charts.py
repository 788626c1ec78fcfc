"""cplint's `c3` dicts, reduced to series and axes."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise, zip_longest
from typing import Any

from ...terms.term import DICT, NIL, String, Term, deref, operands, split_list
from ...terms.writer import format_term
from .stream import Item

_MARKS = {"area-spline": "area", "area-step": "area"} | {
    mark: mark for mark in ("line", "spline", "step", "area", "bar", "scatter", "pie", "donut")
}
_ROUND = ("pie", "donut")


def label(term: Term) -> str:
    """A term as a reader of a picture wants it: without quotes."""
    term = deref(term)
    return term.text if type(term) is String else format_term(term, quoted=False)


def proper_list(term: Term) -> list[Term] | None:
    items, tail = split_list(term)
    return items if type(tail) is str and tail == NIL else None


def entries(term: Term) -> dict[str, Term]:
    """A dict's values by key; nothing for any other term."""
    term = deref(term)
    if type(term) is not tuple or term[0] != DICT:
        return {}
    return {label(key): deref(value) for key, value in zip(term[2::2], term[3::2], strict=True)}


def number(value: Any) -> float | None:
    """A number that JSON can carry, or None."""
    try:
        return value if type(value) in (int, float) and math.isfinite(value) else None
    except OverflowError:
        return None


def series(name: str, mark: str, x: Sequence[Any], y: Sequence[Any], axis: str = "y") -> Item:
    size = min(len(x), len(y))
    item: Item = {"name": name, "mark": mark, "x": list(x[:size]), "axis": axis}
    item["y"] = [number(value) for value in y[:size]]
    if mark == "bar" and not any(isinstance(value, str) for value in x):
        gaps: list[float] = [after - before for before, after in pairwise(sorted(set(x)))]
        item["width"] = min(gaps, default=1)
    return item


def c3_chart(term: Term) -> Item | None:
    """The chart for a `c3{...}` dict, or None if it holds no series."""
    options = entries(term)
    data, axes = entries(options.get("data")), entries(options.get("axis"))
    columns = _columns(data)
    x_names = {name: label(x) for name, x in entries(data.get("xs")).items()}
    shared_x = label(data["x"]) if "x" in data else None
    x_options = entries(axes.get("x"))
    category = _word(x_options, "type") == "category" or any(
        number(value) is None
        for name in (shared_x, *x_names.values())
        for value in columns.get(name or "", ())
    )
    stacks = {
        label(name): index
        for index, group in enumerate(proper_list(data.get("groups")) or ())
        for name in proper_list(group) or ()
    }
    found = []
    for name, values in columns.items():
        if name == shared_x or name in x_names.values():
            continue
        x = columns.get(x_names.get(name) or shared_x or "")
        x = x or proper_list(x_options.get("categories")) or list(range(len(values)))
        mark = _word(entries(data.get("types")), name) or _word(data, "type")
        found.append(
            series(
                _word(entries(data.get("names")), name) or name,
                _MARKS.get(mark, "line"),
                [label(value) for value in x] if category else x,
                [_evaluated(value) for value in values],
                "y2" if _word(entries(data.get("axes")), name) == "y2" else "y",
            )
        )
        if name in stacks:
            found[-1]["stack"] = stacks[name]
    if not found:
        return None
    found = _as_pie(found, category or shared_x is not None)
    chart: Item = {
        "type": "chart",
        "series": found,
        "x": _axis(axes.get("x")) | {"category": category},
        "y": _axis(axes.get("y")),
        "rotated": _word(axes, "rotated") == "true",
        "legend": _word(entries(options.get("legend")), "show") != "false",
    }
    if any(each["axis"] == "y2" for each in found):
        chart["y2"] = _axis(axes.get("y2"))
    if title := _word(entries(options.get("title")), "text"):
        chart["title"] = title
    if height := number(entries(options.get("size")).get("height")):
        chart["height"] = height
    return chart


def _as_pie(found: list[Item], labelled: bool) -> list[Item]:
    """A slice for each column's sum, or for each label of a single column.

    What a pie cannot show, a negative value or another mark beside it, is drawn as bars.
    """
    values = [[y for y in each["y"] if y is not None] for each in found]
    if any(each["mark"] not in _ROUND for each in found) or any(y < 0 for v in values for y in v):
        return [each | {"mark": "bar"} if each["mark"] in _ROUND else each for each in found]
    if len(found) == 1 and labelled:
        return found
    return [series("", found[0]["mark"], [each["name"] for each in found], list(map(sum, values)))]


def _columns(data: dict[str, Term]) -> dict[str, list[Term]]:
    """The data by column name, whether it came as columns, as rows or as dicts."""
    lines: Sequence[Sequence[Term]] = [_cells(c) for c in proper_list(data.get("columns")) or ()]
    if rows := proper_list(data.get("rows")):
        if keys := list(entries(rows[0])):
            lines = [[key, *(entries(row).get(key, "null") for row in rows)] for key in keys]
        else:
            lines = list(zip_longest(*map(_cells, rows), fillvalue="null"))
    return {label(line[0]): list(line[1:]) for line in lines if line}


def _cells(line: Term) -> list[Term]:
    items = proper_list(line)
    if items is not None:
        return items
    if type(line) is not tuple:
        return []
    return operands(line, "-") if line[0] == "-" else [deref(arg) for arg in line[1:]]


def _evaluated(value: Term) -> Term:
    from ...prolog.arithmetic import evaluate
    from ...terms.errors import PrologError

    try:
        value = evaluate(value) if type(value) is tuple else value
        return evaluate(("float", value)) if type(value) is Fraction else value
    except PrologError:
        return None


def _word(options: dict[str, Term], key: str) -> str:
    return label(options[key]) if key in options else ""


def _axis(term: Term) -> Item:
    options = entries(term)
    axis: Item = {
        key: options[key] for key in ("min", "max") if number(options.get(key)) is not None
    }
    if "label" in options:
        axis["label"] = _word(entries(options["label"]), "text") or _word(options, "label")
    return axis
