"""What the worker's JavaScript offers to Python."""

import ctypes
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol


class Host(Protocol):
    settings: str
    """The page's settings for this interpreter, as JSON."""

    can_wait: bool
    """Whether the browser lets synchronous code wait for a promise."""

    def emit(self, event: str) -> None:
        """Send an event of the current call to the page."""

    def ask(self, service: str, argument: bytes | None = None) -> Any:
        """Use one of the page's services; the result is a future."""

    def provide(self, module: str) -> Awaitable[str]:
        """Install a module from Pyodide's distribution, or else say why not."""

    def hold_signals(self, change: int) -> None:
        """Add to a count that keeps signals waiting while it is above zero."""


@contextmanager
def signals_held(host: Host) -> Iterator[None]:
    """Keep Stop and the heartbeat waiting until the block ends."""
    host.hold_signals(1)
    try:
        yield
    finally:
        host.hold_signals(-1)


def check_signals() -> None:
    """Handle a pending signal now: code that mostly waits would take long to come to it."""
    ctypes.pythonapi.PyErr_CheckSignals()
