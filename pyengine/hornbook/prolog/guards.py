"""Recursion that nobody declared tabled, but in which a call may meet itself.

Such a call runs as Prolog runs it, an answer at a time, and its distinct answers are kept in that
order as a *stream*. A call that meets itself reads its own stream, which is just what Prolog would
find again. Only when it reaches the end, where Prolog would loop for ever, do tables take over.

A stream drops duplicates. A caller that could count them gets them all the same, by running the
clauses again, unless some call in the cycle meets itself: then each answer comes once.
"""

from collections.abc import Callable, Hashable
from functools import partial
from math import inf
from typing import NamedTuple

from ..terms.errors import PrologError
from ..terms.term import Compound, Term, Var, deref
from ..terms.unify import mark, undo
from ..terms.walk import copy, variables, variant_key
from .attributes import attributes
from .clauses import Predicate
from .results import DEFERRED, FAIL, Choice, Native, Result, Signal, and_then
from .watchdog import Interruption

Worker = Callable[[Compound], Result]

# How many answers to look through for a call that meets itself, before giving a duplicate.
_MOST_LOOKED_AHEAD = 60_000
_PAIRED = Native(lambda value, variables: ("-", value, variables))


class Subgoal(NamedTuple):
    """An answer is the call's value; if the inputs hold variables, `("-", value, variables)`."""

    predicate: Predicate
    modes: str
    key: Hashable
    worker: Worker
    inputs: Compound
    variables: Compound | None

    def run(self) -> Result:
        """Its answers, as plain Prolog gives them."""
        result = self.worker(self.inputs)
        return and_then(result, _PAIRED, self.variables) if self.variables else result


def answer_key(term: Term, numbered: dict[Var, int] | None = None) -> Hashable:
    """As `variant_key`, but an atom, an integer or a compound of those is its own key."""
    if type(term) is tuple:
        for part in term:
            if type(part) is not str and type(part) is not int:
                break
        else:
            return term
    key = variant_key(term, numbered)
    if len(key) == 1:
        return key[0] if type(key[0]) in (str, int) else key
    if tuple not in map(type, key[1:]):
        return (deref(term)[0], *key[1:])
    return key


def _is_constrained(term: Term) -> bool:
    return any(var in attributes for var in variables(term))


class _Stream:
    __slots__ = (
        *("answers", "complete", "cycle", "ground", "is_stuck", "known", "loops"),
        *("repeats_at", "running"),
    )

    def __init__(self, cycle: Hashable) -> None:
        self.cycle = cycle
        self.answers: list[Term] = []
        self.known: dict[Hashable, int] = {}
        self.ground = True
        self.complete = False
        self.running = False  # whether its clauses are looking for its next answer
        self.repeats_at: float = inf  # Prolog gives no duplicate among so many first answers
        self.loops = False  # it leads to a call of its cycle that meets itself
        self.is_stuck = False  # and Prolog would find no more answers

    def position_of(self, answer: Term) -> int:
        key = answer if type(answer) is str or type(answer) is int else answer_key(answer)
        position = self.known.setdefault(key, len(self.answers))
        if position == len(self.answers):
            renamed: dict[Var, Term] = {}
            self.answers.append(answer if key is answer else copy(answer, renamed))
            self.ground = self.ground and not renamed
        return position


class _Stuck(Exception):
    """Unwinds to the oldest running call of a cycle."""

    def __init__(self, cycle: Hashable) -> None:
        super().__init__()
        self.cycle = cycle


class _LookedEnough(Exception):
    pass


class Guards:
    def __init__(self, solve_by_tables: Callable[[Subgoal], Result]) -> None:
        self.solve_by_tables = solve_by_tables
        self.streams: dict[Predicate, dict[Hashable, _Stream]] = {}
        self.counts = True  # whether the goal that is running may tell duplicates apart
        self.running: list[_Stream] = []
        self.fuel: float = inf
        self.endless: set[Hashable] = set()  # cycles in which looking ahead found no end

    def call(self, subgoal: Subgoal) -> Result:
        if attributes and subgoal.variables and _is_constrained(subgoal.variables):
            return subgoal.run()  # its answers are its own
        streams = self.streams.get(subgoal.predicate)
        if streams is None:
            streams = self.streams[subgoal.predicate] = {}
        stream = streams.get(subgoal.key)
        if stream is None:
            stream = streams[subgoal.key] = _Stream(subgoal.predicate.table_plan.cycle)
        return _Reader(self, subgoal, stream, self.counts).advance()

    def counting(self, counts: bool, step: Callable[[], Result]) -> Result:
        """Take a step of a goal that can, or cannot, tell duplicates apart."""
        outer, self.counts = self.counts, counts
        try:
            return step()
        finally:
            self.counts = outer


def _retry(choice: Choice) -> Result:
    return choice[2]()


