"""Running Python cells in one namespace."""

import ast
import inspect
import io
import linecache
import re
import traceback
import warnings
from collections.abc import Collection
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from types import CodeType
from typing import Any

from ...terms.place import Diagnostic, Place
from ..cells import Cell, where
from ..display.stream import Display, Item, diagnostic_item, place_data
from ..uses import Uses
from .chart import Chart
from .show import estimates_in, item_for, open_figures
from .values import Compound
from .variables import Watch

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
        self._provided = {"Chart": Chart, "Compound": Compound, "show": self.show, **names}
        self.namespace: dict[str, Any] = {"__name__": "__main__", **self._provided}

    def show(self, *values: Any) -> None:
        """Show values as a cell shows its last one."""
        for value in values:
            for item in (item_for(value), *estimates_in(value)):
                self.display.relay(item)

    def run(self, cell: Cell, display: Display, uses: Uses, cells: Collection[str]) -> bool:
        """Run a cell and show its last value. Returns False if it raised."""
        self.display = display
        with (
            redirect_stdout(_Stream(self, "output")),
            redirect_stderr(_Stream(self, "error")),
        ):
            try:
                value = self._execute(cell, uses)
                if value is not None and not cell.text.rstrip().endswith(";"):
                    self.show(value)
                for figure in open_figures():
                    display.show(figure)
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                display.show(traceback_item(error, cells))
                return False
        return True

    def _execute(self, cell: Cell, uses: Uses) -> Any:
        file = f"<cell {cell.name}>"
        linecache.cache[file] = (len(cell.text), None, cell.text.splitlines(keepends=True), file)
        # Figures are collected after the cell, so pyplot.show() has nothing to complain of.
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
        module = ast.parse(cell.text, file)
        last = module.body[-1] if module.body else None
        trees: list[tuple[ast.Module | ast.Expression, str]] = [(module, "exec")]
        if isinstance(last, ast.Expr):
            module.body.pop()
            trees.append((ast.Expression(last.value), "eval"))
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        codes = [compile(tree, file, mode, flags, dont_inherit=True) for tree, mode in trees]
        watch = Watch(self.namespace, codes)
        try:
            return [self._evaluate(code) for code in codes][-1]
        finally:
            ours = [n for n, value in self._provided.items() if self.namespace.get(n) is value]
            watch.finish(uses, ours)

    def _evaluate(self, code: CodeType) -> Any:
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


def _with_python_line(found: Diagnostic, line: Place | None, cells: Collection[str]) -> Diagnostic:
    """A fault in a cell keeps its place. One in a text that Python passed is at Python's line."""
    if line is None:
        return found
    if found.place and found.place.cell in cells:
        return replace(found, message=f"{found.message} Asked from {line.cell}, line {line.line}.")
    inner = f"In {where(found.place)}: " if found.place else ""
    return Diagnostic("error", inner + found.message, line)


def traceback_item(error: BaseException, cells: Collection[str]) -> Item:
    place = place_of(error)
    if diagnostic := getattr(error, "diagnostic", None):
        # A fault in Prolog or in the data, which Python's frames would only obscure.
        return diagnostic_item(_with_python_line(diagnostic, place, cells))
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
