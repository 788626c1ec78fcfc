"""Exact inference on decision diagrams, a file a method. Importing `predicates` declares them."""

from .checking import can_be_exact
from .problog import problog_rows

__all__ = ["can_be_exact", "problog_rows"]
