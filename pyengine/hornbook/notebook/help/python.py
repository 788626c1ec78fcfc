"""Help on what a Python cell has at hand, from its docstrings."""

import inspect
from collections.abc import Iterator
from typing import Any

from ..display.stream import Item
from ..python.answers import Answer, Answers
from ..python.api import Prolog
from ..python.cell_runner import Data
from ..python.chart import Chart
from ..python.interpreter import Interpreter
from ..python.values import Compound

_METHODS = ("consult", "load", "facts", "predicate", "query", "once", "learn")
_NAMES: dict[str, Any] = {
    **{f"prolog.{name}": getattr(Prolog, name) for name in _METHODS},
    "Chart": Chart,
    **{f"chart.{name}": getattr(Chart, name) for name in ("line", "scatter", "bar")},
    "Compound": Compound,
    "show": Interpreter.show,
    "answers.to_pandas": Answers.to_pandas,
}
_VALUES = {"prolog": Prolog, "data": Data, "answer.estimate": Answer.estimate}


def python_names() -> Iterator[Item]:
    for name, thing in (_VALUES | _NAMES).items():
        doc = " ".join((inspect.getdoc(thing) or "").split())
        written = name + _parameters(thing) if name in _NAMES else name
        entry = {"name": name, "arity": 0, "signature": written, "doc": doc}
        yield entry | {"topic": "Python", "kind": "python"}


def _parameters(function: Any) -> str:
    found = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in found if each.name != "self"]
    return str(inspect.Signature(bare))