class _Reader:
    """One call's way through a stream. At the stream's end it runs the clauses itself."""

    __slots__ = ("counts", "guards", "live", "made", "position", "start", "stream", "subgoal")

    def __init__(self, guards: Guards, subgoal: Subgoal, stream: _Stream, counts: bool) -> None:
        self.guards, self.subgoal, self.stream, self.counts = guards, subgoal, stream, counts
        self.start = mark()
        self.position = 0
        self.live: Choice | None = None  # of its own run of the clauses
        self.made = 0  # the distinct answers of that run

    def advance(self) -> Result:
        stream, position = self.stream, self.position
        answers = stream.answers
        found = None
        stream.loops |= stream.running
        if position == len(answers) and not stream.complete:
            found = self._extend()
            if type(found) is list:  # not an answer to keep
                return found
        if self.counts and position >= stream.repeats_at and not stream.loops:
            found = None
            self._look_ahead()
            if not stream.loops:
                return self._with_duplicates(self.subgoal.run, position)
        if running := self.guards.running:
            caller = running[-1]
            caller.loops |= stream.loops and stream.cycle == caller.cycle
            if stream.repeats_at < inf and caller.repeats_at == inf:
                caller.repeats_at = len(caller.answers)
        if position == len(answers):
            return FAIL
        if found is None:
            self._let_go()
            found = answers[position] if stream.ground else copy(answers[position])
        self.position = position = position + 1
        may_repeat = self.counts and not stream.loops and stream.repeats_at < inf
        if stream.complete and position == len(answers) and not may_repeat:
            return found
        return [found, _retry, self.advance]

    def _let_go(self) -> None:
        self.live = None
        undo(self.start)

    def _extend(self) -> Result:
        """Add to the stream, or complete it. Returns a new answer if its bindings are in place."""
        guards, stream = self.guards, self.stream
        try:
            if stream.running or stream.is_stuck:
                raise _Stuck(stream.cycle)
            return self._run()
        except _Stuck as stuck:
            if stuck.cycle != stream.cycle:
                raise
            stream.loops = stream.is_stuck = True
            if any(caller.cycle == stream.cycle for caller in reversed(guards.running)):
                raise
        self._let_go()
        counts = self.subgoal.predicate.table_plan.counts
        result = guards.counting(counts, lambda: guards.solve_by_tables(self.subgoal))
        while result is not FAIL:
            answer = result[0] if type(result) is list else result
            if type(answer) is Signal:  # it is a part of a declared table's cycle
                return result
            stream.position_of(answer)
            result = result[1](result) if type(result) is list else FAIL
        stream.complete = True
        return None

    def _run(self) -> Result:
        guards, stream, subgoal = self.guards, self.stream, self.subgoal
        outer, guards.counts = guards.counts, subgoal.predicate.table_plan.counts
        stream.running = True
        guards.running.append(stream)
        try:
            if self.live is None:
                undo(self.start)
                self.made = 0
                result = subgoal.run()
            else:
                result = self.live[1](self.live)
            while result is not FAIL:
                guards.fuel -= 1
                if guards.fuel < 0:
                    raise _LookedEnough
                is_last = type(result) is not list
                answer = result if is_last else result[0]
                if type(answer) is Signal:
                    if answer is not DEFERRED:
                        raise _Stuck(stream.cycle)
                elif attributes and _is_constrained(answer):
                    break
                elif stream.position_of(answer) < self.made:
                    stream.repeats_at = min(stream.repeats_at, self.made)
                else:
                    self.made += 1
                    if len(stream.answers) > self.position:
                        self.live, stream.complete = None if is_last else result, is_last
                        return answer
                result = FAIL if is_last else result[1](result)
            else:
                stream.complete = True
                return None
        finally:
            guards.running.pop()
            guards.counts, stream.running = outer, False
        # A copy would lose the constraints, so from here on this call is plain Prolog's.
        return [answer, _retry, lambda: FAIL if is_last else result[1](result)]

    def _look_ahead(self) -> None:
        """Go on until it is known whether the call meets itself."""
        guards, stream = self.guards, self.stream
        self._let_go()
        if stream.cycle in guards.endless:
            return
        scout = _Reader(guards, self.subgoal, stream, False)
        scout.position = len(stream.answers)
        fuel = guards.fuel
        guards.fuel = min(fuel, _MOST_LOOKED_AHEAD)
        try:
            while not stream.complete and not stream.loops and type(scout._extend()) is not list:
                scout.position = len(stream.answers)
        except _LookedEnough:
            guards.endless.add(stream.cycle)
        except PrologError as error:  # it comes again in its turn, if the caller gets so far
            if isinstance(error, Interruption):
                raise
        finally:
            guards.fuel = fuel
        undo(self.start)

    def _with_duplicates(self, step: Callable[[], Result], skipped: int = 0) -> Result:
        while True:
            result = self.guards.counting(True, step)
            if type(result) is not list:
                return FAIL if skipped else result
            if result is FAIL:
                return FAIL
            step = partial(result[1], result)
            if result[0] is not DEFERRED:
                if not skipped:
                    return [result[0], _retry, partial(self._with_duplicates, step)]
                skipped -= 1
