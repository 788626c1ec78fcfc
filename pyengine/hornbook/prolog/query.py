"""A top-level query, which can wait between its answers while others run."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from ..terms.errors import PrologError
from ..terms.term import new_var
from ..terms.unify import this_thread, undo
from .faults import is_halt
from .results import FAIL, Result, settle


class Query:
    def __init__(
        self, running: Callable[[], AbstractContextManager[None]], start: Callable[[], Result]
    ) -> None:
        self._running = running
        self._first_result = start
        self._started = False
        self._result: Result = FAIL
        # This query's part of the trail, while it waits.
        self._entries: list[Any] = []

    @property
    def has_more(self) -> bool:
        """Whether another answer is possible."""
        return not self._started or (type(self._result) is list and self._result is not FAIL)

    def next(self) -> bool:
        """Find the next answer, whose bindings stay until the next call."""
        if not self.has_more:
            self.close()
            return False
        base = self._attach()
        result, self._result = self._result, FAIL
        try:
            with self._running():
                self._result = settle(result[1](result) if self._started else self._start())
        except PrologError as error:
            if not is_halt(error):
                raise
            self._result = FAIL if error.term[1][1] else True
        finally:
            self._started = True
            if self._result is FAIL:
                undo(base)
            self._detach(base)
        return self._result is not FAIL

    def close(self) -> None:
        self._started = True
        base = self._attach()
        self._result = FAIL
        undo(base)
        self._detach(base)

    def _start(self) -> Result:
        this_thread.trail.append(new_var())  # so that every mark of this query is its own entry
        return self._first_result()

    def _attach(self) -> Any:
        trail = this_thread.trail
        base = trail[-1]
        trail.extend(self._entries)
        self._entries = []
        return base

    def _detach(self, base: Any) -> None:
        trail = this_thread.trail
        while trail[-1] is not base:
            self._entries.append(trail.pop())
        self._entries.reverse()
