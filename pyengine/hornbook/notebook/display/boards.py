"""Drawings of a chess board with queens, and of a sudoku."""

from math import isqrt

from ...terms.term import Term, Var
from .charts import proper_list
from .stream import Item
from .svg import drawing, element, text

_MOST_QUEENS = 200
_CELL = 32


def chess_picture(term: Term) -> Item | None:
    """A list with the row of each column's queen."""
    rows = proper_list(term) or []
    size = len(rows)
    if not 0 < size <= _MOST_QUEENS or not all(type(r) is int and 0 < r <= size for r in rows):
        return None
    cell = max(min(_CELL, 640 // size), 4)
    side = size * cell
    stripes = "".join(f"M{row % 2 * cell} {(row + 0.5) * cell}H{side}" for row in range(size))
    parts = [
        element("rect", width=side, height=side, fill="#c9b48f"),
        element("path", d=stripes, stroke="#f3e9d2", stroke_width=cell, stroke_dasharray=cell),
    ]
    for column, row in enumerate(rows):
        x, y = (column + 0.5) * cell, round((row - 0.2) * cell, 1)
        parts.append(text(x, y, "♛", font_size=round(cell * 0.85, 1), font_family="serif"))
    return drawing(side, side, parts)


def sudoku_picture(term: Term) -> Item | None:
    """A list of 4, 9, 16 or 25 rows of that length, with a variable for an empty cell."""
    rows = [proper_list(row) or [] for row in proper_list(term) or []]
    size = len(rows)
    if size not in (4, 9, 16, 25) or any(len(row) != size for row in rows):
        return None
    if not all(type(n) is Var or (type(n) is int and 0 < n <= size) for row in rows for n in row):
        return None
    side = size * _CELL

    def grid(step: int, **style: object) -> str:
        places = range(1, side + 2, step * _CELL)
        return element(
            "path", d="".join(f"M{at} 0v{side + 2}M0 {at}h{side + 2}" for at in places), **style
        )

    parts = [grid(1, stroke="#b9bec4"), grid(isqrt(size), stroke="#21262b", stroke_width=2)]
    for y, row in enumerate(rows):
        for x, number in enumerate(row):
            if type(number) is int:
                parts.append(text((x + 0.5) * _CELL + 1, y * _CELL + 23, str(number), font_size=17))
    return drawing(side + 2, side + 2, parts)
