"""Replaces the source in a wheel or zip file with bytecode. Runs in Pyodide: see precompile.js."""

import marshal
import sysconfig
from importlib.util import MAGIC_NUMBER
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNCHECKED_HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
_ONLY_FOR_DEVELOPERS = {".pyi", ".pxd", ".h", ".c", ".cpp", ".a"}


def precompile(source: str, target: str, is_wheel: bool) -> None:
    installed_at = sysconfig.get_path("purelib" if is_wheel else "stdlib").replace("//", "/")
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        for entry in old.infolist():
            name, path = entry.filename, PurePosixPath(entry.filename)
            if path.suffix in _ONLY_FOR_DEVELOPERS or "tests" in path.parts:
                continue
            content = old.read(entry)
            if path.suffix == ".py":
                code = compile(content, f"{installed_at}/{name}", "exec", dont_inherit=True)
                name, content = name + "c", _UNCHECKED_HEADER + marshal.dumps(code)
            # A bare ZipInfo has a fixed date, which keeps the archive's digest stable.
            new.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=9)
