"""A file's bytes as text."""

from pathlib import Path

from .cells import HornbookError


def text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise HornbookError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise HornbookError(f"{path} is not text in UTF-8. Save it as UTF-8.") from None
