"""Two ways to interrupt running Prolog regularly, so that compiled code polls nothing.

The main thread takes SIGALRM: from a timer, or from the worker in a browser. Other threads, and
Windows, have no such signal. There a monitor thread raises errors in the running thread, and has
the garbage collector call that thread back to tidy up.
"""

import gc
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

_SECONDS = 0.05


class Watched(Protocol):
    def is_untidy(self) -> bool: ...

    def tidy(self) -> None:
        """Only the watched thread may call this."""

    def fault(self) -> type[BaseException] | None:
        """The limit that has been passed, if any."""


def has_signal() -> bool:
    return hasattr(signal, "SIGALRM") and threading.current_thread() is threading.main_thread()


@contextmanager
def by_signal(watched: Watched) -> Iterator[None]:
    listening = True

    def beat(*_: object) -> None:
        nonlocal listening
        if listening:
            listening = False  # tidying may outlast a beat
            try:
                watched.tidy()
                if fault := watched.fault():
                    raise fault
            finally:
                listening = True

    has_timer = sys.platform != "emscripten"
    handler = signal.signal(signal.SIGALRM, beat)
    if has_timer:
        timer = signal.setitimer(signal.ITIMER_REAL, _SECONDS, _SECONDS)
    try:
        yield
    finally:
        listening = False
        if has_timer:
            signal.setitimer(signal.ITIMER_REAL, *timer)
            signal.signal(signal.SIGALRM, handler)


class _Monitor:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._watched: dict[int, Watched] = {}
        self._thread: threading.Thread | None = None
        self._thresholds: tuple[int, int, int] | None = None  # set while a collection is asked for

    @contextmanager
    def watching(self, watched: Watched) -> Iterator[None]:
        with self.lock:
            self._watched[threading.get_ident()] = watched
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._run, name="hornbook", daemon=True)
                self._thread.start()
        try:
            yield
        finally:
            with self.lock:
                del self._watched[threading.get_ident()]
                self._stop_asking()

    def _run(self) -> None:
        import ctypes  # Pyodide, which never comes here, need not load it

        asked = False
        while True:
            time.sleep(_SECONDS)
            with self.lock:
                if not self._watched:
                    self._thread = None
                    return
                if asked:  # an error that landed in the collector's callback would be lost
                    asked = False
                    self._stop_asking()
                    continue
                faults = [(key, watched.fault()) for key, watched in self._watched.items()]
                for thread, fault in faults:
                    if fault:
                        raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                        raise_in(ctypes.c_ulong(thread), ctypes.py_object(fault))
                if not any(fault for _, fault in faults):
                    asked = self._ask_to_tidy()

    def _ask_to_tidy(self) -> bool:
        if not any(watched.is_untidy() for watched in self._watched.values()):
            return False
        self._thresholds = gc.get_threshold()
        gc.callbacks.append(self._collecting)
        gc.set_threshold(gc.get_count()[0] + 100)
        return True

    def _stop_asking(self) -> None:
        if self._thresholds:
            gc.set_threshold(*self._thresholds)
            gc.callbacks.remove(self._collecting)
            self._thresholds = None

    def _collecting(self, *_: object) -> None:
        if watched := self._watched.get(threading.get_ident()):
            with self.lock:
                self._stop_asking()
                watched.tidy()


_monitor = _Monitor()
by_monitor = _monitor.watching
# While a thread holds this, no new error is sent to it.
undisturbed = _monitor.lock
