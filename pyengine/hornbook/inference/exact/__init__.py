"""Exact inference on decision diagrams and tables, a file a method.

Importing this declares `prob`'s builtins. The other methods load on first use, by `library/`.
"""

from . import probability  # noqa: F401
from .checking import can_be_exact
from .problog import problog_rows

__all__ = ["can_be_exact", "problog_rows"]
