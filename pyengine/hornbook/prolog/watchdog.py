"""Limits on time, memory and depth, checked on a heartbeat so that compiled code polls nothing.

The heartbeat is SIGALRM: from a timer where there is one, from the worker in a browser. Only the
main thread has it; on any other, the depth limit alone applies.
"""

import gc
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..terms.errors import PrologError, resource_error
from ..terms.unify import compact_trail, trail
from .attributes import attributes

MAX_FRAMES = 3_200_000
MAX_MEMORY_GROWTH = 1536 << 20
_HEARTBEAT_SECONDS = 0.05
_SMALL_TRAIL = 50_000
_ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000
_STATM = Path("/proc/self/statm")
_PAGE_BYTES = 4096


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


def _resident_bytes() -> int:
    return int(_STATM.read_bytes().split()[1]) * _PAGE_BYTES if _STATM.exists() else 0


class _Watchdog:
    def __init__(self) -> None:
        self.gauge: Callable[[], int] = _resident_bytes
        self.ceiling: int | None = None
        self.deadlines: list[float] = []
        self.memory_limit: int | None = None
        self.trail_limit = _SMALL_TRAIL
        self.active = False

    def beat(self, *_: object) -> None:
        if not self.active:
            return
        self.active = False  # compacting may outlast a beat
        try:
            self._check()
        finally:
            self.active = True

    def _check(self) -> None:
        if len(trail) > self.trail_limit and not attributes:
            compact_trail()
            self.trail_limit = max(_SMALL_TRAIL, 4 * len(trail))
        used = self.gauge()
        if self.memory_limit is None:
            self.memory_limit = self.ceiling or used + MAX_MEMORY_GROWTH
            self.memory_limit = max(self.memory_limit, used)
        if used > self.memory_limit:
            # A WebAssembly heap never shrinks, so only further growth is a fault.
            self.memory_limit = used + (64 << 20)
            raise Exhaustion("memory")
        now = time.monotonic()
        for position, deadline in enumerate(self.deadlines):
            if now > deadline:
                self.deadlines[position] = float("inf")
                raise Interruption("time_limit_exceeded")


_watchdog = _Watchdog()


def use_memory_gauge(gauge: Callable[[], int], ceiling: int) -> None:
    """Have the host say how many bytes are in use, and how many it can afford."""
    _watchdog.gauge, _watchdog.ceiling = gauge, ceiling


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    _watchdog.deadlines.append(time.monotonic() + seconds)
    try:
        yield
    finally:
        _watchdog.deadlines.pop()


@contextmanager
def _heartbeat() -> Iterator[None]:
    if not hasattr(signal, "SIGALRM") or threading.current_thread() is not threading.main_thread():
        yield
        return
    has_timer = sys.platform != "emscripten"
    handler = signal.signal(signal.SIGALRM, _watchdog.beat)
    if has_timer:
        timer = signal.setitimer(signal.ITIMER_REAL, _HEARTBEAT_SECONDS, _HEARTBEAT_SECONDS)
    _watchdog.memory_limit, _watchdog.trail_limit, _watchdog.active = None, _SMALL_TRAIL, True
    try:
        yield
    finally:
        _watchdog.active = False
        if has_timer:
            signal.setitimer(signal.ITIMER_REAL, *timer)
            signal.signal(signal.SIGALRM, handler)


@contextmanager
def watching() -> Iterator[None]:
    """Set Python up for Prolog, and put it back afterwards."""
    depth, thresholds = sys.getrecursionlimit(), gc.get_threshold()
    sys.setrecursionlimit(MAX_FRAMES)
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS, *thresholds[1:])
    try:
        with _heartbeat():
            yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setrecursionlimit(depth)
