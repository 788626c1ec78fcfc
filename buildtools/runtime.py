"""Gathers what the browser's Python needs: Pyodide, its packages and the engine, precompiled."""

import hashlib
import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from buildtools import tools, vendor
from buildtools.cache import cached, digest, files_under
from buildtools.commands import ROOT, announce, run

_HERE = Path(__file__).parent
_PYODIDE = ROOT / "node_modules/pyodide"
_PRECOMPILER = (_HERE / "precompile.js", _HERE / "precompile.py", _PYODIDE / "package.json")
_WORKER_PYTHON = ROOT / "web/kernel/python"


@dataclass(frozen=True)
class Runtime:
    distribution: str
    """Where the page finds the packages that the site does not hold."""
    startup: list[Path]
    offline: list[Path]
    """Not needed to start, but stored for offline use."""
    vendored: list[Path]


def build(packages: Sequence[str] = (), distribution: str | None = None) -> Runtime:
    """The runtime, with these packages of the distribution vendored."""
    tools.install_for_building()
    lock = json.loads((_PYODIDE / "pyodide-lock.json").read_bytes())
    version = json.loads((_PYODIDE / "package.json").read_bytes())["version"]
    distribution = distribution or f"https://cdn.jsdelivr.net/pyodide/v{version}/full"
    distribution = distribution.rstrip("/") + "/"

    libraries = _libraries(lock["info"])
    standard_library = libraries / "python_stdlib.zip"
    [numpy], [micropip] = libraries.glob("numpy-*"), libraries.glob("micropip-*")
    engine = _engine(standard_library)
    ours = dict(map(_lock_entry, [numpy, micropip, engine]))
    lock["packages"] |= ours
    vendored = vendor.download(packages, lock["packages"], distribution, have=ours)

    interpreter = [_PYODIDE / f"pyodide.{ending}" for ending in ("mjs", "asm.mjs", "asm.wasm")]
    startup = [*interpreter, standard_library, _lock_file(lock), numpy, engine]
    return Runtime(distribution, startup, [micropip], vendored)


def _libraries(platform: dict[str, str]) -> Path:
    """The standard library and the wheels of wheels.txt, precompiled."""

    def make(folder: Path) -> None:
        announce("Downloading and precompiling the browser's Python libraries")
        run(
            *tools.PIP,
            *("download", "--no-deps", "--only-binary", ":all:", "--dest", folder),
            *("--platform", f"pyemscripten_{platform['abi_version']}_{platform['arch']}"),
            *("--python-version", platform["python"], "--requirement", _HERE / "wheels.txt"),
        )
        original = _PYODIDE / "python_stdlib.zip"
        (folder / original.name).write_bytes(original.read_bytes())
        _precompile(folder, original)

    return cached("libraries", digest(_HERE / "wheels.txt", *_PRECOMPILER), make)


def _engine(standard_library: Path) -> Path:
    """The project's wheel with the worker's own Python added, precompiled."""

    def make(folder: Path) -> None:
        announce("Building the engine")
        run(tools.PYTHON, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder)
        with zipfile.ZipFile(next(folder.iterdir()), "a") as wheel:
            for file in files_under(_WORKER_PYTHON):
                wheel.write(file, file.relative_to(_WORKER_PYTHON))
        _precompile(folder, standard_library)

    key = digest(ROOT / "pyengine", ROOT / "pyproject.toml", _WORKER_PYTHON, *_PRECOMPILER)
    return next(cached("engine", key, make).iterdir())


def _precompile(folder: Path, standard_library: Path) -> None:
    run("node", _HERE / "precompile.js", standard_library, *sorted(folder.iterdir()))


def _lock_entry(wheel: Path) -> tuple[str, vendor.Entry]:
    name, version = wheel.name.split("-")[:2]
    return name, {
        "name": name,
        "version": version,
        "file_name": wheel.name,
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "imports": [name],
        "depends": [],
        "install_dir": "site",
        "package_type": "package",
    }


def _lock_file(lock: object) -> Path:
    name, text = "pyodide-lock.json", json.dumps(lock, separators=(",", ":"))

    def make(folder: Path) -> None:
        (folder / name).write_text(text)

    return cached("lock", digest(text), make) / name
