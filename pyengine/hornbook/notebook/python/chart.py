"""Charts from Python, drawn by the page with no plotting package."""

from collections.abc import Iterable
from typing import Any, Self

from ..display.charts import number, series
from ..display.reports import plain
from ..display.stream import Item


class Chart:
    """Series on one pair of axes. Each method adds a series and returns the chart."""

    def __init__(self, title: str = "", x: str = "", y: str = "") -> None:
        self.title = title
        self.labels = {"x": x, "y": y}
        self.series: list[Item] = []

    def line(self, x: Iterable[Any], y: Iterable[Any], name: str = "") -> Self:
        """Add a line through these points."""
        return self._add("line", x, y, name)

    def scatter(self, x: Iterable[Any], y: Iterable[Any], name: str = "") -> Self:
        """Add a dot at each of these points."""
        return self._add("scatter", x, y, name)

    def bar(self, x: Iterable[Any], y: Iterable[Any], name: str = "") -> Self:
        """Add a bar of height y at each x, which may be a name."""
        return self._add("bar", x, y, name)

    def _add(self, mark: str, x: Iterable[Any], y: Iterable[Any], name: str) -> Self:
        xs, ys = plain(list(x)), plain(list(y))
        if len(xs) != len(ys):
            raise ValueError(f"x has {len(xs)} values, but y has {len(ys)}.")
        if any(number(value) is None for value in ys if value is not None):
            raise TypeError("The y values must be numbers.")
        points = [(a, b) for a, b in zip(xs, ys, strict=True) if a is not None]
        xs, ys = [a for a, _ in points], [b for _, b in points]
        if any(number(value) is None for value in xs):
            xs = [str(value) for value in xs]
        self.series.append(series(str(name) or f"series {len(self.series) + 1}", mark, xs, ys))
        return self

    def item(self) -> Item:
        category = any(isinstance(x, str) for each in self.series for x in each["x"][:1])
        shown = [
            each | {"x": [str(x) for x in each["x"]]} if category else each for each in self.series
        ]
        return {
            "type": "chart",
            "series": shown,
            "title": str(self.title),
            "x": {"label": str(self.labels["x"]), "category": category},
            "y": {"label": str(self.labels["y"])},
            "rotated": False,
            "legend": len(shown) > 1,
        }
