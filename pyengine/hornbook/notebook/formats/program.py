"""Prolog files, with their `<examples>` queries."""

import re

from ...learning.evidence import with_separators_marked
from ...terms.place import Place
from ..cells import Cell, Notebook
from . import examples, marked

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
    if with_separators_marked(text) is not None:
        return examples.read(text, name)
    cells = [Cell(name, "program", text, background=True)]
    for comment in _EXAMPLES.finditer(text):
        for query in _QUERY.finditer(comment[1]):
            cells.append(_query(query, comment.start(1), text, name, f"q{len(cells)}"))
    return Notebook(cells)


def split_queries(text: str, name: str) -> tuple[str, list[Cell]]:
    """A text without the queries that start its lines, whose room is left blank; and these."""
    queries = [_query(query, 0, text, name, "query") for query in _QUERY.finditer(text)]
    return _QUERY.sub(lambda query: re.sub(r".", " ", query[0]), text), queries


def _query(query: re.Match[str], offset: int, text: str, file: str, name: str) -> Cell:
    at = offset + query.start(1)
    start = Place(file, text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))
    return Cell(name, "query", query[1].rstrip(), start=start)
