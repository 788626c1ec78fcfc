"""Display items as text on a terminal, or as JSON lines."""

import json
import shutil
import sys
from typing import Any, TextIO

from ..terms.place import Place
from .cells import Cell, where
from .display.explanation import explanation_text
from .display.stream import SHOWN_ROWS, Item

_BAR_WIDTH = 20
_PREVIEWED_ROWS = 20


class Terminal:
    """Answers and written output go to standard output, and all else to standard error."""

    draws_pictures = False

    def __init__(self, stream: TextIO | None = None) -> None:
        """Given a stream, everything goes there."""
        self.title, self.seed = "", 0  # of the notebook that is running
        # A running Python cell replaces those of `sys`.
        self._out, self._err = stream or sys.stdout, stream or sys.stderr
        self.file = ""  # named in messages, where several files run
        self.previews_data = False
        self.saw_error = False
        self.is_idle = True  # no query and no Python has run, and nothing was shown
        self._said: set[str] = set()
        self._line_open = False
        self._bar_shown = False
        self._cell = Cell("", "markdown")
        self._quiet = False
        self._answers = 0
        self._wrote = False

    def begin(self, cell: Cell, announce: bool) -> None:
        self._cell, self._quiet, self._answers, self._wrote = cell, not announce, 0, False
        self.is_idle &= cell.kind not in ("query", "python")
        if announce and cell.kind == "query":
            self._print("?- " + cell.text.strip().removeprefix("?-").strip())

    def end(self, status: str, seconds: float, more: bool = False) -> None:
        self._clear_bar()
        if self._cell.kind == "query":
            if status == "false":
                self._print("false")
            if not self._quiet:
                self._print("")
        if status == "stopped":
            self.say("Stopped.")
        self._out.flush()

    def show(self, item: Item) -> None:
        self.is_idle = False
        match item["type"]:
            case "progress":
                self._draw_bar(item)
            case "text" if item["stream"] == "error":
                self._clear_bar()
                self._err.write(item["text"])
            case "text":
                self._write(item["text"])
            case "answer":
                self._wrote |= any(report.get("printed") for report in item["reports"])
                self._answer(item)
                for report in item["reports"]:
                    self.show(report)
            case "diagnostic" | "warning":
                self._diagnose(item)
            case "traceback":
                self.saw_error = True
                self.say(item["text"].rstrip())
            case "explanation":
                self._print(explanation_text(item))
            case "table":
                self._table(item)
                self._wrote = True
            case "probability" | "parameters":
                pass  # the bindings show these
            case _ if "summary" in item:
                self._report(item)
            case picture:
                self._print(f"[{picture}{': ' + item['title'] if item.get('title') else ''}]")

    def say(self, line: str) -> None:
        self._clear_bar()
        self._out.flush()
        print(line, file=self._err)

    def _write(self, text: str) -> None:
        if text:
            self._clear_bar()
            self._out.write(text)
            self._line_open, self._wrote = not text.endswith("\n"), True

    def _print(self, lines: str) -> None:
        wrote = self._wrote
        self._write(("\n" if self._line_open else "") + lines + "\n")
        self._wrote = wrote

    def _answer(self, item: Item) -> None:
        lines = [f"{binding['name']} = {binding['text']}" for binding in item["bindings"]]
        lines += item["residuals"]
        if self._answers:
            self._print(";")
        # A goal that writes its own result is a script, whose output should be just that.
        if lines or not (self._quiet and self._wrote):
            self._print("\n".join(lines) or "true")
        self._answers += 1

    def _report(self, item: Item) -> None:
        """Any report with a summary, which may have `details`, `notes` and `warnings`.

        Its `text` is the result itself, if it is marked as `printed`.
        """
        if item.get("printed"):
            self._write(("\n" if self._line_open else "") + item["text"].rstrip("\n") + "\n")
        self.say(f"% {item['summary']}")
        for line in (item.get("details") or "").splitlines():
            self.say(f"% {line}")
        for sentence in item.get("notes") or ():
            self.say(f"% {sentence}")
        for sentence in item.get("warnings") or ():
            self.say(f"Warning: {sentence}")

    def _table(self, item: Item) -> None:
        if item.get("results"):
            for atom, probability in item["rows"]:
                self._print(f"{atom}: {probability}")
            if "score" in item:
                self._print(f"SCORE: {item['score']}")
            return
        if self._cell.kind == "data" and not self.previews_data:
            return
        most = _PREVIEWED_ROWS if self._cell.kind == "data" else SHOWN_ROWS
        rows = [row for row in (item["columns"], *item["rows"][:most]) if row]
        texts = [["" if cell is None else str(cell) for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*texts, strict=False)]
        for row in texts:
            self._print("  ".join(map(str.ljust, row, widths)).rstrip())
        if item["total"] > most:
            self._print(f"... and {item['total'] - most:,} more rows")
        if item.get("caption"):
            self._print(item["caption"])

    def _diagnose(self, item: Item) -> None:
        severity = item.get("severity", "warning")
        self.saw_error |= severity == "error"
        place = Place(**item["place"]) if item.get("place") else None
        parts = [self.file] if self.file and not (place and place.cell == self.file) else []
        parts += [where(place)] if place else []
        label = {"error": "Error", "warning": "Warning", "info": "Note"}[severity]
        line = f"{label}{' in ' if parts else ''}{', '.join(parts)}: {item['message']}"
        # Every query repeats the faults of the program that it sees.
        if line not in self._said or (place is None and self._cell.kind == "query"):
            self._said.add(line)
            self.say(line)

    def _draw_bar(self, progress: Item) -> None:
        if not self._err.isatty():
            return
        text = progress["summary"]
        if progress.get("total"):
            filled = min(_BAR_WIDTH * progress["done"] // progress["total"], _BAR_WIDTH)
            text = f"[{'#' * filled:<{_BAR_WIDTH}}] {text}"
        self._err.write("\r\x1b[K" + text[: shutil.get_terminal_size().columns - 1])
        self._err.flush()
        self._bar_shown = True

    def _clear_bar(self) -> None:
        if self._bar_shown:
            self._bar_shown = False
            self._err.write("\r\x1b[K")
            self._err.flush()


class JsonLines(Terminal):
    """One object for each query, and nothing else, on standard output."""

    def begin(self, cell: Cell, announce: bool) -> None:
        super().begin(cell, announce=False)
        self._output: list[str] = []
        self._found: dict[str, list[Any]] = {
            key: [] for key in ("answers", "residuals", "reports", "diagnostics")
        }
        self._results: list[Any] = []

    def end(self, status: str, seconds: float, more: bool = False) -> None:
        self._clear_bar()
        if self._cell.kind == "query":
            self._line(self._cell.text.strip(), "error" if status == "stopped" else status, seconds)
        for atom, probability in self._results:
            self._found["answers"] = [{"P": str(probability)}]
            self._line(atom, "true", seconds)

    def show(self, item: Item) -> None:
        kind = item["type"]
        if item.get("results"):
            self.is_idle = False
            self._results += item["rows"]
            self._results += [("SCORE", item["score"])] if "score" in item else []
        elif self._cell.kind != "query":
            super().show(item)
        elif kind == "text" and item["stream"] == "output":
            self._output.append(item["text"])
        elif kind == "answer":
            self._found["answers"].append({b["name"]: b["text"] for b in item["bindings"]})
            self._found["residuals"].append(item["residuals"])
            self._found["reports"] += item["reports"]
        elif kind == "diagnostic":
            self._found["diagnostics"].append(item)
            super().show(item)
        elif kind in ("progress", "text"):
            super().show(item)
        else:
            self._found["reports"].append(item)

    def _write(self, text: str) -> None:
        self._err.write(text)

    def _line(self, query: str, status: str, seconds: float) -> None:
        line = {"cell": self._cell.name, "query": query, "status": status, **self._found}
        print(
            json.dumps({**line, "output": "".join(self._output), "seconds": seconds}),
            file=self._out,
            flush=True,
        )
