"""Where chunks run. A clock decides that, and nothing else: summaries always come in order."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from time import monotonic
from typing import Generic, Protocol, TypeVar

from ...prolog.watchdog import Interruption
from ...terms.errors import PrologError
from ...terms.unify import mark, undo
from .workers import Workers

_TASK_SECONDS = 0.15
_POLL_SECONDS = 0.1
_MOST_TASKS_PER_WORKER = 8
# A task that is this late is taken for lost, as when a cluster has no worker left.
_PATIENCE_SECONDS, _PATIENCE_FACTOR = 30.0, 20


class _Counted(Protocol):
    @property
    def count(self) -> int:
        """Its samples, to which its time is in proportion."""


P = TypeVar("P", bound=_Counted)  # a chunk
R = TypeVar("R")  # its summary


@dataclass
class _Task(Generic[P, R]):
    chunks: list[P]
    future: Future[list[R]]
    sent: bool = True


class Scheduler(ABC, Generic[P, R]):
    """For any kind of chunk that gives the same summary wherever it runs."""

    def __init__(self, workers: Workers) -> None:
        self.workers = workers
        self.executor = workers.executor
        self.workers_used = 1
        self._seconds = 0.0  # spent here, on so many samples
        self._samples = 0

    @abstractmethod
    def blank(self) -> R:
        """A summary of nothing."""

    @abstractmethod
    def run(self, chunk: P, summary: R) -> Iterator[None]:
        """Fill a blank summary here, pausing now and then."""

    @abstractmethod
    def packed(self, chunks: list[P]) -> tuple[Callable[[bytes, bytes], list[R]], bytes, bytes]:
        """What a worker is to call: a function, what all tasks share, and these chunks."""

    def in_order(
        self, chunk: Callable[[int], P], indexes: range, to_follow: int = 0
    ) -> Generator[tuple[R, bool], None, None]:
        """Each chunk's summary so far, and whether it is complete. The chunks that are `to_follow`
        in later calls help to pay for the workers."""

        def next_chunks() -> list[P]:
            share = -(-(end - index) // (2 * self.workers.count))
            size = min(int(_TASK_SECONDS / max(each, 1e-6)) + 1, share)
            return [chunk(index + i) for i in range(size)]

        if expect := getattr(self.executor, "expect", None):
            expect()
        index, end = indexes.start, indexes.stop
        count, horizon = chunk(index).count, end + to_follow
        tasks: deque[_Task[P, R]] = deque()
        try:
            while index < end or tasks:
                each = count * self._seconds / self._samples if self._samples else 0.0
                while (
                    index < end
                    and sum(task.sent for task in tasks) < 2 * self.workers.count
                    and self._should_send(each * (horizon - index), end - index, bool(tasks))
                ):
                    if task := self._send(next_chunks()):
                        tasks.append(task)
                        index += len(task.chunks)
                if not tasks:
                    yield from self._run_here(chunk(index))
                    index += 1
                elif index < end and self._should_run_ahead(tasks):
                    tasks.append((yield from self._run_ahead(next_chunks())))
                    index += len(tasks[-1].chunks)
                else:
                    yield from self._collect(tasks[0], each)
                    tasks.popleft()
        finally:
            for task in tasks:
                task.future.cancel()

    def _should_send(self, seconds_left: float, chunks_left: int, under_way: bool) -> bool:
        if self.executor is None or not self._samples:
            return False
        if under_way:
            return True
        if seconds_left < self.workers.worthwhile_seconds or chunks_left < 2:
            return False
        if not getattr(self.executor, "ready", True):
            self.executor.start()  # type: ignore[attr-defined]
        return bool(getattr(self.executor, "ready", True))

    def _should_run_ahead(self, tasks: deque[_Task[P, R]]) -> bool:
        return (
            getattr(self.executor, "counts_sender", False)
            and len(tasks) < _MOST_TASKS_PER_WORKER * self.workers.count
            and not tasks[0].future.done()
        )

    def _run_ahead(self, chunks: list[P]) -> Generator[tuple[R, bool], None, _Task[P, R]]:
        """Run chunks here before their turn, keeping their summaries or their error until then."""
        future: Future[list[R]] = Future()
        summaries, start = [], mark()
        try:
            for chunk in chunks:
                for summary, complete in self._run_here(chunk):
                    if complete:
                        summaries.append(summary)
                yield self.blank(), False
            future.set_result(summaries)
        except Interruption:
            raise
        except PrologError as error:
            undo(start)
            future.set_exception(error)
        return _Task(chunks, future, sent=False)

    def _send(self, chunks: list[P]) -> _Task[P, R] | None:
        assert self.executor is not None
        function, shared, own = self.packed(chunks)
        try:
            future = self.executor.submit(function, shared, own)
        except (RuntimeError, OSError):  # the pool has broken, or was shut down
            self.executor = None
            return None
        return _Task(chunks, future)

    def _collect(self, task: _Task[P, R], seconds_each: float) -> Iterator[tuple[R, bool]]:
        patience = _PATIENCE_SECONDS + _PATIENCE_FACTOR * seconds_each * len(task.chunks)
        deadline = monotonic() + patience
        summaries = None
        while summaries is None and (self.executor is not None or task.future.done()):
            try:
                summaries = task.future.result(timeout=_POLL_SECONDS)
            except Exception as error:
                # Whatever went wrong there, running it here gives the answer or the right error.
                if not isinstance(error, TimeoutError) or monotonic() > deadline:
                    self.executor = None
                    break
                yield self.blank(), False
        if summaries is None:
            task.future.cancel()
            for chunk in task.chunks:
                yield from self._run_here(chunk)
        else:
            self.workers_used = self.workers.count
            for summary in summaries:
                yield summary, True

    def _run_here(self, chunk: P) -> Iterator[tuple[R, bool]]:
        start, summary = monotonic(), self.blank()
        for _ in self.run(chunk, summary):
            yield summary, False
        self._seconds += monotonic() - start
        self._samples += chunk.count
        yield summary, True
