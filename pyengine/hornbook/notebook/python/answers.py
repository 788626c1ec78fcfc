"""A query's answers, as Python gets them."""

from typing import Any

from ..display.stream import ATTACHED, Item


class Answer(dict[str, Any]):
    """One solution: a dict from the query's variable names to Python values.

    `reports` holds what inference said on the way, and `residuals` any pending constraints.
    """

    def __init__(self, values: dict[str, Any], reports: list[Item], residuals: list[str]) -> None:
        super().__init__(values)
        self.reports = reports
        self.residuals = residuals

    def __bool__(self) -> bool:
        return True  # even with no variables, so that `if prolog.once(...)` tests for success

    def __getattr__(self, name: str) -> Any:
        """What a report has attached for Python, such as a posterior's `draws`."""
        for report in reversed(self.__dict__.get("reports", ())):
            if name in report.get(ATTACHED, ()):
                return report[ATTACHED][name]
        raise AttributeError(f"This answer has no {name}.")

    @property
    def estimate(self) -> Item | None:
        """The last sampled estimate: its `value`, `interval`, `samples`, `warnings` and so on."""
        return next((r for r in reversed(self.reports) if r["type"] == "estimate"), None)


class Answers(list[Answer]):
    def __init__(self, variables: list[str]) -> None:
        super().__init__()
        self.variables = variables

    def to_pandas(self) -> Any:
        """A frame with a column for each variable, and `low` and `high` for any interval."""
        import pandas

        frame = pandas.DataFrame([dict(answer) for answer in self], columns=self.variables)
        intervals = [(answer.estimate or {}).get("interval") for answer in self]
        if any(intervals):
            frame[["low", "high"]] = [interval or (None, None) for interval in intervals]
        return frame
