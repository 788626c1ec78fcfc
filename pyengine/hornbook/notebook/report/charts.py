"""A chart item as a static SVG drawing."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..display.stream import Item
from .markup import Markup, joined, tag

_COLOURS = ("#2f6fb3", "#d9772b", "#3a9a5c", "#c23f4d", "#8461b8", "#8a6b4f", "#c75fa8", "#6b7785")
_WIDTH, _HEIGHT = 640, 300
_SMALL = 300, 140
_LETTER = 6.5  # about how wide one is
_LONGEST_LABEL = 24


class _Point(NamedTuple):
    x: float
    base: float
    y: float


class _Scale:
    """From an axis's values to pixels, with round ticks or a tick for each category."""

    def __init__(self, values: Sequence[float], axis: Item, names: Sequence[str] = ()) -> None:
        low, high = axis.get("min", min(values, default=0)), axis.get("max", max(values, default=1))
        if names:
            low, high = -0.5, len(names) - 0.5
        elif not low < high:
            low, high = low - (abs(low) / 10 or 1), low + (abs(low) / 10 or 1)
        self.low, self.high, self.label = low, high, axis.get("label")
        self.start = self.end = 0.0
        self.ticks = list(enumerate(names)) if names else self._round_ticks(values)

    def _round_ticks(self, values: Sequence[float]) -> list[tuple[Any, str]]:
        rough = (self.high - self.low) / 6
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough)
        step = max(step, 1) if all(value % 1 == 0 for value in values) and rough > 1 / 6 else step
        numbers = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [(number * step, f"{number * step:.10g}") for number in numbers]

    def __call__(self, value: float) -> float:
        share = min(max((value - self.low) / (self.high - self.low), 0), 1)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def room(self) -> float:
        """For the ticks' labels."""
        return _LETTER * min(max((len(text) for _, text in self.ticks), default=0), _LONGEST_LABEL)


def chart(item: Item) -> Markup:
    series = item["series"]
    if series and series[0]["mark"] in ("pie", "donut"):
        drawing, names = _pie(series[0]), list(map(str, series[0]["x"]))
    else:
        drawing, names = _Plot(item).svg(), [s["name"] for s in series] if item["legend"] else []
    keys = [
        tag("span", tag("b", "■ ", style=f"color:{_colour(index)}"), name, " ")
        for index, name in enumerate(names)
    ]
    return tag(
        "figure",
        tag("b", item["title"]) if item.get("title") else None,
        drawing,
        tag("div", keys),
        class_="small" if item.get("small") else None,
    )


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def _svg(width: float, height: float, *parts: object) -> Markup:
    box = f"0 0 {width} {height}"
    return tag(
        "svg",
        *parts,
        viewBox=box,
        role="img",
        aria_label="Chart",
        font_size=11,
        fill="currentColor",
    )


def _pie(series: Item) -> Markup:
    sizes = [y or 0 for y in series["y"]]
    radius, width = (100, 60) if series["mark"] == "donut" else (65, 130)
    turn, done, slices = 2 * math.pi * radius, 0.0, []
    for index, size in enumerate(sizes):
        length = turn * size / (sum(sizes) or 1)
        dashes = {"stroke_dasharray": f"{length} {turn}", "stroke_dashoffset": -done}
        slices.append(tag("circle", r=radius, stroke=_colour(index), stroke_width=width, **dashes))
        done += length
    place = f"translate({_WIDTH / 2} {_HEIGHT / 2}) rotate(-90)"
    return _svg(_WIDTH, _HEIGHT, tag("g", slices, fill="none", transform=place))


