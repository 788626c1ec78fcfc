"""Runs in the browser's worker: executes the harness's scripts."""

import ast
import io
import json
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from hornbook_web.host import Host


class Service:
    def __init__(self, host: Host) -> None:
        self._output = _Output(host)
        self._names: dict[str, Any] = {"__name__": "__main__"}

    def run(self, message: str) -> str:
        script = json.loads(message)
        for name, text in script["files"].items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        sys.path_importer_cache.clear()
        self._names.update(script["variables"])
        try:
            with redirect_stdout(self._output), redirect_stderr(self._output):
                return json.dumps({"value": self._evaluate(script["source"])}, default=_plain)
        except SystemExit as stop:
            return json.dumps({"error": str(stop)} if stop.code else {"value": None})
        except BaseException:
            return json.dumps({"error": traceback.format_exc(limit=-20)})

    def _evaluate(self, source: str) -> object:
        module = ast.parse(source, "<script>")
        last = module.body[-1] if module.body else None
        if isinstance(last, ast.Expr):
            module.body.pop()
        exec(compile(module, "<script>", "exec"), self._names)
        if isinstance(last, ast.Expr):
            return eval(compile(ast.Expression(last.value), "<script>", "eval"), self._names)
        return None


class _Output(io.StringIO):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host

    def write(self, text: str) -> int:
        self._host.emit(text)
        return len(text)


def _plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)
