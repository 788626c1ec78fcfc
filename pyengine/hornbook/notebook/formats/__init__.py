"""Files as cells. A format is one module here, with `SUFFIXES` and `read(text, name)`."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from ...terms.place import Place
from ..cells import HornbookError, Notebook
from ..discovery import modules_in


@cache
def readers() -> dict[str, Callable[[str, str], Notebook]]:
    return {suffix: each.read for each in modules_in(__name__) for suffix in each.SUFFIXES}


def read_file(path: Path) -> Notebook:
    """The cells of a file, whose kind goes by its extension. An unknown kind is a program."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise HornbookError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        place = Place(str(path), error.object.count(b"\n", 0, error.start) + 1, 1)
        raise HornbookError("This is not UTF-8 text. Save the file as UTF-8.", place) from None
    return readers().get(path.suffix.lower(), readers()[".pl"])(text, str(path))
