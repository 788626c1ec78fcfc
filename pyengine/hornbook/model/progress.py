"""Whether a recursion can come back to the very call that it started from.

It cannot if, round every loop, some argument moves one way only: down a term, up a term, or along
the numbers. This is size-change analysis (Lee, Jones and Ben-Amram, 2001), except that growing
counts too, because the aim is to know where tabling would find no repeated call.
"""

from collections.abc import Hashable, Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from ..prolog.clauses import Clause
from ..prolog.core import CONTROL_CONSTRUCTS
from ..terms.order import compare
from ..terms.term import Term, Var, deref, indicator, is_compound, operands
from ..terms.walk import variables
from .sizes import Sizes, Smaller, exceeds

_MOST_PATHS = 2_000


class Way(Enum):
    NONE = auto()
    SHRINKS = auto()
    GROWS = auto()
    FALLS = auto()
    RISES = auto()


class Move(NamedTuple):
    """How an argument of a call relates to one of the caller's."""

    source: int
    target: int
    way: Way
    strictly: bool


class Step(NamedTuple):
    caller: Hashable
    callee: Hashable
    moves: frozenset[Move]


def step(caller: Hashable, clause: Clause, callee: Hashable, goal: Term, sizes: Sizes) -> Step:
    head, moves = clause.head, set()
    if type(head) is tuple and type(goal) is tuple:
        before = goals_before(goal, clause.body)
        smaller, counted = sizes.after(before), _counted(before)
        for source in range(1, len(head)):
            for target in range(1, len(goal)):
                found = _move(deref(head[source]), deref(goal[target]), smaller, counted)
                if found and (found[0] is not Way.SHRINKS or _is_input(head, before, goal, target)):
                    moves.add(Move(source, target, *found))
        moves.update(_generated(clause, goal))
    return Step(caller, callee, frozenset(moves))


def _generated(clause: Clause, goal: Term) -> Iterator[Move]:
    """`nat(N) :- nat(M), N is M + 1` has endless answers, which only Prolog's order can give."""
    goals = operands(clause.body, ",")
    counted = _counted(goals) if len(goals) == 2 else {}
    for position in range(1, min(len(goal), len(clause.head))):
        old, new = deref(goal[position]), deref(clause.head[position])
        if type(old) is type(new) is Var and (old, new) in counted:
            yield Move(position, position, counted[old, new], True)


def always_progresses(steps: Iterable[Step]) -> bool:
    single = set()
    for one in steps:
        if one.caller == one.callee and not one.moves:
            return False
        single.add(one)
    paths = set(single)
    pending = list(single)
    while pending:
        path = pending.pop()
        is_loop = path.caller == path.callee and _joined(path, path) == path
        if is_loop and not any(m.source == m.target and m.strictly for m in path.moves):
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
        Move(a.source, b.target, b.way if a.way is Way.NONE else a.way, a.strictly or b.strictly)
        for a in first.moves
        for b in second.moves
        if a.target == b.source and (a.way is b.way or Way.NONE in (a.way, b.way))
    )
    return Step(first.caller, second.callee, moves)


def _move(
    old: Term, new: Term, smaller: Smaller, counted: dict[tuple[Var, Var], Way]
) -> tuple[Way, bool] | None:
    if compare(old, new) == 0:
        return Way.NONE, False
    if type(old) is Var and type(new) is Var and (old, new) in counted:
        return counted[old, new], True
    shrinks, grows = exceeds(old, new, smaller), exceeds(new, old, smaller)
    if shrinks is None:
        return None if grows is None else (Way.GROWS, grows)
    return (Way.SHRINKS, shrinks) if grows is None else (Way.NONE, False)


def _is_input(head: Term, before: list[Term], goal: Term, position: int) -> bool:
    """Only a bound argument shrinks. In a left recursion, take what follows an output for one."""
    known = variables(("", *head[1:position]))
    return bool(before) or all(var in known for var in variables(("", *goal[1:position])))


def goals_before(wanted: Term, body: Term) -> list[Term]:
    """The plain goals that have succeeded whenever this one is called."""
    pending: list[tuple[Term, list[Term]]] = [(body, [])]
    while pending:
        goal, before = pending.pop()
        goal = deref(goal)
        if goal is wanted:
            return before
        if type(goal) is tuple and indicator(goal) in CONTROL_CONSTRUCTS:
            earlier = [] if goal[0] in (";", "|") else operands(goal[1], ",")
            pending += [(goal[2], before + earlier), (goal[1], before)]
        elif is_compound(goal, "\\+", 1):
            pending.append((goal[1], before))
    return []


def _counted(goals: list[Term]) -> dict[tuple[Var, Var], Way]:
    """How these goals make one number from another, as `M is N - 1` does."""
    links: list[tuple[Term, Term, Way]] = []
    for goal in goals:
        if is_compound(goal, "succ", 2):
            links += [(goal[1], goal[2], Way.RISES), (goal[2], goal[1], Way.FALLS)]
        elif is_compound(goal, "is", 2) and type(total := deref(goal[2])) is tuple:
            if indicator(total) not in (("+", 2), ("-", 2)):
                continue
            counter, amount = deref(total[1]), deref(total[2])
            if total[0] == "+" and type(amount) is Var:
                counter, amount = amount, counter
            if type(amount) in (int, float) and amount != 0:
                rises = (amount > 0) == (total[0] == "+")
                links.append((counter, deref(goal[1]), Way.RISES if rises else Way.FALLS))
    return {(old, new): way for old, new, way in links if type(old) is type(new) is Var}
