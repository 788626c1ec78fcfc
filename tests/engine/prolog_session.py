"""Runs Prolog text on a bare machine."""

from hornbook.prolog.loader import Loader, Source
from hornbook.prolog.machine import Machine
from hornbook.terms.writer import format_term


class Session:
    def __init__(self, program=""):
        self.machine = Machine()
        self.written = []
        self.machine.output = self.written.append
        self.loader = Loader(self.machine)
        diagnostics = self.loader.load([Source("program", program)])
        assert [d for d in diagnostics if d.severity == "error"] == []

    def start(self, text):
        parsed = self.loader.read_query(text, "query")
        return self.machine.query(parsed.term, parsed.origin), parsed.origin.variable_names

    def answers(self, text):
        """What X is in each answer, as text; "yes" where the query has no X."""
        query, names = self.start(text)
        found = []
        while query.next():
            found.append(format_term(names["X"], quoted=True) if "X" in names else "yes")
        return found

    def leaves_choice(self, text):
        query, _ = self.start(text)
        assert query.next()
        more = query.has_more
        query.close()
        return more
