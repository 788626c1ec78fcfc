"""The user's predicates: every change goes through here, and can be rolled back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..terms.errors import permission_error, type_error
from ..terms.place import Origin
from ..terms.term import Term, Var, deref, indicator, is_compound
from ..terms.walk import copy, is_ground
from .clauses import Clause, FullClause, Predicate, TablePlan
from .core import CONTROL_CONSTRUCTS, is_protected
from .modes import Key as Key
from .registry import wrong_type

_FLAT = frozenset({str, int, float})
_NO_FACTS = frozenset({":-", ":"})


class _Saved(NamedTuple):
    clauses: list[Clause]
    dynamic: bool
    tabled: bool
    table_modes: dict[int, Term]
    table_plan: TablePlan

    @classmethod
    def of(cls, old: Predicate) -> "_Saved":
        return cls(old.clauses, old.dynamic, old.tabled, old.table_modes, old.table_plan)


@dataclass(eq=False)
class Journal:
    """What has changed since a checkpoint."""

    generation: int
    # Clauses asserted to predicates that had not yet been saved, which is all that most runs do.
    added: list[tuple[Key, Clause]] = field(default_factory=list)
    saved: dict[Key, _Saved | None] = field(default_factory=dict)  # None if it did not exist
    redefined: set[Key] = field(default_factory=set)


def strip_module(term: Term) -> Term:
    """Programs share one module, so a qualifier on a head says nothing."""
    term = deref(term)
    while is_compound(term, ":", 2) and type(deref(term[1])) is str:
        term = deref(term[2])
    return term


def head_and_body(term: Term) -> tuple[Term, Term]:
    if type(term) is tuple and term[0] != ":-" and term[0] != ":":
        return term, "true"
    head, body = strip_module(term), "true"
    if type(head) is tuple and head[0] == ":-" and len(head) == 3:
        head, body = strip_module(head[1]), deref(head[2])
    if type(head) is not tuple and type(head) is not str:
        raise wrong_type("callable", head)
    return head, body


def is_flat_fact(term: Term) -> bool:
    """Whether a term is a fact of atoms and numbers, which can be stored as it is."""
    if type(term) is not tuple:
        return False
    for part in term:
        if type(part) not in _FLAT:
            return False
    return term[0] not in _NO_FACTS


def make_clause(term: Term, origin: Origin | None = None) -> Clause:
    """A term with an origin is kept as it is, as places are found by its parts' identity."""
    if is_flat_fact(term):
        return FullClause(term, "true", True, origin) if origin else Clause(term)
    renamed: dict[Var, Term] = {}
    if origin is None:
        term = copy(term, renamed)
    head, body = head_and_body(term)
    if type(body) is str and body == "true":
        if origin is None and not renamed:
            return Clause(head)
        return FullClause(head, body, is_ground(head), origin)
    pending = [body]
    while pending:
        goal = pending.pop()
        if type(goal) not in (tuple, str, Var):
            raise type_error("callable", body)
        if type(goal) is tuple and indicator(goal) in CONTROL_CONSTRUCTS:
            pending += goal[1:]
    return FullClause(head, ("call", body) if type(body) is Var else body, False, origin)


def _indicator_term(key: Key) -> Term:
    return ("/", *key)


class Database:
    def __init__(self, on_redefined: Callable[[Key], None]) -> None:
        self.predicates: dict[Key, Predicate] = {}
        self.generation = 0  # moves when anything but a dynamic predicate's facts changes
        self.changes = 0  # moves when anything changes
        self._on_redefined = on_redefined
        self._journals: list[Journal] = []

    def _record(self, key: Key) -> None:
        self.changes += 1
        if self._journals and key not in self._journals[-1].saved:
            old = self.predicates.get(key)
            self._journals[-1].saved[key] = _Saved.of(old) if old else None

    def redefine(self, key: Key) -> Predicate:
        """The predicate, made if need be, and open to any change that the caller makes at once."""
        predicate = self.predicates.get(key)
        if predicate is None and is_protected(key):
            raise permission_error("modify", "static_procedure", _indicator_term(key))
        self._record(key)
        if predicate is None:
            predicate = self.predicates[key] = Predicate(*key)
        if self._journals:
            self._journals[-1].redefined.add(key)
        self.generation += 1
        self._on_redefined(key)
        return predicate

    def dynamic(self, key: Key) -> Predicate:
        """The predicate that an assert or a retract may change."""
        predicate = self.predicates.get(key)
        if predicate is None:
            predicate = self.redefine(key)
            predicate.dynamic = True
        elif not predicate.dynamic:
            if predicate.count:
                raise permission_error("modify", "static_procedure", _indicator_term(key))
            self.redefine(key).dynamic = True
        return predicate

    def add(self, clause: Clause, at_front: bool = False) -> None:
        head = clause.head
        key = (head[0], len(head) - 1) if type(head) is tuple else (head, 0)
        predicate = self.predicates.get(key)
        (predicate if predicate and predicate.dynamic else self.dynamic(key)).add(clause, at_front)
        self.changes += 1
        if self._journals and key not in self._journals[-1].saved:
            self._journals[-1].added.append((key, clause))
        if not clause.ground and clause.body != "true":
            self.generation += 1

    def erase(self, predicate: Predicate, clause: Clause) -> None:
        self.changes += 1
        if self._journals and (predicate.name, predicate.arity) not in self._journals[-1].saved:
            self._record(predicate.key)
        predicate.erase(clause)
        if not clause.ground and clause.body != "true":
            self.generation += 1

    def erase_all(self, predicate: Predicate) -> None:
        self._record(predicate.key)
        if predicate.not_ground:
            self.generation += 1
        predicate.clear()

    def replace(self, key: Key, clauses: Iterable[Clause]) -> None:
        clauses = list(clauses)
        self.redefine(key).replace(clauses)

    def remove(self, key: Key) -> None:
        self.redefine(key)
        del self.predicates[key]

    def checkpoint(self) -> Journal:
        self._journals.append(Journal(self.generation))
        return self._journals[-1]

    def rollback(self, checkpoint: Journal) -> None:
        """Undo every change since a checkpoint, which stays usable.

        If only the facts of dynamic predicates changed, compiled code and the generation stand.
        """
        while True:
            journal = self._journals[-1]
            if journal.saved or journal.added:
                self._undo(journal)
            if journal is checkpoint:
                return
            self._journals.pop()

    def release(self, checkpoint: Journal) -> None:
        """Roll back to a checkpoint, and be done with it."""
        self.rollback(checkpoint)
        self._journals.pop()

    def _undo(self, journal: Journal) -> None:
        self.changes += 1
        if self.generation != journal.generation:
            journal.generation = self.generation = self.generation + 1
        for key in journal.redefined:
            self._on_redefined(key)
        for key, saved in journal.saved.items():
            if saved is None:
                self.predicates.pop(key, None)
                continue
            predicate = self.predicates.get(key) or self.predicates.setdefault(key, Predicate(*key))
            predicate.dynamic, predicate.tabled = saved.dynamic, saved.tabled
            predicate.table_modes, predicate.table_plan = saved.table_modes, saved.table_plan
            predicate.replace(saved.clauses)
        for key, clause in journal.added:
            self.predicates[key].erase(clause)
        journal.added, journal.saved, journal.redefined = [], {}, set()
