"""Limits on time, memory and depth, checked on a `heartbeat`, which also trims the trail."""

import gc
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..terms.errors import PrologError, resource_error
from ..terms.unify import compact_trail, this_thread
from . import heartbeat
from .attributes import attributes

MAX_FRAMES = 3_200_000
MAX_MEMORY_GROWTH = 1536 << 20
_SMALL_TRAIL = 50_000
_ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000
_STATM = Path("/proc/self/statm")
_PAGE_BYTES = 4096
_TYPICAL_OBJECT_BYTES = 64


class Interruption(PrologError):
    """An error that a limit raised, which no goal is to blame for."""


class Exhaustion(Interruption):
    """Out of memory or of stack. The message gains the predicate once that is known."""

    def __init__(self, resource: str) -> None:
        super().__init__(resource_error(resource).term)
        self.resource = resource

    def explain(self) -> None:
        where = f" in {self.predicate[0]}/{self.predicate[1]}" if self.predicate else ""
        self.term = resource_error(self.resource, _ADVICE[self.resource].format(where)).term


_ADVICE = {
    "memory": "The query ran out of memory{}. Does it build a term that never ends?",
    "stack_depth": "The recursion is too deep{}. Does it lack a base case, or recur on the left?",
}


class _OutOfMemory(Exhaustion):
    def __init__(self) -> None:
        super().__init__("memory")


class _OutOfTime(Interruption):
    def __init__(self) -> None:
        super().__init__("time_limit_exceeded")


def _bytes_in_use() -> int:
    if _STATM.exists():
        return int(_STATM.read_bytes().split()[1]) * _PAGE_BYTES
    return sys.getallocatedblocks() * _TYPICAL_OBJECT_BYTES


class _Process:
    """What belongs to the whole interpreter: its memory, and the settings that Prolog needs."""

    def __init__(self) -> None:
        self.gauge: Callable[[], int] = _bytes_in_use
        self.ceiling: int | None = None
        self._lock = threading.Lock()
        self._users = 0

    @contextmanager
    def set_up_for_prolog(self) -> Iterator[None]:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._usual = sys.getrecursionlimit(), gc.get_threshold()
                sys.setrecursionlimit(MAX_FRAMES)
                gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    sys.setrecursionlimit(self._usual[0])
                    gc.set_threshold(*self._usual[1])


_process = _Process()


def use_memory_gauge(gauge: Callable[[], int], ceiling: int) -> None:
    """Have the host say how many bytes are in use, and how many it can afford."""
    _process.gauge, _process.ceiling = gauge, ceiling


class _Watchdog:
    """The limits of one run, in one thread."""

    def __init__(self, deadlines: list[float]) -> None:
        self._deadlines = deadlines
        self._trail = this_thread.trail
        self._trail_limit = _SMALL_TRAIL
        self._memory_limit: int | None = None
        self._has_collected = False

    def is_untidy(self) -> bool:
        return len(self._trail) > self._trail_limit and not attributes

    def tidy(self) -> None:
        if self.is_untidy():
            compact_trail()
            self._trail_limit = max(_SMALL_TRAIL, 4 * len(self._trail))

    def fault(self) -> type[Interruption] | None:
        used = _process.gauge()
        if self._memory_limit is None:
            self._memory_limit = max(_process.ceiling or used + MAX_MEMORY_GROWTH, used)
        if used > self._memory_limit and not self._has_collected:
            # What earlier queries left in cycles must not count against this one.
            self._has_collected = True
            gc.collect()
            used = _process.gauge()
        if used > self._memory_limit:
            # A WebAssembly heap never shrinks, so only further growth is a fault.
            self._memory_limit = used + (64 << 20)
            return _OutOfMemory
        now = time.monotonic()
        for position, deadline in enumerate(self._deadlines):
            if now > deadline:
                self._deadlines[position] = float("inf")
                return _OutOfTime
        return None


class _Thread(threading.local):
    def __init__(self) -> None:
        self.deadlines: list[float] = []


_thread = _Thread()


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    deadlines = _thread.deadlines
    outer = len(deadlines)
    deadlines.append(time.monotonic() + seconds)
    try:
        yield
    finally:
        with heartbeat.undisturbed:
            del deadlines[outer:]


@contextmanager
def watching() -> Iterator[None]:
    """Set Python up for Prolog in this thread, and put it back afterwards."""
    beating = heartbeat.by_signal if heartbeat.has_signal() else heartbeat.by_monitor
    with _process.set_up_for_prolog(), beating(_Watchdog(_thread.deadlines)):
        yield
