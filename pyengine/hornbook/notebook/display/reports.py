"""What inference reports, made into plain data and put into words once for every front."""

import math
from typing import Any

from ...inference.estimates.digits import with_interval
from ...prolog.messages import without_generated_names
from ...terms.place import Place
from .stream import ATTACHED, Item, place_data


def plain(value: Any) -> Any:
    """A report's value as JSON can carry it."""
    if isinstance(value, Place):
        return place_data(value)
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [plain(part) for part in value]
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def prepared(report: Item, for_python: bool = False) -> Item:
    item: Item = {key: plain(part) for key, part in report.items() if key != ATTACHED}
    if for_python and ATTACHED in report:
        item[ATTACHED] = report[ATTACHED]
    if isinstance(item.get("message"), str):
        item["message"] = without_generated_names(item["message"])
    for key in ("warnings", "notes"):
        if item.get(key):
            item[key] = [without_generated_names(sentence) for sentence in item[key]]
    if item["type"] == "estimate":
        item["summary"] = estimate_summary(item)
    elif item["type"] == "progress":
        if item.get("estimate"):
            item["estimate"]["summary"] = estimate_summary(item["estimate"])
        item["summary"] = progress_summary(item)
    return item


def estimate_summary(estimate: Item) -> str:
    samples = estimate["samples"]
    parts = [_value_and_interval(estimate), f"{samples:,} sample{'' if samples == 1 else 's'}"]
    for key, wording in (
        ("failed", "{:,} failed"),
        ("tries", "{:,} tries"),
        ("effectiveSamples", "effective size {:,.0f}"),
        ("acceptance", "acceptance {:.0%}"),
        ("rHat", "R-hat {:.3f}"),
    ):
        if estimate.get(key) is not None and (estimate[key] or key != "failed"):
            parts.append(wording.format(estimate[key]))
    if estimate.get("workers", 1) > 1:
        parts.append(f"{estimate['workers']} workers")
    opening = "Partial: " if estimate.get("partial") else ""
    return f"{opening}{', '.join(filter(None, parts))} ({estimate['method']})"


def progress_summary(progress: Item) -> str:
    total = f" of {progress['total']:,}" if progress.get("total") else ""
    text = f"{progress['label']}: {progress['done']:,}{total} {progress['unit']}"
    so_far = _value_and_interval(progress.get("estimate") or {})
    return f"{text}; {so_far}" if so_far else text


def _value_and_interval(estimate: Item) -> str:
    value, interval = estimate.get("value"), estimate.get("interval")
    if value is None:
        return ""
    if not interval or None in interval:
        return f"{value:.6g}"
    return "{}, 95% interval {} to {}".format(*with_interval(value, *interval))
