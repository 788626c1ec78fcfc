"""Prolog files, with their `<examples>` queries."""

import re

from ...terms.place import Place
from ..cells import Cell, Notebook
from . import marked

SUFFIXES = (".pl",)
_EXAMPLES = re.compile(r"/\*\*\s*<examples>(.*?)(?:\*/|\Z)", re.DOTALL)
# A query runs from `?-` to a full stop that is outside quotes and comments.
_QUERY = re.compile(
    r"""^[ \t]*\?-\s*(
        (?: (?<!\w)0'(?:\\.|''|.) | '(?:\\.|[^'\\])*' | "(?:\\.|[^"\\])*" | %[^\n]*
          | =\.\. | (?!^[ \t]*\?-)(?!\.(?:\s|%|\Z)). )*+ \.?
    )""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)


def read(text: str, name: str) -> Notebook:
    """A Prolog file: its text, then a query cell for each query in an `<examples>` comment."""
    if text.startswith(marked.OPENING):
        return marked.read(text, name)
    cells = [Cell(name, "program", text, background=True)]
    for comment in _EXAMPLES.finditer(text):
        for query in _QUERY.finditer(comment[1]):
            at = comment.start(1) + query.start(1)
            start = Place(name, text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))
            cells.append(Cell(f"q{len(cells)}", "query", query[1].rstrip(), start=start))
    return Notebook(cells)
