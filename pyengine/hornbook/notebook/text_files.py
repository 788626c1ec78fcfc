"""A file's bytes as text."""

import io
from pathlib import Path

from .cells import HornbookError

# What spreadsheets and editors write.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"),
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "shift_jis", "gb18030", "euc-kr"),
)
_ODDS = {"Windows-1252": 2}  # at even odds, a column of pounds or degrees is taken for Polish


def text_of(path: Path) -> str:
    import chardet  # the page reads files itself, and so starts without this

    try:
        raw = path.read_bytes()
        guesses = chardet.detect_all(
            raw, ignore_threshold=True, max_bytes=len(raw) + 1, include_encodings=_ENCODINGS
        )
        found = max(guesses, key=lambda g: g["confidence"] * _ODDS.get(g["encoding"] or "", 1))
        if found["encoding"] is not None:
            return io.TextIOWrapper(io.BytesIO(raw), found["encoding"]).read()
    except OSError as error:
        raise HornbookError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        pass
    raise HornbookError(
        f"{path} is not text in Unicode or a Windows code page. "
        "Save it as UTF-8, and a spreadsheet as CSV."
    )
