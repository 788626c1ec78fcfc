"""Help on each distribution, from its declaration."""

from collections.abc import Iterator

from ...model.distributions import DISTRIBUTIONS, Distribution
from ...model.slips import signature
from ..display.stream import Item

_REMARKS = {
    "gaussian": "It takes the variance, where `normal` takes the standard deviation. A list of "
    "means and a covariance matrix give a vector.",
    "normal": "It takes the standard deviation, where `gaussian` takes the variance.",
    "lognormal": "The mean and the deviation are those of the logarithm.",
    "geometric": "It counts trials, from 1.",
    "negative_binomial": "It counts failures, from 0.",
}
_LISTED = {
    "discrete(X, Pairs)": "X is one of the values in a list of `Value:Probability` pairs.",
    "finite(X, Pairs)": "The same as `discrete`.",
    "uniform(X, Values)": "X is one of a list of values, each as likely as any other.",
    "user(X, Goal)": "Goal draws X when called with one more argument, and gives its density "
    "when called with two.",
}


def distributions() -> Iterator[Item]:
    for (name, arity), declared in DISTRIBUTIONS.items():
        written = name + signature(declared).removeprefix(declared.name)
        same = f" The same as `{declared.name}`." if name != declared.name else ""
        yield _entry(name, arity + 1, written, _described(declared) + same)
    for written, doc in _LISTED.items():
        yield _entry(written.partition("(")[0], 2, written, doc)


def _described(declared: Distribution) -> str:
    rules = [
        f"{'each' if each.depth else 'the'} {each.name} must be {each.domain.description}"
        for each in declared.parameters
    ]
    text = f"X is {declared.support.value}; {', and '.join(rules)}."
    return f"{text} {_REMARKS[declared.name]}" if declared.name in _REMARKS else text


def _entry(name: str, arity: int, written: str, doc: str) -> Item:
    entry = {"name": name, "arity": arity, "signature": written, "doc": doc}
    return entry | {"topic": "distributions", "kind": "distribution"}
