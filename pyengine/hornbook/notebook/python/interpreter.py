"""Running Python cells in one namespace."""

import ast
import inspect
import io
import linecache
import random
import re
import traceback
import warnings
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from ...terms.place import Place
from ..cells import Cell
from ..display.stream import Display, Item, place_data
from .chart import Chart
from .show import estimates_in, item_for, open_figures
from .values import Compound

_CELL_FILE = re.compile(r"<cell (.*)>")


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, interpreter: "Interpreter", name: str) -> None:
        self._interpreter = interpreter
        self._name = name

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._interpreter.display.write(text, self._name)
        return len(text)


class Interpreter:
    display: Display

    def __init__(self, **names: Any) -> None:
        provided = {"Chart": Chart, "Compound": Compound, "show": self.show}
        self.namespace: dict[str, Any] = {"__name__": "__main__", **provided, **names}
        self._seeded: dict[str, int] = {}

    def show(self, *values: Any) -> None:
        """Show values as a cell shows its last one."""
        for value in values:
            for item in (item_for(value), *estimates_in(value)):
                self.display.relay(item)

    def run(self, cell: Cell, display: Display, seed: int | None) -> bool:
        """Run a cell and show its last value. Returns False if it raised."""
        self.display = display
        with (
            redirect_stdout(_Stream(self, "output")),
            redirect_stderr(_Stream(self, "error")),
        ):
            try:
                self._seed(cell.text, seed)
                value = self._execute(cell)
                if value is not None and not cell.text.rstrip().endswith(";"):
                    self.show(value)
                for figure in open_figures():
                    display.show(figure)
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                display.show(traceback_item(error))
                return False
        return True

    def _seed(self, source: str, seed: int | None) -> None:
        """Seed the global generators once, so that a cell's own seeding lasts into later cells."""
        if seed is None:
            return
        if self._seeded.get("random") != seed:
            self._seeded["random"] = seed
            random.seed(seed)
        if "numpy" in source and self._seeded.get("numpy") != seed:
            import numpy

            self._seeded["numpy"] = seed
            numpy.random.seed(seed % 2**32)

    def _execute(self, cell: Cell) -> Any:
        file = f"<cell {cell.name}>"
        linecache.cache[file] = (len(cell.text), None, cell.text.splitlines(keepends=True), file)
        # Figures are collected after the cell, so pyplot.show() has nothing to complain of.
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
        module = ast.parse(cell.text, file)
        last = module.body[-1] if module.body else None
        if not isinstance(last, ast.Expr):
            return self._evaluate(module, file, "exec")
        module.body.pop()
        self._evaluate(module, file, "exec")
        return self._evaluate(ast.Expression(last.value), file, "eval")

    def _evaluate(self, tree: ast.Module | ast.Expression, file: str, mode: str) -> Any:
        code = compile(tree, file, mode, flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        value = eval(code, self.namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio

            return asyncio.run(value)
        return value


def place_of(error: BaseException) -> Place | None:
    """The innermost line of a cell that an exception passed through."""
    lines = [(frame.f_code.co_filename, n) for frame, n in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        lines.append((error.filename or "", error.lineno or 1))
    for file, line in reversed(lines):
        if cell := _CELL_FILE.fullmatch(file):
            return Place(cell[1], line, 1)
    return None


def traceback_item(error: BaseException) -> Item:
    place = place_of(error)
    if diagnostic := getattr(error, "diagnostic", None):
        # A fault in Prolog or in the data, which Python's frames would only obscure.
        return {
            "type": "diagnostic",
            "severity": "error",
            "message": diagnostic.message,
            "place": place_data(diagnostic.place or place),
        }
    report = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = report
    while link:
        link.stack[:] = [frame for frame in link.stack if _CELL_FILE.fullmatch(frame.filename)]
        link = link.__cause__ or link.__context__
    return {
        "type": "traceback",
        "message": f"{type(error).__name__}: {getattr(error, 'msg', error)}",
        "text": "".join(report.format()),
        "place": place_data(place),
    }
