"""The executor, if any, to which a machine may send chunks of samples."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Workers:
    """The answers are the same with any executor, or none."""

    def __init__(self) -> None:
        self.executor: Executor | None = None
        self.count = 1
        self.worthwhile_seconds = 0.0

    def use(self, executor: Executor, count: int, worthwhile_seconds: float | None = None) -> None:
        """Send chunks to `count` workers once a run has at least this long to go.

        An executor whose `ready` is False is first told to `start()`, which is taken to be slow:
        a run of a second or two gains nothing, but a longer one that follows finds it ready.
        If it has `expect()`, that is called whenever anything is sampled, however briefly.
        If its `counts_sender` is true, this machine is one of the `count`, and samples as it waits.
        """
        if worthwhile_seconds is None:
            worthwhile_seconds = 0.5 if getattr(executor, "ready", True) else 1.0
        self.executor, self.count, self.worthwhile_seconds = executor, count, worthwhile_seconds
