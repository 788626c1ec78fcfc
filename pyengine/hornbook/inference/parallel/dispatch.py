"""Running the chunks of a question, here or on workers that are sent the program."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ..estimates.summaries import Summary
from .chunks import Chunk, run_chunk
from .scheduling import Scheduler
from .workers import Workers

if TYPE_CHECKING:
    from ..machine import InferenceMachine


class Dispatcher(Scheduler[Chunk, Summary]):
    def __init__(self, machine: InferenceMachine, workers: Workers) -> None:
        super().__init__(workers)
        self.machine = machine
        self._program: bytes | None = None

    def summaries(self, first: Chunk, total: int) -> Generator[tuple[Summary, bool], None, None]:
        """Take `total` samples in chunks like the first, with consecutive indexes."""

        def chunk(index: int) -> Chunk:
            left = total - (index - first.index) * first.count
            return replace(first, index=index, count=min(first.count, left))

        return self.in_order(chunk, range(first.index, first.index - (-total // first.count)))

    def blank(self) -> Summary:
        return Summary()

    def run(self, chunk: Chunk, summary: Summary) -> Iterator[None]:
        return run_chunk(self.machine, chunk, summary)

    def packed(
        self, chunks: list[Chunk]
    ) -> tuple[Callable[[bytes, bytes], list[Summary]], bytes, bytes]:
        from . import shipping

        if self._program is None:
            self._program = shipping.pack_program(self.machine)
        return shipping.run_task, self._program, shipping.pack(chunks)
