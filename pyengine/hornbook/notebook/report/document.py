"""A run of the command line as one HTML file, which runs nothing and fetches nothing."""

from ..cells import Cell
from ..display.stream import Item
from ..terminal import Terminal
from .items import STYLE, output
from .markup import Markup, tag
from .prose import markdown

_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'none'; base-uri 'none'"
)
_PAGE_STYLE = """
:root { color-scheme: light dark; font: 16px/1.55 system-ui, sans-serif }
body { max-width: 50em; margin: 2em auto; padding: 0 1em }
.card { margin: 1em 0; padding: .5em 1em; border: 1px solid #8885; border-radius: 6px }
.card > header, footer { opacity: .7; font-size: .8em }
.code { margin: .4em 0; padding: .6em; background: #8881; white-space: pre-wrap;
  overflow-wrap: anywhere }
"""


class HtmlReport(Terminal):
    """Errors and progress still go to standard error."""

    draws_pictures = True

    def __init__(self) -> None:
        super().__init__()
        self._sections: list[Markup] = []
        self._items: list[Item] = []

    def begin(self, cell: Cell, announce: bool) -> None:
        super().begin(cell, announce=False)
        self._items = []

    def show(self, item: Item) -> None:
        self.is_idle = False
        if item["type"] != "progress":
            self._items.append(item)
        if item["type"] in ("progress", "diagnostic", "traceback"):
            super().show(item)

    def end(self, status: str, seconds: float, more: bool = False) -> None:
        self._clear_bar()
        cell = self._cell
        if cell.kind in ("markdown", "html"):
            text = markdown(cell.text) if cell.kind == "markdown" else tag("p", cell.text)
            self._sections.append(tag("section", text, class_="hornbook"))
            return
        code = tag("pre", cell.text, class_="code")
        self._sections.append(
            tag(
                "section",
                tag("header", f"{cell.kind.capitalize()} {cell.name}"),
                tag("details", tag("summary", "Text"), code) if cell.kind == "data" else code,
                output(self._items, status, more),
                class_="card",
            )
        )

    def document(self, title: str) -> str:
        head = tag(
            "head",
            tag("meta", charset="utf-8"),
            tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
            tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
            tag("title", self.title or title),
            tag("style", Markup(_PAGE_STYLE + STYLE)),
        )
        footer = tag("footer", f"Made with Hornbook. Seed {self.seed}.")
        page = tag("html", head, tag("body", tag("main", self._sections), footer), lang="en")
        return f"<!doctype html>\n{page}\n"
