"""CSV and TSV files, each as one data cell."""

import re
from pathlib import PurePath

from ..cells import Cell, Notebook

SUFFIXES = (".csv", ".tsv", ".tab", ".txt")


def read(text: str, name: str) -> Notebook:
    cell = Cell(name, "data", text, predicate=identifier(PurePath(name).stem))
    return Notebook([cell], accompanies=True)


def identifier(text: str) -> str:
    """A name for a predicate that needs no quotes."""
    name = re.sub(r"\W+", "_", text.lower()).strip("_")
    return name if name[:1].isalpha() else f"data_{name}"
