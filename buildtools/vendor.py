"""Downloads packages of Pyodide's distribution, for a site that is to hold them itself."""

import hashlib
import urllib.request
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from buildtools.cache import cached
from buildtools.commands import BuildError, announce

_DOWNLOAD_SECONDS = 60

Entry = dict[str, Any]
"""A package's entry in Pyodide's lock file."""


def download(
    names: Sequence[str], packages: dict[str, Entry], distribution: str, have: Collection[str]
) -> list[Path]:
    """The files of these packages and of all that they need, less those that we have."""
    wanted = _with_dependencies(names, packages)
    return [_download(entry, distribution) for name, entry in wanted.items() if name not in have]


def _with_dependencies(names: Sequence[str], packages: dict[str, Entry]) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop().lower().replace("_", "-").replace(".", "-")
        if name not in packages:
            raise BuildError(f"Pyodide's distribution has no package named {name}.")
        if name not in found:
            found[name] = packages[name]
            waiting += packages[name]["depends"]
    return found


def _download(package: Entry, distribution: str) -> Path:
    name: str = package["file_name"]

    def make(folder: Path) -> None:
        announce(f"Downloading {name}")
        try:
            with urllib.request.urlopen(distribution + name, timeout=_DOWNLOAD_SECONDS) as response:
                content = response.read()
        except (OSError, ValueError) as error:
            raise BuildError(f"{distribution}{name} could not be downloaded: {error}") from error
        if hashlib.sha256(content).hexdigest() != package["sha256"]:
            raise BuildError(f"{name} does not match the checksum in Pyodide's lock file.")
        (folder / name).write_bytes(content)

    return cached(f"vendor-{package['name']}", package["sha256"][:16], make) / name
