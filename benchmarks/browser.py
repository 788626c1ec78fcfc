"""Runs Python, kernel requests and other Prologs in headless Chromium, for the benchmarks.

The worker is the product's own, with the engine as it stands in this checkout. As a command,
`python3 benchmarks/browser.py SCRIPT [ARGUMENT...]` runs a Python script in that worker.
"""

import json
import subprocess
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from buildtools import runtime, site, tools
from buildtools.server import SiteServer

HARNESS = Path(__file__).resolve().parent / "harness"


class BrowserError(Exception):
    """The code raised an error, killed its interpreter or ran out of time. The next call works."""


@dataclass(frozen=True)
class PeerResult:
    success: bool
    seconds: float
    """The goal's own time, without start-up or loading."""
    output: str


class Browser:
    """One Chromium, to be used in a `with` block. `workers` limits the kernel's pool."""

    def __init__(self, workers: int = 1) -> None:
        self._workers = workers
        self._server = SiteServer(site.build(runtime.build(), HARNESS))
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        self._driver = subprocess.Popen(
            ["node", HARNESS / "driver.js", self._server.url],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._driver.communicate()
        self._server.shutdown()
        self._server.server_close()

    def python(
        self,
        source: str,
        *,
        files: Mapping[str, str] | None = None,
        seconds: float = 120,
        **variables: object,
    ) -> Any:
        """Run source and return its last expression, through JSON. Its names last between calls.

        `files` (path to text) are written first, in a folder that is on the import path.
        """
        return self._ask(
            "python", source=source, files=files or {}, variables=variables, seconds=seconds
        )

    def request(self, request: Mapping[str, object], seconds: float = 120) -> list[dict[str, Any]]:
        """Send a request of web/kernel/protocol.js and return its events; Stop when time is up."""
        return list(self._ask("request", request=request, seconds=seconds, workers=self._workers))

    def query(
        self, program: str, goal: str, seed: int = 1, seconds: float = 120
    ) -> list[dict[str, Any]]:
        """The events of a notebook with one program and one query. The last has `seconds`."""
        cells = [
            {"name": "p1", "kind": "program", "text": program},
            {"name": "q1", "kind": "query", "text": goal},
        ]
        return self.request({"type": "run", "cells": cells, "cell": "q1", "seed": seed}, seconds)

    def swipl(
        self,
        program: str,
        goal: str,
        *,
        folders: Mapping[str, Path] | None = None,
        seconds: float = 120,
    ) -> PeerResult:
        """Run a goal once on swipl-wasm: a new one with this program, or the last one if it is "".

        `folders` maps a path there to a folder here, whose .pl files are copied.
        """
        files = {
            f"{target}/{file.relative_to(folder).as_posix()}": file.read_text(errors="replace")
            for target, folder in (folders or {}).items()
            for file in folder.rglob("*.pl")
        }
        return self._peer("swipl", program, goal, seconds, files)

    def tau(self, program: str, goal: str, *, seconds: float = 120) -> PeerResult:
        """Run a goal once on Tau Prolog, with this program."""
        return self._peer("tau", program, goal, seconds, {})

    def _peer(
        self, peer: str, program: str, goal: str, seconds: float, files: dict[str, str]
    ) -> PeerResult:
        tools.install_npm_packages(HARNESS)
        fields = {"program": program, "goal": goal, "files": files, "fresh": bool(program)}
        return PeerResult(**self._ask("peer", peer=peer, seconds=seconds, **fields))

    def _ask(self, command: str, **fields: object) -> Any:
        assert self._driver.stdin and self._driver.stdout
        print(json.dumps({"command": command, **fields}), file=self._driver.stdin, flush=True)
        for line in self._driver.stdout:
            reply = json.loads(line)
            if "print" in reply:
                print(reply["print"], end="", flush=True)
            elif "error" in reply:
                raise BrowserError(reply["error"])
            else:
                return reply["value"]
        raise BrowserError("Chromium's driver has ended.")


def main(arguments: list[str]) -> None:
    if not arguments:
        sys.exit(__doc__)
    source = sys.stdin.read() if arguments[0] == "-" else Path(arguments[0]).read_text("utf-8")
    with Browser() as browser:
        try:
            browser.python("import sys; sys.argv = argv", argv=arguments)
            value = browser.python(source, seconds=600)
        except BrowserError as error:
            sys.exit(str(error))
    if value is not None:
        print(value)


if __name__ == "__main__":
    main(sys.argv[1:])
