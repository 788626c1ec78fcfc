"""Every predicate's help, from its docstring or its comment. Hover help and the manual share it.

`python -m hornbook.notebook.reference` prints `docs/reference.md`.
"""

import re
import sys
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from ..prolog.registry import BUILTINS, Builtin
from .display.stream import Item
from .programs import new_machine

_COMMENT = re.compile(r"((?:^%!.*\n)+)((?:^%(?!!).*\n)*)", re.MULTILINE)
_MODE_LINE = re.compile(r"%!\s*(('[^']+'|[^\s(]+?)(?:\((.*)\))?(//)?)(?:\s+is \w+)?\.?\s*")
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
    libraries = new_machine().libraries
    found = {key: _of_builtin(builtin) for key, builtin in BUILTINS.items()}
    exports = libraries.exports()
    for module, path in libraries.files().items():
        for item in _of_library(module, path.read_text(encoding="utf-8")):
            if exports.get(key := (item["name"], item["arity"])) == module:
                found.setdefault(key, item)
    public = [item for item in found.values() if not item["name"].startswith("$")]
    return sorted(public, key=lambda item: (item["topic"], item["name"], item["arity"]))


def _item(name: str, arity: int, signature: str, doc: str, topic: str) -> Item:
    doc = " ".join(doc.split())
    return {"name": name, "arity": arity, "signature": signature, "doc": doc, "topic": topic}


def _of_builtin(builtin: Builtin) -> Item:
    module = builtin.function.__module__.removeprefix("hornbook.")
    topics = (topic for package, topic in _TOPICS.items() if module.startswith(package))
    topic = next(topics, module.rpartition(".")[2])
    return _item(builtin.name, builtin.arity, builtin.mode_line, builtin.doc, topic)


def _of_library(module: str, text: str) -> Iterator[Item]:
    for mode_lines, sentences in _COMMENT.findall(text):
        doc = re.sub(r"(?m)^%", "", sentences)
        for line in mode_lines.splitlines():
            if mode := _MODE_LINE.fullmatch(line):
                signature, name, arguments, grammar = mode.groups()
                arity = (arguments.count(",") + 1 if arguments else 0) + (2 if grammar else 0)
                yield _item(name.strip("'"), arity, signature, doc, module)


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
