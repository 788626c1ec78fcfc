"""The former home of `parallel.shipping`."""

from .parallel.shipping import run_task

__all__ = ["run_task"]
