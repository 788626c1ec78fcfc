"""Importing this declares every predicate of exact inference."""

from pathlib import Path

from ...prolog.registry import add_library_folder
from . import abduction, checking, decisions, drawing, likeliest, probability, proofs, why  # noqa: F401

add_library_folder(Path(__file__).parent / "library")
