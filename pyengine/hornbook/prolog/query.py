"""A top-level query, which can wait between its answers while others run."""

from typing import TYPE_CHECKING, Any

from ..terms.errors import PrologError
from ..terms.place import Origin
from ..terms.term import Term, new_var
from ..terms.unify import push, trail, undo
from .attributes import mentions_coroutining
from .faults import is_halt
from .results import FAIL, Result, settle

if TYPE_CHECKING:
    from .machine import Machine


class Query:
    def __init__(self, machine: "Machine", goal: Term, origin: Origin | None) -> None:
        self._machine = machine
        self._goal = goal
        self._origin = origin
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
            with self._machine.running():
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
        linker = self._machine.linker
        if mentions_coroutining(self._goal):
            linker.enable_coroutining()
        push(new_var())  # so that every mark of this query is an entry of its own
        return linker.meta.prepare(self._goal, self._origin)()

    def _attach(self) -> Any:
        base = trail[-1]
        trail.extend(self._entries)
        self._entries = []
        return base

    def _detach(self, base: Any) -> None:
        while trail[-1] is not base:
            self._entries.append(trail.pop())
        self._entries.reverse()
