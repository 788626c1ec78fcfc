"""A predicate's clauses, with hash indexes built on demand for the arguments that calls bind.

Clauses hang in chains of `[clause, next]` nodes. A running call keeps its node and the
predicate's version, and so sees the clauses as they were when it began.
"""

import heapq
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

from ..terms.place import Origin, Place
from ..terms.term import Compound, Term, Var, deref
from ..terms.walk import copy

Node: TypeAlias = Any
# The indexed positions, each negated if the key looks inside that argument.
Pattern: TypeAlias = tuple[int, ...]

ALIVE = (1 << 30) - 1  # the largest integer that Python compares on its fast path
_DEEP_KEY_LENGTH = 40
_UNLINK_DISTANCE = 8
_shared_place = lru_cache(maxsize=64)(Place)


class Clause:
    """A fact without variables that was asserted. There may be millions, so it holds little."""

    __slots__ = ("born", "died", "head", "rank")
    body: Term = "true"
    ground = True

    def __init__(self, head: Term) -> None:
        self.head = head
        self.born = self.rank = 0
        self.died = ALIVE

    @property
    def origin(self) -> Origin | None:
        return None

    def renamed(self) -> tuple[Term, Term]:
        return self.head, self.body


class Row(Clause):
    """One of a great many facts that were read. Of its text it keeps only where that starts."""

    __slots__ = ("_base", "_serial")

    def locate(self, place: Place) -> None:
        """Call this once it is added. Facts on successive lines share all but their number."""
        self._serial = self.born
        self._base = _shared_place(place.cell, place.line - self.born, place.column)

    @property
    def origin(self) -> Origin:
        return Origin(self._base._replace(line=self._base.line + self._serial))


class FullClause(Clause):
    """Its variables are never bound. `ground` marks a fact without any."""

    __slots__ = ("body", "calls", "code", "ground", "origin")
    origin: Origin | None

    def __init__(self, head: Term, body: Term, ground: bool, origin: Origin | None) -> None:
        super().__init__(head)
        self.body = body
        self.ground = ground
        self.origin = origin
        self.calls = 0
        self.code: dict[str, Callable[..., Any]] | None = None

    def renamed(self) -> tuple[Term, Term]:
        if self.ground:
            return self.head, self.body
        _, head, body = copy((":-", self.head, self.body))
        return head, body


def principal_key(term: Term) -> Hashable:
    """What two dereferenced terms share if they can unify; None for a variable."""
    kind = type(term)
    if kind is tuple:
        return (term[0], len(term))
    if kind is float:
        return (term,)
    return None if kind is Var else term


def _deep_key(term: Term) -> Hashable:
    """The first parts of a compound; None if there is a variable among them."""
    if type(term) is not tuple:
        return principal_key(term)
    key: list[Hashable] = []
    pending = [term]
    while pending and len(key) < _DEEP_KEY_LENGTH:
        part = deref(pending.pop())
        if type(part) is Var:
            return None
        key.append(principal_key(part))
        if type(part) is tuple:
            pending += part[_DEEP_KEY_LENGTH:0:-1]
    return tuple(key)


def _walk(node: Node) -> Iterator[Clause]:
    while node is not None:
        clause, node = node
        if clause.died == ALIVE:
            yield clause


def visible(node: Node, version: int) -> Iterator[Clause]:
    while node is not None:
        clause, node = node
        if clause.born <= version < clause.died:
            yield clause


