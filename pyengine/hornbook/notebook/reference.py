"""Every predicate's help, from its docstring or its comment. Hover help and the manual share it.

`python -m hornbook.notebook.reference` prints `docs/reference.md`.
"""

import sys
from functools import cache
from itertools import groupby

from ..prolog.catalogue import Documented, Library, everything_documented
from ..prolog.modes import Key
from ..prolog.registry import BUILTINS, Builtin
from .display.stream import Item
from .programs import register_predicates

_TOPICS = {"inference.exact": "exact inference", "inference": "sampling", "model": "models"}
_PREFACE = """# Reference

Every built-in and library predicate. Libraries load on first use, and your own definition replaces
any of these but the core of ISO Prolog. In a signature, `+` marks an input, `-` an output, `?`
either, and `:` a goal.

This page is generated from the same text as the editor's hover help. To bring it up to date:
`python -m hornbook.notebook.reference > docs/reference.md`.
"""


@cache
def reference() -> list[Item]:
    register_predicates()
    found = [_item(key, *entry) for key, entry in everything_documented().items()]
    public = [item for item in found if not item["name"].startswith("$")]
    return sorted(public, key=lambda item: (item["topic"], item["name"], item["arity"]))


def _item(key: Key, documented: Documented, library: Library | None) -> Item:
    return {
        "name": key[0],
        "arity": key[1],
        "signature": documented.declaration.signature,
        "doc": " ".join(documented.text.split()),
        "topic": library.name if library else _topic(BUILTINS[key]),
    }


def _topic(builtin: Builtin) -> str:
    module = builtin.function.__module__.removeprefix("hornbook.")
    topics = (topic for package, topic in _TOPICS.items() if module.startswith(package))
    return next(topics, module.rpartition(".")[2])


def markdown() -> str:
    topics = {topic: list(items) for topic, items in groupby(reference(), lambda i: i["topic"])}
    links = (f"[{topic}](#{topic.replace(' ', '-')})" for topic in topics)
    parts = [_PREFACE, " · ".join(links) + "\n"]
    for topic, items in topics.items():
        entries = "".join(f"- `{item['signature']}`: {item['doc']}\n" for item in items)
        parts.append(f"## {topic}\n\n{entries}")
    return "\n".join(parts)


if __name__ == "__main__":
    sys.stdout.buffer.write(markdown().encode())
