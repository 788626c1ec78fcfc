"""The names that a goal can come to use, found by following every atom in it to its clauses.

This errs on the side of too many, and needs no knowledge of which arguments are goals.
"""

import re
from collections.abc import Collection, Iterable

from ..prolog.clauses import Predicate
from ..prolog.machine import Machine
from ..prolog.modes import Key
from ..terms.term import Term
from ..terms.walk import subterms

# What inference reads without being told to, and the predicates that read the whole program.
_IMPLIED = frozenset(["evidence", "values", "disc", "utility", "$violated"])
_READS_ALL = re.compile(
    r"\$?learn(_text)?|induce.*|test(_prob|_lift|_prob_lift)?|listing|draw_model|network|dt_solve"
    r"|\$show_(problog_results|decisions)"
)
_BUILD_NAMES = frozenset(
    [
        *("atom_concat", "atomic_list_concat", "atom_codes", "atom_chars", "atom_string"),
        *("term_to_atom", "atom_to_term", "term_string", "sub_atom", "read_term", "read"),
        "current_predicate",
    ]
)
_CALL_NAMES = frozenset(["call", "=..", "functor"])
_STORE = frozenset(["assert", "asserta", "assertz", "nb_setval", "flag", "set_sw", "recordz"])


def names_in(term: Term) -> set[str]:
    return {
        part if type(part) is str else part[0]
        for part in subterms(term)
        if type(part) in (str, tuple)
    }


class Mentions:
    def __init__(
        self, machine: Machine, directives: Iterable[Term], tables: Collection[Key]
    ) -> None:
        """`tables` are the predicates that hold nothing but data."""
        self._predicates: dict[str, list[Predicate]] = {}
        for key, predicate in machine.predicates.items():
            if key not in tables:
                self._predicates.setdefault(key[0], []).append(predicate)
        self._everything = {name for name, _ in (*machine.predicates, *machine.defined)}
        self._direct: dict[str, set[str]] = {}
        # What a directive has stored may rest on anything that it read.
        stored = [found for goal in directives if (found := self._closed(names_in(goal))) & _STORE]
        self._always = self._closed(set(_IMPLIED)).union(*stored)

    def behind(self, goal: Term) -> set[str]:
        names = self._closed(names_in(goal)) | self._always
        # A name of the program's own is followed like any other.
        reads_all = any(map(_READS_ALL.fullmatch, names - self._predicates.keys()))
        if reads_all or (names & _BUILD_NAMES and names & _CALL_NAMES):
            return self._closed(names | self._everything)
        return names

    def _closed(self, names: set[str]) -> set[str]:
        pending = list(names)
        while pending:
            if new := self._mentioned_by(pending.pop()) - names:
                names |= new
                pending += new
        return names

    def _mentioned_by(self, name: str) -> set[str]:
        if name not in self._direct:
            clauses = [c for each in self._predicates.get(name, ()) for c in each.clauses]
            parts = [part for clause in clauses for part in (clause.head, clause.body)]
            self._direct[name] = names_in(("", *parts)) if parts else set()
        return self._direct[name]
