"""Installs the project's tools: Python's into .venv, and npm's into node_modules."""

import os
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from buildtools.cache import digest, lock
from buildtools.commands import ROOT, announce, run

VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = (str(PYTHON), "-m", "pip", "--disable-pip-version-check")


def install_for_building() -> None:
    with lock("tools"):
        if not PYTHON.exists():
            announce("Making a virtual environment in .venv")
            run(sys.executable, "-m", "venv", VENV)
    install_npm_packages(ROOT)


def install_for_testing() -> None:
    def install() -> None:
        announce("Installing the engine and its test tools into .venv")
        run(*PIP, "install", "--no-compile", "--editable", ".[dev]")

    install_for_building()
    _once(VENV / "testing.stamp", digest(ROOT / "pyproject.toml", str(PYTHON)), install)


def install_npm_packages(folder: Path) -> None:
    def install() -> None:
        announce("Installing npm packages")
        run("npm", "install", "--no-save", "--no-audit", "--no-fund", "--prefix", folder)

    _once(folder / "node_modules/.build.stamp", digest(folder / "package-lock.json"), install)


def project() -> dict[str, Any]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def _once(stamp: Path, key: str, install: Callable[[], None]) -> None:
    with lock("tools"):
        if not stamp.exists() or stamp.read_text() != key:
            install()
            stamp.write_text(key)
