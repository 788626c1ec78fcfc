"""Turns the page's calls into calls of a service's methods, and lets Stop wake one that waits."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from hornbook_web import interpreter
from hornbook_web.host import Host
from hornbook_web.memory import limit_memory

_Work = Coroutine[Any, Any, object]


class Dispatcher:
    def __init__(self, host: Host, entry: str) -> None:
        """`entry` is source text that defines a class `Service`."""
        self._host = host
        self._tasks: set[asyncio.Task[object]] = set()
        interpreter.prepare(host)
        limit_memory()
        asyncio.run = self._run  # type: ignore[assignment]
        names: dict[str, Any] = {"__name__": "service"}
        exec(entry, names)
        self._service = names["Service"](host)

    def call(self, method: str, argument: Any) -> object:
        """Return the method's result, or a task for it if the method is a coroutine."""
        if hasattr(argument, "to_bytes"):
            argument = argument.to_bytes()
        arguments = () if argument is None else (argument,)
        result = getattr(self._service, method)(*arguments)
        return self._start(result) if asyncio.iscoroutine(result) else result

    def cancel(self) -> bool:
        """Cancel the tasks that are asleep, and say whether there were any."""
        return sum(task.cancel() for task in self._tasks if not _is_running(task)) > 0

    def _run(self, work: _Work, **_options: object) -> object:
        """`asyncio.run`, which is how the kernel runs a cell with `await` in it."""
        if not self._host.can_wait:
            work.close()
            raise RuntimeError("`await` needs a browser with WebAssembly stack switching (JSPI).")
        task = self._start(work)
        # Waiting on the task itself would take its exception through JavaScript, which prints it.
        asyncio.get_running_loop().run_until_complete(asyncio.wait([task]))
        try:
            return task.result()
        except _StoppedError:
            raise KeyboardInterrupt from None

    def _start(self, work: _Work) -> asyncio.Task[object]:
        task = asyncio.ensure_future(_report_stop(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


class _StoppedError(Exception):
    """Pyodide's event loop passes on only ordinary exceptions to whoever waits for a task."""


async def _report_stop(work: _Work) -> object:
    try:
        return await work
    except (asyncio.CancelledError, KeyboardInterrupt):
        raise _StoppedError from None


def _is_running(task: asyncio.Task[object]) -> bool:
    """True also while the task waits inside a synchronous call, where only a signal reaches it."""
    return bool(getattr(task.get_coro(), "cr_running", False))
