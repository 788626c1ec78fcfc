"""Pools of workers for native Python: processes on this machine, or a Dask cluster."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Executor

_CONNECT_SECONDS = 10


class ExecutorError(Exception):
    """The workers cannot be had. The message says why."""


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the process that asked
    import_module(".shipping", __package__)


@contextmanager
def processes(count: int) -> Iterator[tuple[Executor, int]]:
    """An executor of so many processes, and that number. They start at once."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    others = set(multiprocessing.active_children())
    executor = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _prepare_worker)
    try:
        for _ in range(count):  # a pool starts a process for each task that finds none idle
            executor.submit(int)
        yield executor, count
    finally:
        # After Stop, a worker may be deep in a chunk that nobody wants.
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        executor.shutdown(cancel_futures=True)


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor on the Dask scheduler at this address, and its number of workers."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise ExecutorError("A cluster needs Dask: pip install 'hornbook[dask]'.") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ExecutorError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        count = len(client.nthreads())
        if not count:
            raise ExecutorError(f"The Dask scheduler at {address} has no workers.")
        yield client.get_executor(pure=False), count
