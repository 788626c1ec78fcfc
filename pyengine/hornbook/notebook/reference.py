"""All the help: for the editor's hover and search, and as the manual's reference.

`python -m hornbook.notebook.reference` prints `docs/reference.md`.
"""

import sys
from functools import cache
from itertools import groupby

from .display.stream import Item
from .help.distributions import distributions
from .help.fields import fields
from .help.options import options
from .help.predicates import predicates
from .help.python import python_names

_PREFACE = """# Reference

Every built-in and library predicate, and every distribution. Libraries load on first use, and your
own definition replaces any of these but the core of ISO Prolog. In a signature, `+` marks an input,
`-` an output, `?` either, and `:` a goal.

This page is generated from the same text as the editor's hover help. To bring it up to date:
`python -m hornbook.notebook.reference > docs/reference.md`.
"""


@cache
def reference() -> list[Item]:
    """An entry's `kind` is `distribution`, `option`, `field` or `python`; a predicate has none."""
    found = predicates()
    return [*found, *distributions(), *options(found), *fields(), *python_names()]


def markdown() -> str:
    listed = [item for item in reference() if item.get("kind", "distribution") == "distribution"]
    listed.sort(key=lambda item: (item["topic"], item["name"], item["arity"]))
    topics = {topic: list(items) for topic, items in groupby(listed, lambda item: item["topic"])}
    links = (f"[{topic}](#{topic.replace(' ', '-')})" for topic in topics)
    parts = [_PREFACE, " · ".join(links) + "\n"]
    for topic, items in topics.items():
        entries = "".join(f"- `{item['signature']}`: {item['doc']}\n" for item in items)
        parts.append(f"## {topic}\n\n{entries}")
    return "\n".join(parts)


if __name__ == "__main__":
    sys.stdout.buffer.write(markdown().encode())
