"""The figures of each quantity, and what the page draws them from."""

from math import floor, log10, sqrt
from typing import Any

import numpy as np

from ...circuits.tape.operations import Array
from ..estimates.diagnostics import Z, wilson_interval
from . import mixing
from .answers import Sample
from .quantities import Quantity

Row = dict[str, Any]

_LEVELS = (0.025, 0.25, 0.5, 0.75, 0.975, 0.002, 0.998)
_BINS = 48
_JUDGED_TOGETHER = 200


def series(quantity: Quantity, size: int, elsewhere: float = np.nan) -> Array:
    """A number for each world."""
    if quantity.values is None:
        numbers = np.zeros(size)
        numbers[quantity.rows] = 1
    else:
        numbers = np.full(size, elsewhere)
        numbers[quantity.rows] = quantity.values
    return numbers


def _weights(sample: Sample, rows: Array) -> Array:
    return np.full(len(rows), 1 / sample.size) if sample.weights is None else sample.weights[rows]


def rows_of(sample: Sample, quantities: list[Quantity]) -> list[Row]:
    rows = [_figures(sample, quantity) for quantity in quantities]
    for start in range(0, len(rows), _JUDGED_TOGETHER):
        some = list(zip(quantities[start:], rows[start : start + _JUDGED_TOGETHER], strict=False))
        numbers = np.array([series(quantity, sample.size, row["mean"]) for quantity, row in some])
        sizes, r_hats = sample.judge(numbers)
        for position, (_, row) in enumerate(some):
            _add_accuracy(row, float(sizes[position]), None if r_hats is None else r_hats[position])
    return rows


def _figures(sample: Sample, quantity: Quantity) -> Row:
    weights = _weights(sample, quantity.rows)
    share = 1.0 if len(weights) == sample.size else min(float(weights.sum()), 1.0)
    if quantity.values is None or not share:
        return {"kind": "probability", "mean": share, "count": len(weights)}
    values, weights = quantity.values.astype(float), weights / weights.sum()
    mean = float(values[0] + weights @ (values - values[0]))
    order = values.argsort()
    levels = values[order].take(weights[order].cumsum().searchsorted(_LEVELS), mode="clip").tolist()
    return {
        "kind": "number",
        "mean": mean,
        "sd": sqrt(weights @ np.square(values - mean)),
        "interval": [levels[0], levels[4]],
        "quartiles": levels[1:4],
        "range": levels[5:],
        "share": share,
    }


def _add_accuracy(row: Row, size: float, r_hat: float | None) -> None:
    if row["kind"] == "number":
        size *= row["share"]
        row["error"] = row["sd"] / sqrt(max(size, 1))
        is_judged = row["sd"] > 0
    else:
        row["interval"] = list(wilson_interval(row["mean"], max(size, 1)))
        is_judged = 0.01 < row["mean"] < 0.99
    row["effectiveSamples"] = size
    if r_hat is not None and is_judged:
        row["rHat"] = float(r_hat)


def is_accurate(row: Row) -> bool:
    """A value that few worlds have, or an event that few lack, need not hold up the rest."""
    if row["kind"] == "number":
        wanted = mixing.WANTED_SIZE * min(1, 4 * row["share"]) * (row["sd"] > 0)
    else:
        wanted = mixing.WANTED_SIZE * (0.01 < row["mean"] < 0.99)
    return bool(row["effectiveSamples"] >= wanted and row.get("rHat", 1) < mixing.WORST_R_HAT)


def mean_interval(row: Row) -> list[float]:
    """Where the true mean or probability lies, given the error of sampling."""
    if row["kind"] == "probability":
        return list(row["interval"])
    return [row["mean"] - Z * row["error"], row["mean"] + Z * row["error"]]


def add_density(row: Row, sample: Sample, quantity: Quantity) -> None:
    """Heights over `range`: one for each whole number if there are few, or else smoothed."""
    assert quantity.values is not None
    low, high = row["range"]
    if not 0 < high - low < np.inf:
        return
    weights = _weights(sample, quantity.rows)
    if quantity.values.dtype.kind == "i":
        width = -(-int(high - low + 1) // _BINS)
        edges = np.arange(low - 0.5, high + width, width)
        heights = np.histogram(quantity.values, edges, weights=weights)[0]
        row["range"], row["isWhole"] = [float(edges[0]), float(edges[-1])], True
    else:
        counts = np.histogram(quantity.values, _BINS, (low, high), weights=weights)[0]
        spread = min(row["sd"], (row["quartiles"][2] - row["quartiles"][0]) / 1.34)
        blur = max(spread * row["effectiveSamples"] ** -0.2 * _BINS / (high - low), 0.5)
        kernel = np.exp(-0.5 * np.square(np.subtract.outer(*[np.arange(_BINS)] * 2) / min(blur, 2)))
        heights = kernel @ counts / kernel.sum(1)
    row["density"] = (heights / heights.max()).round(3).tolist()


def rounded(number: float, error: float) -> str:
    """A number, to the first digit or two of its error."""
    if not (0 < error < np.inf and abs(number) < np.inf):
        return f"{number:.6g}"
    places = 1 - floor(log10(error))
    if places > 7 or abs(number) >= 1e9:
        digits = places + floor(log10(abs(number))) if number else 0
        return f"{number:.{min(max(digits, 1), 15)}e}"
    return f"{round(number, places) + 0.0:.{max(places, 0)}f}"


def cells_of(row: Row) -> list[str]:
    """Mean, deviation, the ends of the interval, effective size and R-hat, as they are shown."""
    if "interval" not in row:
        return [f"{row['mean']:.10g}", "", "", "", "", ""]
    low, high = row["interval"]
    scale = row["sd"] / 3 if row["kind"] == "number" else high - low
    return [
        rounded(row["mean"], scale),
        rounded(row["sd"], scale) if "sd" in row else "",
        *[rounded(end, scale) if "sd" in row else "" for end in (low, high)],
        f"{row['effectiveSamples']:,.0f}",
        f"{row['rHat']:.3f}" if "rHat" in row else "",
    ]