class _Plot:
    def __init__(self, item: Item) -> None:
        self._series, self._rotated = item["series"], item["rotated"]
        is_category = item["x"].get("category")
        names = list(dict.fromkeys(x for s in self._series for x in s["x"])) if is_category else []
        self._points = list(self._stacked({name: index for index, name in enumerate(names)}))
        spread = [
            point.x + side * each.get("width", 0) / 2
            for each, points in zip(self._series, self._points, strict=True)
            for point in points
            for side in (-1, 1)
        ]
        self._x = _Scale(spread, item["x"], list(map(str, names)))
        self._y = {key: _Scale(self._heights(key), item[key]) for key in ("y", "y2") if key in item}
        self._width, self._height = _SMALL if item.get("small") else (_WIDTH, _HEIGHT)
        if self._rotated and names:
            self._height = min(40 * len(names) + 60, 900)
        if item.get("small"):  # only its shape matters
            self._y["y"].ticks = []
        side, along = (self._x, self._y["y"]) if self._rotated else (self._y["y"], self._x)
        left, right = side.room + 30, self._width - (60 if "y2" in self._y else 20)
        top, bottom = 10, self._height - 40
        for scale in (self._x, *self._y.values()):
            is_upright = (scale is self._x) == self._rotated
            ends = (top, bottom) if self._rotated else (bottom, top)
            scale.start, scale.end = ends if is_upright else (left, right)
        self._side, self._along, self._frame = side, along, (left, right, top, bottom)

    def _stacked(self, positions: dict[str, int]) -> Iterator[list[_Point]]:
        tops: dict[tuple[int, float, bool], float] = {}
        for index, each in enumerate(self._series):
            points = []
            for x, y in zip(each["x"], each["y"], strict=True):
                if y is not None:
                    key = (each.get("stack", -1 - index), positions.get(x, x), y < 0)
                    base = tops.get(key, 0) if "stack" in each else 0
                    tops[key] = base + y
                    points.append(_Point(key[1], base, base + y))
            yield points

    def _heights(self, axis: str) -> list[float]:
        return [
            height
            for each, points in zip(self._series, self._points, strict=True)
            if each["axis"] == axis
            for point in points
            for height in (point[1:] if each["mark"] in ("bar", "area") else [point.y])
        ]

    def svg(self) -> Markup:
        return _svg(
            self._width,
            self._height,
            list(self._axes()),
            [self._marks(i) for i in range(len(self._series))],
        )

    def _axes(self) -> Iterator[Markup]:
        left, right, top, bottom = self._frame
        rule = {"stroke": "currentColor", "opacity": 0.15}
        for value, text in self._side.ticks:
            y = self._side(value)
            yield tag("line", x1=left, x2=right, y1=y, y2=y, **rule)
            yield tag("text", text[:_LONGEST_LABEL], x=left - 6, y=y + 4, text_anchor="end")
        fitting = max((right - left) // (self._along.room + 10), 1)
        for value, text in self._along.ticks[:: math.ceil(len(self._along.ticks) / fitting) or 1]:
            x = self._along(value)
            yield tag("line", x1=x, x2=x, y1=top, y2=bottom, **rule)
            yield tag("text", text[:_LONGEST_LABEL], x=x, y=bottom + 15, text_anchor="middle")
        for value, text in self._y["y2"].ticks if "y2" in self._y and not self._rotated else ():
            yield tag("text", text, x=right + 6, y=self._y["y2"](value) + 4)
        yield tag(
            "text", self._along.label, x=(left + right) / 2, y=bottom + 34, text_anchor="middle"
        )
        turned = f"translate(11 {(top + bottom) / 2}) rotate(-90)"
        yield tag("text", self._side.label, transform=turned, text_anchor="middle")

    def _marks(self, index: int) -> Markup:
        each, points, colour = self._series[index], self._points[index], _colour(index)
        scale = self._y.get(each["axis"], self._y["y"])

        def path(corners: Sequence[tuple[float, float]]) -> str:
            placed = [(self._x(x), scale(y))[:: -1 if self._rotated else 1] for x, y in corners]
            return "M" + "L".join(f"{x} {y}" for x, y in placed) if placed else ""

        if each["mark"] == "bar":
            start, end = self._bar_edges(index)
            bars = (
                path([(x + start, base), (x + start, y), (x + end, y), (x + end, base)]) + "Z"
                for x, base, y in points
            )
            return tag("path", d="".join(bars), fill=colour)
        stroke = {"stroke": colour, "fill": "none", "stroke_linecap": "round"}
        if each["mark"] == "scatter":
            dots = "".join(path([(x, y)]) + "h0" for x, _, y in points)
            return tag("path", d=dots, stroke_width=5, **stroke)
        line = [(x, y) for x, _, y in sorted(points)]
        if each["mark"] == "step":
            line = [
                c
                for (x, y), (n, _) in zip(line, line[1:] + line[-1:], strict=True)
                for c in ((x, y), (n, y))
            ]
        below = [(x, base) for x, base, _ in sorted(points, reverse=True)]
        area = tag("path", d=path(line + below), fill=colour, opacity=0.3)
        if each.get("faint"):
            return tag("path", d=path(line), stroke="currentColor", fill="none", opacity=0.15)
        outline = tag("path", d=path(line), stroke_width=2, **stroke)
        return joined(area if each["mark"] == "area" else None, outline)

    def _bar_edges(self, index: int) -> tuple[float, float]:
        """Around its x. Bars that are not stacked stand side by side."""
        groups = [
            s.get("stack", -1 - i) if s["mark"] == "bar" else None
            for i, s in enumerate(self._series)
        ]
        order = [group for group in dict.fromkeys(groups) if group is not None]
        whole = self._series[index].get("width", 0.8) * 0.95
        start = whole * (order.index(groups[index]) / len(order) - 0.5)
        return start, start + whole / len(order)
