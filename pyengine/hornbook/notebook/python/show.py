"""A Python value as a display item."""

import base64
import io
import pprint
import sys
from collections.abc import Mapping
from typing import Any

from ..display.pictures import table_cell
from ..display.reports import plain
from ..display.stream import Item, table_item
from ..queries import MAX_REPORTS
from .chart import Chart
from .values import without_gaps

_RICH_TEXT = {"_repr_svg_": "svg", "_repr_html_": "html", "_repr_latex_": "tex"}


def item_for(value: Any) -> Item:
    if isinstance(value, Chart):
        return value.item()
    if not isinstance(value, type) and (item := _table(value) or _rich(value)):
        return item
    text = pprint.pformat(value, width=100, compact=True, sort_dicts=False)
    return {"type": "text", "stream": "output", "text": text + "\n"}


def estimates_in(value: Any) -> list[Item]:
    """The estimates behind a query's answers, so that no number is shown without its error."""
    answers = value[:MAX_REPORTS] if isinstance(value, list) else [value]
    reports = [r for a in answers if isinstance(a, dict) for r in getattr(a, "reports", ())]
    return [report for report in reports if report["type"] == "estimate"]


def open_figures() -> list[Item]:
    """Take the figures that matplotlib holds, if a cell has imported it."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    return [_figure(pyplot.figure(number)) for number in pyplot.get_fignums()] if pyplot else []


def _table(value: Any) -> Item | None:
    if hasattr(value, "itertuples"):  # a pandas frame
        columns = [value.index.name or "", *value.columns]
        rows = list(without_gaps(value).itertuples(name=None))
    elif isinstance(value, list) and value and all(isinstance(row, Mapping) for row in value):
        columns = list(dict.fromkeys(key for row in value for key in row))
        rows = [[row.get(key) for key in columns] for row in value]
    else:
        return None
    cells = [[_cell(cell) for cell in row] for row in rows]
    return table_item([str(name) for name in columns], cells) if columns else None


def _cell(value: Any) -> Any:
    simple = plain(value)
    if type(simple) in (int, float):
        return table_cell(simple)
    return None if simple is None else str(value)


def _rich(value: Any) -> Item | None:
    if hasattr(value, "savefig"):
        return _figure(value)
    for method, kind in _RICH_TEXT.items():
        if hasattr(value, method) and isinstance(source := getattr(value, method)(), str):
            return {"type": kind, "source": source.strip("$") if kind == "tex" else source}
    if hasattr(value, "_repr_png_") and isinstance(image := value._repr_png_(), bytes):
        return _png(image)
    return None


def _figure(figure: Any) -> Item:
    image = io.BytesIO()
    figure.savefig(image, format="png", bbox_inches="tight")
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(getattr(figure, "figure", figure))
    return _png(image.getvalue())


def _png(image: bytes) -> Item:
    return {"type": "image", "mime": "image/png", "base64": base64.b64encode(image).decode()}
