"""Which predicates a piece of faulty text was meant to define."""

import re
from collections.abc import Iterator

from ..terms.place import Place

_TOKEN = re.compile(
    r"""%[^\n]* | 0'. | "(?:\\.|[^"\\\n])*" | '(?P<quoted>(?:\\.|[^'\\\n])*)'
      | (?P<neck>:-|-->|<-|:=) | (?P<word>[^\W\d]\w*) | (?P<open>[(\[{]) | (?P<close>[)\]}])
      | (?P<fresh>\.\s+(?=\S) | \n(?=[\w'(]))""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_CHANGED_BY = {"set_sw": "msw", "values": "msw"}


def text_between(text: str, start: Place | None, end: Place | None) -> str:
    lines = text.split("\n")[start.line - 1 if start else 0 : end.line if end else None]
    if end and lines:
        lines[-1] = lines[-1][: end.column - 1]
    if start and lines:
        lines[0] = lines[0][start.column - 1 :]
    return "\n".join(lines)


def heads_in(text: str) -> Iterator[str]:
    """The names that may be those of heads, in text that is not sound Prolog.

    A line that is not indented starts afresh, since the fault may be a missing stop or bracket.
    """
    depth, in_body = 0, False
    for token in _TOKEN.finditer(_COMMENT.sub(" ", text)):
        name = token["word"] or token["quoted"]
        if token["fresh"]:
            depth, in_body = 0, False
        elif token["neck"]:
            in_body = True
        elif token["open"] or token["close"]:
            depth += 1 if token["open"] else -1
        elif name in _CHANGED_BY:
            yield _CHANGED_BY[name]
        elif name and depth <= 0 and not in_body and (token["quoted"] or name[0].islower()):
            yield name
