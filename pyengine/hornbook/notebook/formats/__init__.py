"""Files as cells. A format is one module here, with `SUFFIXES` and `read(text, name)`."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from ..cells import Notebook
from ..discovery import modules_in
from ..text_files import text_of


@cache
def readers() -> dict[str, Callable[[str, str], Notebook]]:
    return {suffix: each.read for each in modules_in(__name__) for suffix in each.SUFFIXES}


def read_file(path: Path) -> Notebook:
    """The cells of a file, whose kind goes by its extension. An unknown kind is a program."""
    return readers().get(path.suffix.lower(), readers()[".pl"])(text_of(path), str(path))
