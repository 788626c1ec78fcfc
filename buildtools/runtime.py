"""Gathers what the browser's Python needs: Pyodide, its packages and the engine, precompiled."""

import gzip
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
_STANDARD_LIBRARY = "python_stdlib.pack"

# pandas reads time zones from this package, which the distribution's lock file does not say.
_MISSING_DEPENDENCIES = {"pandas": ["tzdata"]}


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
    standard_library = libraries / _STANDARD_LIBRARY
    [numpy], wheels = libraries.glob("numpy-*"), sorted(libraries.glob("*.whl"))
    engine = _engine(libraries / "python_stdlib.zip")
    ours = dict(map(_lock_entry, [numpy, engine, *wheels]))
    lock["packages"] |= ours
    for name, needed in _MISSING_DEPENDENCIES.items():
        lock["packages"][name]["depends"] += needed
    vendored = vendor.download(packages, lock["packages"], distribution, have=ours)

    interpreter = [_PYODIDE / f"pyodide.{ending}" for ending in ("mjs", "asm.mjs", "asm.wasm")]
    startup = [*interpreter, standard_library, _lock_file(lock), numpy, engine]
    return Runtime(distribution, startup, wheels, vendored)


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
        [numpy], original = folder.glob("numpy-*"), _PYODIDE / "python_stdlib.zip"
        jobs = [{"source": wheel, "target": wheel} for wheel in folder.iterdir() if wheel != numpy]
        jobs.append({"source": numpy, "target": numpy.with_suffix(".pack")})
        jobs.append({"source": original, "target": folder / _STANDARD_LIBRARY})
        _precompile(original, jobs)
        numpy.unlink()
        quick_to_start = gzip.decompress((folder / _STANDARD_LIBRARY).read_bytes())
        (folder / original.name).write_bytes(quick_to_start)

    return cached("libraries", digest(_HERE / "wheels.txt", *_PRECOMPILER), make)


def _engine(standard_library: Path) -> Path:
    """The engine and the worker's own Python. Only the files that changed are compiled again."""
    version = tools.project()["project"]["version"]
    name = f"hornbook-{version}-py3.pack"
    metadata = f"Metadata-Version: 2.1\nName: hornbook\nVersion: {version}\n"
    roots = (ROOT / "pyengine", _WORKER_PYTHON)
    step = f"engine-{digest(*_PRECOMPILER)}"

    def make(folder: Path) -> None:
        announce("Building the engine")
        job = {"source": folder / "source.zip", "target": folder / name}
        with zipfile.ZipFile(job["source"], "w") as archive:
            archive.writestr(f"hornbook-{version}.dist-info/METADATA", metadata)
            for root in roots:
                for file in files_under(root):
                    archive.write(file, file.relative_to(root))
        if earlier := list(folder.parent.glob(f"*/{name}")):
            job["earlier"] = max(earlier, key=lambda pack: pack.stat().st_mtime)
        _precompile(standard_library, [job])
        job["source"].unlink()

    return cached(step, digest(version, *roots), make) / name


def _precompile(standard_library: Path, jobs: list[dict[str, Path]]) -> None:
    run("node", _HERE / "precompile.js", standard_library, json.dumps(jobs, default=str))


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
