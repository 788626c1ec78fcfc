"""The linters and the tests."""

import os
import shutil

from buildtools import tools
from buildtools.commands import ROOT, announce, run

_PLAYWRIGHT = ("node", str(ROOT / "node_modules/@playwright/test/cli.js"))


def lint() -> None:
    tools.install_for_testing()
    for tool in (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]):
        run(tools.PYTHON, "-m", *tool, quiet=False)
    for script in ("lint", "typecheck"):
        run("npm", "run", script, quiet=False)


def test() -> None:
    tools.install_for_testing()
    run(tools.PYTHON, "-m", "pytest", "--quiet", "--numprocesses", "auto", quiet=False)
    run("npm", "test", quiet=False)
    install_chromium_if_missing()
    run(*_PLAYWRIGHT, "test", "--workers", "2", quiet=False, PYTHON=str(tools.PYTHON))


def install_chromium_if_missing() -> None:
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    if not (os.getenv("CHROMIUM") or any(map(shutil.which, names))):
        announce("No Chromium is on PATH or in $CHROMIUM. Installing Playwright's")
        run(*_PLAYWRIGHT, "install", "chromium")
