"""Tasks that share a resource: serialized and cumulative."""

from collections import Counter
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...terms.term import Term, make_list
from .domains import Bound, between, complement
from .store import COSTLY, Failure, Propagator, Store, Unknown


def _forbid(store: Store, start: Unknown, first: Bound, last: Bound) -> None:
    if first <= last and first <= start.high and last >= start.low:
        store.within(start, complement(between(first, last)))


class NoOverlap(Propagator):
    """One of two tasks, of known durations, ends before the other starts."""

    def __init__(self, x: Unknown, x_lasts: int, y: Unknown, y_lasts: int) -> None:
        self.unknowns = (x, y)
        self.tasks = (x, x_lasts, y, y_lasts)

    def run(self, store: Store) -> None:
        x, x_lasts, y, y_lasts = self.tasks
        if x.high + x_lasts <= y.low or y.high + y_lasts <= x.low:
            return store.retire(self)
        _forbid(store, x, y.high - x_lasts + 1, y.low + y_lasts - 1)
        return _forbid(store, y, x.high - y_lasts + 1, x.low + x_lasts - 1)

    def goal(self) -> Term:
        x, x_lasts, y, y_lasts = self.tasks
        return ("serialized", make_list([x.term, y.term]), make_list([x_lasts, y_lasts]))


class Task(NamedTuple):
    start: Unknown
    duration: Unknown
    end: Unknown
    use: Unknown


class Cumulative(Propagator):
    """Keeps each task out of the times at which what the others must use leaves it no room."""

    WAKES_ON = COSTLY

    def __init__(self, tasks: list[Task], limit: int) -> None:
        self.tasks, self.limit = tasks, limit
        self.unknowns = [x for task in tasks for x in task]

    def run(self, store: Store) -> None:
        # Wherever it starts, a task runs from its latest start to its earliest end.
        parts = [(task.start.high, task.end.low, task.use.low) for task in self.tasks]
        steps: Counter[int] = Counter()
        for begin, end, use in parts:
            if begin < end:
                steps[begin] += use
                steps[end] -= use
        times = sorted(steps)
        loads = accumulate([steps[time] for time in times])
        for (begin, end), load in zip(pairwise(times), loads, strict=False):
            if load > self.limit:
                raise Failure
            for task, (latest, earliest, use) in zip(self.tasks, parts, strict=True):
                if latest <= begin and end <= earliest:
                    store.bound(task.use, use, self.limit - load + use)
                elif load + use > self.limit and task.duration.low > 0:
                    _forbid(store, task.start, begin - task.duration.low + 1, end - 1)

    def goal(self) -> Term:
        tasks = [("task", *[x.term for x in task], n) for n, task in enumerate(self.tasks, 1)]
        return ("cumulative", make_list(tasks), make_list([("limit", self.limit)]))
