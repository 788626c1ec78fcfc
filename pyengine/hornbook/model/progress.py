"""Whether a recursion can come back to the very call that it started from.

It cannot if, round every loop, some argument moves one way only: down a term, up a term, or along
the numbers. This is size-change analysis (Lee, Jones and Ben-Amram, 2001), except that growing
counts too, because the aim is to know where tabling would find no repeated call.
"""

from collections.abc import Hashable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from ..terms.order import compare
from ..terms.term import Term, Var, deref, indicator, is_compound, operands
from ..terms.walk import variables

_MOST_PATHS = 2_000


class Move(Enum):
    SAME = auto()
    SHRINKS = auto()
    GROWS = auto()
    FALLS = auto()
    RISES = auto()


class Step(NamedTuple):
    """A call: how each argument of the callee relates to each of the caller's."""

    caller: Hashable
    callee: Hashable
    moves: frozenset[tuple[int, int, Move]]


def step(caller: Hashable, head: Term, body: Term, callee: Hashable, goal: Term) -> Step:
    moves = set()
    if type(head) is tuple and type(goal) is tuple:
        derived = _derived(body)
        for source, old in enumerate(head[1:]):
            for target, new in enumerate(goal[1:]):
                if move := _move(deref(old), deref(new), derived):
                    moves.add((source, target, move))
    return Step(caller, callee, frozenset(moves))


def always_progresses(steps: Iterable[Step]) -> bool:
    single = set(steps)
    paths = set(single)
    pending = list(single)
    while pending:
        path = pending.pop()
        if path.caller == path.callee and _joined(path, path) == path:
            moved = any(i == j and move is not Move.SAME for i, j, move in path.moves)
            if not moved:
                return False
        for following in single:
            if following.caller == path.callee:
                longer = _joined(path, following)
                if longer not in paths:
                    paths.add(longer)
                    pending.append(longer)
        if len(paths) > _MOST_PATHS:
            return False
    return True


def _joined(first: Step, second: Step) -> Step:
    moves = frozenset(
        (source, target, later if earlier is Move.SAME else earlier)
        for source, middle, earlier in first.moves
        for start, target, later in second.moves
        if start == middle and (earlier is later or Move.SAME in (earlier, later))
    )
    return Step(first.caller, second.callee, moves)


def _move(old: Term, new: Term, derived: dict[tuple[Var, Var], Move]) -> Move | None:
    if type(old) is Var and type(new) is Var:
        return Move.SAME if old is new else derived.get((old, new))
    if compare(old, new) == 0:
        return Move.SAME
    if _contains(old, new):
        return Move.SHRINKS
    return Move.GROWS if _contains(new, old) else None


def _contains(whole: Term, part: Term) -> bool:
    pending = list(whole[1:]) if type(whole) is tuple else []
    while pending:
        inner = deref(pending.pop())
        if compare(inner, part) == 0:
            return True
        if type(inner) is tuple:
            pending += inner[1:]
    return False


def _derived(body: Term) -> dict[tuple[Var, Var], Move]:
    """How the goals of a body make one variable from another, as `M is N - 1` does."""
    links: list[tuple[Term, Term, Move]] = []
    pending = [body]
    while pending:
        for goal in operands(pending.pop(), ","):
            key = indicator(goal) if type(goal) is tuple else None
            if key in ((";", 2), ("->", 2), ("*->", 2)):
                pending += goal[1:]
            elif key == ("is", 2):
                links += _counted(goal[1], deref(goal[2]))
            elif key == ("succ", 2):
                links += [(goal[1], goal[2], Move.RISES), (goal[2], goal[1], Move.FALLS)]
            elif key in (("select", 3), ("selectchk", 3)):
                links.append((goal[2], goal[3], Move.SHRINKS))
            elif key == ("append", 3) and is_compound(deref(goal[2]), "[|]", 2):
                links.append((goal[1], goal[3], Move.GROWS))
            elif key == ("=", 2):
                for whole, built in (goal[1:], goal[:0:-1]):
                    for part in variables(built) if type(deref(built)) is tuple else ():
                        links += [(whole, part, Move.SHRINKS), (part, whole, Move.GROWS)]
    found: dict[tuple[Var, Var], Move] = {}
    disputed = set()
    for old, new, move in links:
        pair = (deref(old), deref(new))
        if type(pair[0]) is type(pair[1]) is Var and found.setdefault(pair, move) is not move:
            disputed.add(pair)
    return {pair: move for pair, move in found.items() if pair not in disputed}


def _counted(result: Term, sum_: Term) -> list[tuple[Term, Term, Move]]:
    if not (is_compound(sum_, "+", 2) or is_compound(sum_, "-", 2)):
        return []
    counter, amount = deref(sum_[1]), deref(sum_[2])
    if sum_[0] == "+" and type(amount) is Var:
        counter, amount = amount, counter
    if type(amount) not in (int, float) or amount == 0:
        return []
    return [(counter, result, Move.RISES if (amount > 0) == (sum_[0] == "+") else Move.FALLS)]
