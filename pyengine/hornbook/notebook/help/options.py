"""Help on options, gathered from the help of the predicates that take them, and on settings."""

import re
from collections.abc import Iterator, Sequence

from ...model.rules import DEFAULT_SETTINGS
from ...model.settings import MEANINGS
from ..display.stream import Item

# The samplers' help only lists their options.
_OF_SAMPLERS = {
    "mix(Steps)": "A chain discards at least this many steps first.",
    "lag(Count)": "How many variables a local step of Metropolis-Hastings redraws.",
    "block(Count)": "How many variables a step of Gibbs sampling redraws.",
    "successes(Count)": "Gives the number of samples in which the query held.",
    "failures(Count)": "Gives the number of samples in which the query failed.",
    "bar(Chart)": "Gives a bar chart of the result.",
}
_WRITTEN = re.compile(r"`(([a-z]\w*)\([^()`,]+\))`")
_TAKES_OPTIONS = re.compile(r"\+Options\b")
_MOST_NAMED = 3


def options(predicates: Sequence[Item]) -> Iterator[Item]:
    found: dict[str, tuple[str, str, list[str]]] = {}
    for predicate in predicates:
        if _TAKES_OPTIONS.search(predicate["signature"]):
            for name, written, doc in _mentioned(predicate["doc"]):
                takers = found.setdefault(name, (written, doc, []))[2]
                takers.append(f"{predicate['name']}/{predicate['arity']}")
    for name, (written, doc, takers) in found.items():
        named = list(dict.fromkeys(takers))
        topic = ", ".join(named[:_MOST_NAMED]) + " and others" * (len(named) > _MOST_NAMED)
        yield _entry(name, 1, written, doc, topic)
    for name, default in DEFAULT_SETTINGS.items():
        doc = f"{MEANINGS.get(name, '')} By default, `{default}`.".strip()
        yield _entry(name, 0, f"set_pita({name}, Value)", doc, "set_pita/2, set_mc/2")


def _mentioned(doc: str) -> Iterator[tuple[str, str, str]]:
    for written, meaning in _OF_SAMPLERS.items():
        if re.search(rf"\b{written.partition('(')[0]}/1", doc):
            yield written.partition("(")[0], written, meaning
    for sentence in re.split(r"(?<=\.) (?=[A-Z`])", doc):
        for written, name in _WRITTEN.findall(sentence):
            yield name, written, sentence


def _entry(name: str, arity: int, written: str, doc: str, topic: str) -> Item:
    entry = {"name": name, "arity": arity, "signature": written, "doc": doc}
    return entry | {"topic": topic, "kind": "option"}
