"""One run's output on its way to a front: in order, throttled, and cut where it is long."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from ...terms.place import Diagnostic, Place

Item = dict[str, Any]

ATTACHED = "python"  # the key of a report's values for the Python API, which no other front gets
SHOWN_CHARACTERS = 20_000
SHOWN_LINES = 500
SHOWN_BINDING = 2_000
SHOWN_ROWS = 200
KEPT_CHARACTERS = 20_000_000
_PROGRESS_SECONDS = 0.05


def place_data(place: Place | None) -> Item | None:
    return place._asdict() if place else None


def diagnostic_item(diagnostic: Diagnostic) -> Item:
    return {
        "type": "diagnostic",
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "place": place_data(diagnostic.place),
        "end": place_data(diagnostic.end),
    }


def table_item(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Item:
    return {"type": "table", "columns": list(columns), "rows": rows, "total": len(rows)}


class Display:
    """Sends everything whole, which suits a terminal or a script."""

    def __init__(self, emit: Callable[[Item], None], pictures: bool = False) -> None:
        self.emit = emit
        self.pictures = pictures  # whether the front can draw a binding
        self._next_progress = time.monotonic() + _PROGRESS_SECONDS

    def write(self, text: str, stream: str = "output") -> None:
        self.emit({"type": "text", "stream": stream, "text": text})

    def show(self, item: Item) -> None:
        self.emit(item)

    def relay(self, item: Item) -> None:
        """Pass on an item of any kind."""
        if item["type"] == "text":
            self.write(item["text"], item["stream"])
        elif item["type"] == "progress":
            self.progress(item)
        else:
            self.show(item)

    def diagnose(self, diagnostic: Diagnostic) -> None:
        self.show(diagnostic_item(diagnostic))

    def progress(self, report: Item) -> None:
        if (now := time.monotonic()) >= self._next_progress:
            self._next_progress = now + _PROGRESS_SECONDS
            self.emit(report)

    def finish(self) -> None:
        """Send whatever was held back."""


SILENCE = Display(lambda _: None)


@dataclass(frozen=True)
class LaterText:
    """A text that is written only if someone asks for it."""

    write: Callable[[], str]
    estimated_length: int

    def __len__(self) -> int:
        return self.estimated_length


class Remainders:
    """The whole of each text that was cut, until newer ones need the room."""

    def __init__(self) -> None:
        self._texts: dict[int, str | LaterText] = {}
        self._size = 0
        # Not from 0, so that a page cannot ask a restarted kernel for another text by accident.
        self._ids = count(time.time_ns() // 1000)

    def keep(self, text: str | LaterText) -> Item:
        while self._texts and self._size + len(text) > 2 * KEPT_CHARACTERS:
            self._size -= len(self._texts.pop(next(iter(self._texts))))
        key = next(self._ids)
        self._texts[key] = text
        self._size += len(text)
        return {"id": key, "length": len(text), "approximate": isinstance(text, LaterText)}

    def get(self, key: int) -> str | None:
        text = self._texts.get(key)
        return text.write() if isinstance(text, LaterText) else text


class CuttingDisplay(Display):
    """Sends a page no more than it can show smoothly, and keeps the rest for when it asks."""

    def __init__(self, emit: Callable[[Item], None], remainders: Remainders) -> None:
        super().__init__(emit, pictures=True)
        self._remainders = remainders
        self._line: list[str] = []
        self._stream = "output"
        self._characters_left = SHOWN_CHARACTERS
        self._lines_left = SHOWN_LINES
        self._held: list[str] = []
        self._held_size = 0

    def write(self, text: str, stream: str = "output") -> None:
        if self._characters_left > 0 and self._lines_left > 0:
            if stream != self._stream:
                self._flush()
                self._stream = stream
            lines = text[: self._characters_left].splitlines(keepends=True)
            shown = "".join(lines[: self._lines_left])
            text = text[len(shown) :]
            self._line.append(shown)
            self._characters_left -= len(shown)
            self._lines_left -= shown.count("\n")
            if text:
                self._characters_left = 0
            if "\n" in shown or text:
                self._flush()
        if text:
            if self._held_size < KEPT_CHARACTERS:
                self._held.append(text[: KEPT_CHARACTERS - self._held_size])
            self._held_size += len(text)

    def show(self, item: Item) -> None:
        self._flush()
        for binding in item.get("bindings", ()):
            if len(binding["text"]) > SHOWN_BINDING:
                binding["cut"] = self._remainders.keep(binding.pop("whole", binding["text"]))
                binding["text"] = binding["text"][:SHOWN_BINDING]
            self._cut_table(binding.get("picture", {}))
        self._cut_table(item)
        self.emit(item)

    def progress(self, report: Item) -> None:
        self._flush()
        super().progress(report)

    def finish(self) -> None:
        self._flush()
        if self._held:
            if (lost := self._held_size - KEPT_CHARACTERS) > 0:
                self._held.append(f"\n[{lost:,} more characters were not kept]\n")
            cut = self._remainders.keep("".join(self._held))
            self._held = []
            self.emit({"type": "text", "stream": "output", "text": "", "cut": cut})

    def _flush(self) -> None:
        text, self._line = "".join(self._line), []
        if text:
            super().write(text, self._stream)

    def _cut_table(self, item: Item) -> None:
        if item.get("type") == "table" and len(item["rows"]) > SHOWN_ROWS:
            item["cut"] = self._remainders.keep(json.dumps(item["rows"]))
            item["rows"] = item["rows"][:SHOWN_ROWS]