class Index:
    """A chain for each key. Clauses with a variable in the way share the key None."""

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        self._only = abs(pattern[0]) if len(pattern) == 1 else 0
        self.first: dict[Hashable, Node] = {}
        self._last: dict[Hashable, Node] = {}  # of the chains that have had more than one node

    def key_of(self, head: Term) -> Hashable:
        if self._only and (type(key := head[self._only]) is int or type(key) is str):
            return key
        if not self.pattern:
            return ()
        keys = []
        for position in self.pattern:
            key = head[position] if position > 0 else _deep_key(head[-position])
            if position > 0 and type(key) is not str and type(key) is not int:
                key = principal_key(key)
            if key is None:
                return None
            keys.append(key)
        return keys[0] if len(keys) == 1 else tuple(keys)

    def fill(self, clauses: Sequence[Clause]) -> None:
        first, last = self.first, self._last
        first.clear()
        last.clear()
        for clause in reversed(clauses):
            key = self.key_of(clause.head)
            following = first.get(key)
            first[key] = [clause, following]
            if following is not None and following[1] is None:
                last[key] = following

    def add(self, clause: Clause, at_front: bool) -> None:
        key = clause.head[self._only] if self._only else None
        if type(key) is not int and type(key) is not str:
            key = self.key_of(clause.head) if self.pattern else ()
        chain = self.first.get(key)
        if chain is None:
            self.first[key] = [clause, None]
        elif at_front:
            self.first[key] = [clause, chain]
            self._last.setdefault(key, chain)
        else:
            last: Node = self._last.get(key, chain)
            last[1] = self._last[key] = [clause, None]

    def unlink(self, clause: Clause, distance: int) -> bool:
        """Remove a clause near its chain's start, copying what is before it for running calls."""
        key = clause.head[self._only] if self._only else None
        if type(key) is not int and type(key) is not str:
            key = self.key_of(clause.head) if self.pattern else ()
        node = self.first[key]
        if node[1] is None:
            del self.first[key]
            self._last.pop(key, None)
            return True
        before: list[Clause] = []
        while node[0] is not clause:
            if len(before) == distance:
                return False
            before.append(node[0])
            node = node[1]
        node = node[1]
        while node is not None and node[0].died != ALIVE:
            node = node[1]
        for earlier in reversed(before):
            if earlier.died == ALIVE:
                node = [earlier, node]
                if node[1] is None:
                    self._last[key] = node
        if node is None:
            del self.first[key]
            self._last.pop(key, None)
        else:
            self.first[key] = node
        return True


class TablePlan(NamedTuple):
    """How a tabled predicate's tables are kept."""

    cycle: tuple[str, int] | None = None  # if nobody declared it: the first predicate of its cycle
    counts: bool = False  # its clauses may tell duplicate answers apart
    carries_state: bool = False  # its proofs change the proof state


