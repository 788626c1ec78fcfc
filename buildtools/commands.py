"""Running other programs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class BuildError(Exception):
    """A step failed; the message says which, and needs no traceback."""


def announce(step: str) -> None:
    print(f"{step}...", file=sys.stderr, flush=True)


def run(*command: str | Path, quiet: bool = True, **environment: str) -> None:
    """Run a command in the project's root. A quiet one shows its output only if it fails."""
    program = shutil.which(command[0])
    if program is None:
        raise BuildError(f"{command[0]} was not found. Node.js 20.19 or later must be installed.")
    result = subprocess.run(
        [program, *command[1:]],
        cwd=ROOT,
        env=os.environ | environment,
        stdout=subprocess.PIPE if quiet else None,
        stderr=subprocess.STDOUT if quiet else None,
    )
    if result.returncode != 0:
        sys.stderr.buffer.write(result.stdout or b"")
        words = " ".join(map(str, command))
        raise BuildError(f"`{words}` failed with status {result.returncode}.")
