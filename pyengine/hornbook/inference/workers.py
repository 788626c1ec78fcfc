"""The former home of `parallel.workers`."""

from .parallel.workers import Workers

__all__ = ["Workers"]
