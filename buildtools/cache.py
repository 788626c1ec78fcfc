"""Results of build steps, kept under the digest of their inputs.

A result never changes once it is there, so builds and servers can run side by side.
"""

import hashlib
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from buildtools.commands import ROOT

CACHE = ROOT / ".cache"
_GENERATED = {"__pycache__", "node_modules"}
_KEEP_NEWEST = 3
_KEEP_SECONDS = 600
_LOCK_SECONDS = 1800


def files_under(path: Path) -> list[Path]:
    """A folder's files in a fixed order, less generated ones; or just the file."""
    paths = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [f for f in paths if f.is_file() and not _GENERATED & set(f.relative_to(path).parts)]


def digest(*inputs: str | Path) -> str:
    """A short name for some strings, and the contents of some files and folders."""
    total = hashlib.sha256()
    for item in inputs:
        if isinstance(item, str):
            total.update(item.encode() + b"\0")
            continue
        for file in files_under(item):
            total.update(file.relative_to(item.parent).as_posix().encode() + b"\0")
            total.update(hashlib.sha256(file.read_bytes()).digest())
    return total.hexdigest()[:16]


@contextmanager
def lock(name: str) -> Iterator[None]:
    """Exclude other builds. SQLite's is the standard library's one portable file lock."""
    (CACHE / "locks").mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(CACHE / "locks" / name, timeout=_LOCK_SECONDS)) as database:
        database.execute("begin exclusive")
        yield


def cached(step: str, key: str, make: Callable[[Path], None]) -> Path:
    """The folder that `make` filled for this key, calling it only if there is none yet."""
    result = CACHE / step / key
    if not result.exists():
        with lock(step):
            if not result.exists():
                _prune(result.parent)
                draft = result.with_name("draft")
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir(parents=True)
                make(draft)
                draft.rename(result)
    result.touch()
    return result


def _prune(folder: Path) -> None:
    newest_first = sorted(folder.glob("*"), key=lambda entry: -entry.stat().st_mtime)
    for entry in newest_first[_KEEP_NEWEST:]:
        if entry.stat().st_mtime < time.time() - _KEEP_SECONDS:
            shutil.rmtree(entry)
