"""Tells the engine's watchdog how much of WebAssembly's heap is in use."""

import ctypes
import time

from hornbook.prolog.watchdog import use_memory_gauge

CEILING = 1 << 30
_REST_FACTOR = 10


class _MallocInfo(ctypes.Structure):
    _fields_ = (
        ("before", ctypes.c_size_t * 7),
        ("bytes_in_use", ctypes.c_size_t),
        ("after", ctypes.c_size_t * 2),
    )


class _Gauge:
    """The heap's size is free to read but never shrinks; what is in use takes a walk over it."""

    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None)
        self._libc.sbrk.restype = ctypes.c_size_t
        self._libc.mallinfo.restype = _MallocInfo
        self._in_use = 0
        self._next_walk = 0.0

    def __call__(self) -> int:
        size: int = self._libc.sbrk(0)
        if size <= CEILING:
            return size
        start = time.monotonic()
        if start >= self._next_walk or self._in_use > CEILING:
            self._in_use = self._libc.mallinfo().bytes_in_use
            self._next_walk = start + _REST_FACTOR * (time.monotonic() - start)
        return self._in_use


def limit_memory() -> None:
    use_memory_gauge(_Gauge(), CEILING)
