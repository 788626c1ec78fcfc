"""Running probabilistic programs in tests, and the `% check:` lines of those in `cases/`.

`% check: GOAL = V` means that GOAL binds X to V within 1e-9, or within T after `+- T`.
`% check: GOAL raises WORDS` means an error whose message holds each word.
"""

import re
from pathlib import Path

import pytest

from hornbook.model.loader import ModelLoader
from hornbook.notebook.programs import new_machine
from hornbook.prolog.loader import Source
from hornbook.prolog.messages import describe
from hornbook.terms.errors import PrologError
from hornbook.terms.term import CONS, NIL, deref, list_items

CASES = Path(__file__).parent / "cases"


class Loaded:
    """A program on a seeded machine. Keyword arguments are settings, such as `worlds`."""

    def __init__(self, text, seed=1, **settings):
        self.machine = new_machine()
        self.reports, self.output = [], []
        self.machine.reporter, self.machine.output = self.reports.append, self.output.append
        self.loader = ModelLoader(self.machine)
        problems = self.loader.load([Source("model", text)])
        assert not [problem for problem in problems if problem.severity == "error"]
        self.machine.model.settings.update(settings)
        self.machine.randomness.seed(seed)

    def ask(self, goal):
        """The value of X in the first answer, with lists and compounds as Python's."""
        parsed = self.loader.read_query(goal, "query")
        query = self.machine.query(parsed.term, parsed)
        try:
            assert query.next(), f"{goal} failed"
            return _plain(parsed.variable_names.get("X", "true"))
        finally:
            query.close()

    def estimate(self, goal):
        """The last estimate that a goal reports."""
        self.reports.clear()
        self.ask(goal)
        return [report for report in self.reports if report["type"] == "estimate"][-1]

    def error(self, goal):
        """The diagnostic of the error that a goal raises."""
        with pytest.raises(PrologError) as raised:
            self.ask(goal)
        return describe(self.machine, raised.value)


def _plain(term):
    term = deref(term)
    if type(term) is not tuple:
        return [] if term == NIL else term
    if term[0] == CONS:
        return [_plain(item) for item in list_items(term)]
    return (term[0], *[_plain(argument) for argument in term[1:]])


def checks(pattern):
    """A pytest parameter (program text, check) for each check in the matching cases."""
    return [
        pytest.param(text, check, id=f"{path.stem}-{number}")
        for path in sorted(CASES.glob(pattern))
        for text in [path.read_text(encoding="utf-8")]
        for number, check in enumerate(re.findall(r"^% check: (.*)", text, re.MULTILINE), 1)
    ]


def run_check(program, check):
    if " raises " in check:
        goal, words = check.split(" raises ")
        message = program.error(goal).message
        assert all(word in message for word in words.split()), message
    else:
        goal, _, expected = check.rpartition(" = ")
        value, _, tolerance = expected.partition(" +- ")
        assert program.ask(goal) == pytest.approx(float(value), abs=float(tolerance or 1e-9))
