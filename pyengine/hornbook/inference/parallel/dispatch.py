"""Where chunks run. A clock decides that, and nothing else: summaries always come in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ...prolog.watchdog import Interruption
from ...terms.errors import PrologError
from ...terms.unify import mark, undo
from ..estimates.summaries import Summary
from .chunks import Chunk, run_chunk
from .workers import Workers

if TYPE_CHECKING:
    from ..machine import InferenceMachine

# A chunk's summary so far, and whether it is complete.
Update: TypeAlias = tuple[Summary, bool]

_TASK_SECONDS = 0.15
_POLL_SECONDS = 0.1
_MOST_TASKS_PER_WORKER = 8
# A task that is this late is taken for lost, as when a cluster has no worker left.
_PATIENCE_SECONDS, _PATIENCE_FACTOR = 30.0, 20


class _Task(NamedTuple):
    chunks: list[Chunk]
    future: Future[list[Summary]]
    sent: bool = True


class Dispatcher:
    def __init__(self, machine: InferenceMachine, workers: Workers) -> None:
        self.machine = machine
        self.workers = workers
        self.executor = workers.executor
        self.workers_used = 1
        self._seconds = 0.0  # spent here, on so many samples
        self._samples = 0
        self._program: bytes | None = None

    def summaries(self, first: Chunk, total: int) -> Generator[Update, None, None]:
        """Take `total` samples in chunks like the first, with consecutive indexes."""

        def chunk(index: int) -> Chunk:
            left = total - (index - first.index) * first.count
            return replace(first, index=index, count=min(first.count, left))

        def next_chunks() -> list[Chunk]:
            share = -(-(end - index) // (2 * self.workers.count))
            size = min(int(_TASK_SECONDS / max(each, 1e-6)) + 1, share)
            return [chunk(index + i) for i in range(size)]

        index, end = first.index, first.index - (-total // first.count)
        tasks: deque[_Task] = deque()
        try:
            while index < end or tasks:
                each = first.count * self._seconds / self._samples if self._samples else 0.0
                while (
                    index < end
                    and sum(task.sent for task in tasks) < 2 * self.workers.count
                    and self._should_send(each * (end - index), end - index, bool(tasks))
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

    def _should_run_ahead(self, tasks: deque[_Task]) -> bool:
        return (
            getattr(self.executor, "counts_sender", False)
            and len(tasks) < _MOST_TASKS_PER_WORKER * self.workers.count
            and not tasks[0].future.done()
        )

    def _run_ahead(self, chunks: list[Chunk]) -> Generator[Update, None, _Task]:
        """Run chunks here before their turn, keeping their summaries or their error until then."""
        future: Future[list[Summary]] = Future()
        summaries, start = [], mark()
        try:
            for chunk in chunks:
                for summary, complete in self._run_here(chunk):
                    if complete:
                        summaries.append(summary)
                yield Summary(), False
            future.set_result(summaries)
        except Interruption:
            raise
        except PrologError as error:
            undo(start)
            future.set_exception(error)
        return _Task(chunks, future, sent=False)

    def _send(self, chunks: list[Chunk]) -> _Task | None:
        from . import shipping

        assert self.executor is not None
        if self._program is None:
            self._program = shipping.pack_program(self.machine)
        try:
            future = self.executor.submit(shipping.run_task, self._program, shipping.pack(chunks))
        except (RuntimeError, OSError):  # the pool has broken, or was shut down
            self.executor = None
            return None
        return _Task(chunks, future)

    def _collect(self, task: _Task, seconds_each: float) -> Iterator[Update]:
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
                yield Summary(), False
        if summaries is None:
            task.future.cancel()
            for chunk in task.chunks:
                yield from self._run_here(chunk)
        else:
            self.workers_used = self.workers.count
            for summary in summaries:
                yield summary, True

    def _run_here(self, chunk: Chunk) -> Iterator[Update]:
        start, summary = monotonic(), Summary()
        for _ in run_chunk(self.machine, chunk, summary):
            yield summary, False
        self._seconds += monotonic() - start
        self._samples += chunk.count
        yield summary, True
