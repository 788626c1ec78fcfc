"""Changes to Pyodide's interpreter that let Stop end any computation, and do no harm."""

import sys
import time
from typing import Any

from hornbook_web.host import Host, check_signals, signals_held

_NAP_SECONDS = 0.02


def prepare(host: Host) -> None:
    _make_sleep_interruptible(host)
    _make_imports_atomic(host)


def _make_sleep_interruptible(host: Host) -> None:
    nap = time.sleep

    def sleep(seconds: float, /) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            with signals_held(host):
                nap(min(left, _NAP_SECONDS))
            check_signals()

    time.sleep = sleep  # type: ignore[assignment]


def _make_imports_atomic(host: Host) -> None:
    """An extension module such as NumPy's cannot be imported again after an interrupted try."""
    machinery: Any = sys.modules["_frozen_importlib"]
    find_and_load = machinery._find_and_load

    def find_and_load_atomically(name: str, importer: object) -> object:
        with signals_held(host):
            return find_and_load(name, importer)

    machinery._find_and_load = find_and_load_atomically
