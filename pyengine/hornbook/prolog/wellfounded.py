"""The well-founded semantics of tables, by the delays of Chen and Warren's SLG resolution.

`tnot/1` on a table that is still open succeeds, and leaves a *delay*. An answer that rests on
delays is conditional. When its tables complete, the conditions form a ground program, whose
well-founded model says which answers are true, which are dropped, and which stay undefined.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ..terms.errors import explained
from ..terms.term import Term
from ..terms.unify import on_backtrack


class Delay(NamedTuple):
    """That an atom holds, or that it does not. With no atom, it is known to be undefined."""

    atom: Hashable | None
    is_negative: bool = False
    goal: Term = "undefined"


Body: TypeAlias = tuple[Delay, ...]


class Delays:
    """Those of the proof so far. Backtracking takes them back."""

    def __init__(self) -> None:
        self.value: Body = ()
        self.needs_two_values: Callable[[], bool] = lambda: False

    def set(self, value: Body) -> None:
        before = self.value
        on_backtrack(lambda: setattr(self, "value", before))
        self.value = value

    def add(self, *more: Delay) -> None:
        if any(delay.atom is None for delay in more) and self.needs_two_values():
            message = (
                "An answer is undefined, neither true nor false, because of a cycle through "
                "tnot/1. In a probabilistic program every answer must be one or the other."
            )
            raise explained(("permission_error", "access", "undefined_answer", "tnot"), message)
        self.set((*self.value, *more))


def well_founded(rules: Mapping[Hashable, Sequence[Body]]) -> dict[Hashable, bool]:
    """The atoms that are true or false; the others are undefined. Each atom must be a key."""
    bodies = [(head, body) for head, its in rules.items() for body in its]
    uses = defaultdict(list)
    for number, (_, body) in enumerate(bodies):
        for delay in body:
            uses[delay.atom].append((number, delay.is_negative))
    missing = {number: len(body) for number, (_, body) in enumerate(bodies)}  # of the live rules
    live = {head: len(its) for head, its in rules.items()}
    truth: dict[Hashable, bool] = {}

    def settle(found: list[tuple[Hashable, bool]]) -> None:
        for atom, value in found:  # which grows
            if atom in truth:
                continue
            truth[atom] = value
            for number, is_negative in uses[atom]:
                head = bodies[number][0]
                if number in missing and value == is_negative:
                    del missing[number]
                    live[head] -= 1
                    found += [] if live[head] else [(head, False)]
                elif number in missing:
                    missing[number] -= 1
                    found += [] if missing[number] else [(head, True)]

    def unfounded() -> list[Hashable]:
        """The undecided atoms that could follow only from each other."""
        needs = {
            number: sum(
                d.atom is not None and not d.is_negative and d.atom not in truth
                for d in bodies[number][1]
            )
            for number in missing
            if bodies[number][0] not in truth
        }
        ready = [number for number, count in needs.items() if not count]
        founded = set()
        for number in ready:  # which grows
            if (head := bodies[number][0]) not in founded:
                founded.add(head)
                for user, is_negative in uses[head]:
                    if user in needs and not is_negative:
                        needs[user] -= 1
                        ready += [] if needs[user] else [user]
        return [atom for atom in rules if atom not in truth and atom not in founded]

    settle([(head, True) for head, body in bodies if not body])
    while atoms := unfounded():
        settle([(atom, False) for atom in atoms])
    return truth


def undefined_part(bodies: Sequence[Body], truth: Mapping[Hashable, bool]) -> Body:
    """Why an atom is undefined: what is undefined in the first of its rules that may hold."""
    body = next(b for b in bodies if all(truth.get(d.atom) != d.is_negative for d in b))
    return tuple([Delay(None, goal=delay.goal) for delay in body if delay.atom not in truth])
