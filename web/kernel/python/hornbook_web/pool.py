"""Both ends of the page's pool of workers: the kernel's executor, and each worker's service.

The kernel is synchronous and has no threads. It waits for a result by suspending its WebAssembly
stack, which lets its worker read the page's answer.
"""

import asyncio
import math
import pickle
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from importlib import import_module
from typing import Any, TypeVar

from hornbook.notebook.kernel import Kernel
from hornbook_web.host import Host, check_signals, signals_held

_T = TypeVar("_T")
_SIGNAL_SECONDS = 0.03
# Pyodide resumes a wait of 2 ms or less ahead of the messages, which would leave the pool dry.
_SHORTEST_WAIT = 0.003


class PoolExecutor(Executor):
    """Its futures must be waited for through their own `result` and `done`."""

    counts_sender = True
    """Each interpreter takes seconds to start, so the kernel's own goes on sampling."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._starting: asyncio.Future[Any] | None = None
        self._is_expected = False

    def expect(self) -> None:
        """Tell the page that this notebook samples, so that it may start the workers in a pause."""
        if not self._is_expected:
            self._is_expected = True
            _ask(self._host, "expectPool")

    def start(self) -> None:
        """Have the page start the workers, without waiting for them."""
        if self._starting is None:
            self._starting = _ask(self._host, "startPool")

    def release(self) -> None:
        """The request is over, and the page may close the workers before the next."""
        self._starting, self._is_expected = None, False

    @property
    def ready(self) -> bool:
        answer = self._starting
        return answer is not None and _wait(self._host, answer, 0) and not answer.exception()

    def submit(self, fn: Callable[..., _T], /, *args: Any, **kwargs: Any) -> Future[_T]:
        task = pickle.dumps((fn, args, kwargs))
        return _PoolFuture(self._host, _ask(self._host, "runInPool", task))


class _PoolFuture(Future[_T]):
    def __init__(self, host: Host, answer: asyncio.Future[Any]) -> None:
        super().__init__()
        self._host = host
        self._answer = answer

    def done(self) -> bool:
        self._collect(0)
        return super().done()

    def result(self, timeout: float | None = None) -> _T:
        self._collect(math.inf if timeout is None else timeout)
        return super().result(0)

    def _collect(self, seconds: float) -> None:
        if super().done() or not _wait(self._host, self._answer, seconds):
            return
        if error := self._answer.exception():
            self.set_exception(BrokenExecutor(str(error)))
        else:
            self.set_result(pickle.loads(self._answer.result().to_bytes()))


def _ask(host: Host, service: str, argument: bytes | None = None) -> asyncio.Future[Any]:
    answer: asyncio.Future[Any] = host.ask(service, argument)
    # Nobody looks at the failure of a task that Stop made needless, and asyncio would complain.
    answer.add_done_callback(asyncio.Future.exception)
    return answer


def _wait(host: Host, answer: asyncio.Future[Any], seconds: float) -> bool:
    """Let the worker read its messages at least once, and say whether the answer has come."""
    end = time.monotonic() + seconds
    while not answer.done():
        timeout = min(max(end - time.monotonic(), _SHORTEST_WAIT), _SIGNAL_SECONDS)
        with signals_held(host):
            asyncio.get_running_loop().run_until_complete(asyncio.wait([answer], timeout=timeout))
        check_signals()
        if time.monotonic() >= end:
            break
    return answer.done()


class Service:
    """What each of the pool's workers runs."""

    def __init__(self, host: Host) -> None:
        # Until this worker is ready, the kernel goes on with the chunks by itself.
        import_module("hornbook.inference.parallel.shipping")
        Kernel(host.emit).warm_up()

    def run(self, task: bytes) -> bytes:
        function, arguments, keywords = pickle.loads(task)
        return pickle.dumps(function(*arguments, **keywords))
