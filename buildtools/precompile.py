"""Replaces the source in a zip file with bytecode. Runs in Pyodide: see precompile.js."""

import marshal
import sysconfig
from importlib.util import MAGIC_NUMBER, source_hash
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

_UNCHECKED_HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little")
_ONLY_FOR_DEVELOPERS = {".pyi", ".pxd", ".h", ".c", ".cpp", ".a"}

# Source is a third smaller than bytecode, and these are not imported on the way to an answer.
_KEPT_AS_SOURCE = (
    *("_pyrepl/", "email/", "html/", "http/", "multiprocessing/", "unittest/", "wsgiref/"),
    *("xml/", "xmlrpc/", "_pydatetime", "_pydecimal", "_pyio", "doctest", "imaplib", "mailbox"),
    *("optparse", "pdb", "pickletools", "pydoc", "smtplib", "tarfile"),
    *("numpy/f2py/", "numpy/ma/", "numpy/testing/", "chardet/"),
)


def precompile(source: str, target: str, earlier: str, folder: str, deflate: bool) -> None:
    """`folder` is sysconfig's name for where the files will be. `earlier` need not exist."""
    installed_at = sysconfig.get_path(folder).replace("//", "/")
    known = _contents(earlier) if Path(earlier).exists() else {}
    with ZipFile(target, "w") as new:
        for name, content in _contents(source).items():
            path = PurePosixPath(name)
            if path.suffix in _ONLY_FOR_DEVELOPERS or "tests" in path.parts:
                continue
            if path.suffix == ".py" and not name.startswith(_KEPT_AS_SOURCE):
                content = _bytecode(content, f"{installed_at}/{name}", known.get(name + "c", b""))
                name += "c"
            # A bare ZipInfo has a fixed date, which keeps the archive's digest stable.
            new.writestr(ZipInfo(name), content, ZIP_DEFLATED if deflate else ZIP_STORED)


def _contents(archive: str) -> dict[str, bytes]:
    with ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def _bytecode(source: bytes, path: str, earlier: bytes) -> bytes:
    header = _UNCHECKED_HEADER + source_hash(source)
    if earlier.startswith(header):
        return earlier
    return header + marshal.dumps(compile(source, path, "exec", dont_inherit=True))
