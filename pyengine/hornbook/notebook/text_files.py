"""A file's bytes as text."""

import io
from pathlib import Path

from .cells import HornbookError

# What spreadsheets and editors write. Given more to choose from, a short file is often misjudged.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def text_of(path: Path) -> str:
    import chardet  # the page reads files itself, and so starts without this

    try:
        raw = path.read_bytes()
        found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=_ENCODINGS)
        if found["encoding"] is not None:
            return io.TextIOWrapper(io.BytesIO(raw), found["encoding"]).read()
    except OSError as error:
        raise HornbookError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        pass
    raise HornbookError(
        f"{path} is not text in UTF-8, UTF-16 or Windows-1252. "
        "Save it as UTF-8, and a spreadsheet as CSV."
    )
