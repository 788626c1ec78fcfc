"""Telling the front how far a fit has come."""

from collections.abc import Callable
from time import monotonic
from typing import Any

_SECONDS_BETWEEN_REPORTS = 0.2


class Progress:
    def __init__(self, report: Callable[[dict[str, Any]], object]) -> None:
        self._report = report
        self._due = monotonic() + _SECONDS_BETWEEN_REPORTS

    def show(self, label: str, done: int, unit: str, total: int | None = None) -> None:
        if monotonic() > self._due:
            item = {"type": "progress", "label": label, "done": done, "total": total, "unit": unit}
            self._report(item)
            self._due = monotonic() + _SECONDS_BETWEEN_REPORTS

    def tempering(self, heat: float) -> None:
        self.show("Tempering", int(100 * heat), "per cent", 100)
