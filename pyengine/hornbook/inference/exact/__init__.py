"""Exact inference on decision diagrams, a file a method. Importing this declares its predicates."""

from pathlib import Path

from ...prolog.registry import add_library_folder
from . import abduction, decisions, drawing, likeliest, probability, proofs, why  # noqa: F401
from .checking import can_be_exact
from .problog import problog_rows

add_library_folder(Path(__file__).parent / "library")

__all__ = ["can_be_exact", "problog_rows"]