class Predicate:
    """Change one through the machine's database, which keeps compiled code and rollback in step."""

    def __init__(self, name: str, arity: int, module: str | None = None) -> None:
        self.name = name
        self.arity = arity
        self.module = module  # the library that defines it; None for the user's
        self.dynamic = False
        self.tabled = False
        self.table_modes: dict[int, Term] = {}  # how answers aggregate, by argument from 1
        self.table_plan = TablePlan()
        self.version = 0
        self.count = 0
        self.not_ground = 0
        # Every clause, with some that are erased: those put in front, last first, and the others.
        self._front: list[Clause] = []
        self._back: list[Clause] = []
        self._indexes: dict[Pattern, Index] = {}
        self._variables_at = [0] * (arity + 1)
        self._indexable: Sequence[int] | None = None
        self._every_position = tuple(range(1, arity + 1))
        self._still_linked = 0

    @property
    def key(self) -> tuple[str, int]:
        return self.name, self.arity

    @property
    def is_declared_tabled(self) -> bool:
        return self.tabled and self.table_plan.cycle is None

    @property
    def clauses(self) -> list[Clause]:
        return [clause for clause in self._front[::-1] + self._back if clause.died == ALIVE]

    def index(self, pattern: Pattern) -> Index:
        index = self._indexes.get(pattern)
        if index is None:
            index = Index(pattern)
            index.fill(self.clauses)
            self._indexes[pattern] = index
        return index

    def candidates(self, goal: Sequence[Term]) -> Node:
        """The chain of clauses that may match a goal. None in the goal stands for a variable."""
        pattern = []
        keys: list[Hashable] = []
        for position in self._indexable or self._choose_indexable():
            arg = goal[position]
            if type(arg) is Var:
                arg = deref(arg)
                if type(arg) is Var:
                    continue
            if type(arg) is str or type(arg) is int:
                pattern.append(position)
                keys.append(arg)
            elif arg is not None:
                deep = type(arg) is tuple and not self.not_ground and _deep_key(arg)
                pattern.append(-position if deep else position)
                keys.append(deep or principal_key(arg))
        index = self._indexes.get(indexed := tuple(pattern)) or self.index(indexed)
        node = index.first.get(keys[0] if len(keys) == 1 else tuple(keys))
        if not self.not_ground or None not in index.first:
            return node
        if node is None:
            return index.first[None]
        merged = heapq.merge(_walk(node), _walk(index.first[None]), key=attrgetter("rank"))
        node = None
        for clause in reversed(list(merged)):
            node = [clause, node]
        return node

    def equal_to(self, fact: Compound) -> Node:
        """`candidates` for a goal of atoms and integers, where every clause is a ground fact."""
        index = self._indexes.get(self._every_position) or self.index(self._every_position)
        return index.first.get(fact[1] if len(fact) == 2 else fact[1:])

    def visible(self, goal: Term) -> Iterator[Clause]:
        """The clauses that may match a goal, as they are now."""
        return visible(self.candidates(goal), self.version)

    def _choose_indexable(self) -> Sequence[int]:
        counts = self._variables_at
        tolerated = max(min(counts[1:], default=0), self.count // 10, min(self.count // 3, 2))
        self._indexable = [
            position
            for position in range(1, self.arity + 1)
            if not counts[position] or counts[position] <= min(tolerated, self.count - 1)
        ]
        return self._indexable

    def _tally(self, clause: Clause, change: int) -> None:
        self.not_ground += change
        self._indexable = None
        for position in range(1, self.arity + 1):
            if type(clause.head[position]) is Var:
                self._variables_at[position] += change

    def add(self, clause: Clause, at_front: bool = False) -> None:
        clause.born = clause.rank = self.version = self.version + 1
        if at_front:
            clause.rank = -clause.born
            self._front.append(clause)
        else:
            self._back.append(clause)
        self.count += 1
        if not clause.ground:
            self._tally(clause, 1)
        elif self.not_ground:
            self._indexable = None
        for index in self._indexes.values():
            index.add(clause, at_front)

    def erase(self, clause: Clause) -> None:
        if clause.died != ALIVE:
            return
        clause.died = self.version = self.version + 1
        self.count -= 1
        if not clause.ground:
            self._tally(clause, -1)
        for index in self._indexes.values():
            if not index.unlink(clause, _UNLINK_DISTANCE if index.pattern or self.count < 8 else 0):
                self._still_linked += 1
        most = self.count + _UNLINK_DISTANCE
        if self._still_linked > most:
            self._relink(self.clauses)
        elif len(self._front) + len(self._back) > 2 * most:
            self._front, self._back = [], self.clauses

    def clear(self) -> None:
        self.version += 1
        for clause in self.clauses:
            clause.died = self.version
        self.replace(())

    def replace(self, clauses: Iterable[Clause]) -> None:
        clauses = list(clauses)
        self.count = len(clauses)
        self.not_ground = 0
        self._variables_at = [0] * (self.arity + 1)
        self._indexable = None
        self.version += 1
        for rank, clause in enumerate(clauses, self.version):
            clause.born, clause.rank, clause.died = 0, rank, ALIVE
            if not clause.ground:
                self._tally(clause, 1)
        self.version += len(clauses)
        self._relink(clauses)

    def _relink(self, clauses: list[Clause]) -> None:
        self._front, self._back, self._still_linked = [], clauses, 0
        for index in self._indexes.values():
            index.fill(clauses)
