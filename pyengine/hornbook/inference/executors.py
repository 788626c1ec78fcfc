"""The former home of `parallel.executors`."""

from .parallel.executors import ExecutorError, cluster, processes

__all__ = ["ExecutorError", "cluster", "processes"]
