"""The answers of one tabled call, and those who wait for them."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from typing import Any

from ..terms.errors import explained
from ..terms.term import Compound, Term, Var
from ..terms.walk import copy
from .clauses import Predicate
from .moded_answers import ModedAnswers
from .results import (
    Frames,
    Native,
    Result,
    Signal,
    and_then,
    exhausted,
    solutions_of,
)
from .wellfounded import Body, Delay, Delays, undefined_part, well_founded


class Table:
    """An answer is the call's value; if the inputs hold variables, `("-", value, variables)`."""

    __slots__ = (
        *("answers", "complete", "conditions", "consumers", "depth", "ground", "key", "known"),
        *("is_without_shortcut", "moded", "predicate", "stack", "yes_or_no"),
    )

    def __init__(self, predicate: Predicate, key: Hashable, stack: list[Table]) -> None:
        self.predicate = predicate
        self.key = key
        self.stack = stack
        self.depth = len(stack)
        self.answers: list[Term] = []  # None where a better moded answer took over
        self.known: dict[Hashable, int] = {}  # each answer's position
        # For each conditional answer by its position: the delays of each of its proofs.
        self.conditions: dict[int, list[Body]] = {}
        self.consumers: list[Consumer] = []
        self.moded: ModedAnswers | None = None
        self.ground = True
        self.complete = False
        self.yes_or_no = self.is_without_shortcut = False

    def cycle(self) -> str:
        tables = self.stack[self.depth :]
        names = list(dict.fromkeys(f"{t.predicate.name}/{t.predicate.arity}" for t in tables))
        return " -> ".join([*names, names[0]])


class Consumer:
    """The rest of a clause of `owner`, waiting for the answers of `source`."""

    __slots__ = ("delays", "frames", "owner", "queued", "seen", "source", "variables")

    def __init__(self, source: Table, owner: Table, frames: Frames, variables: Term) -> None:
        renamed: dict[Var, Term] = {}
        self.source = source
        self.owner = owner
        self.frames = [(rest, copy(held, renamed)) for rest, held in frames]
        self.variables = variables and copy(variables, renamed)
        self.delays: Body = ()
        self.seen = 0
        self.queued = True


class Component:
    """The tables from one depth up, which may have to be completed together."""

    __slots__ = ("oldest_needed", "work")

    def __init__(self, depth: int) -> None:
        self.oldest_needed = depth
        # The consumers to feed: a deque once there has been one. Most never need that large thing.
        self.work: Any = None

    def suspend(self, consumer: Consumer) -> None:
        self.oldest_needed = min(self.oldest_needed, consumer.source.depth)
        if self.work is None:
            self.work = deque()
        self.work.append(consumer)

    def take_in(self, inner: Component) -> None:
        self.oldest_needed = min(self.oldest_needed, inner.oldest_needed)
        if self.work is None or inner.work is None:
            self.work = inner.work if self.work is None else self.work
        elif len(self.work) < len(inner.work):
            inner.work.extendleft(reversed(self.work))
            self.work = inner.work
        else:
            self.work += inner.work


def answers_of(table: Table, delays: Delays) -> Result:
    if not table.complete:
        return [Signal(table), exhausted]
    if table.conditions:

        def give(position: int, _: Compound) -> Result:
            if position in table.conditions:
                delays.add(*table.conditions[position][0])
            return copy(table.answers[position])

        return and_then(solutions_of(range(len(table.answers))), Native(give), ("",))
    if not table.ground:
        return solutions_of(copy(answer) for answer in table.answers)
    return table.answers[0] if len(table.answers) == 1 else solutions_of(table.answers)


def decide(tables: list[Table], negated: set[Table]) -> None:
    """Drop the conditional answers that are false, and keep conditions only on the undefined."""
    rules: dict[Hashable, list[Body]] = {}
    for table in tables:
        atoms = [(table, position) for position in range(len(table.answers))]
        rules |= {atom: table.conditions.get(atom[1], [()]) for atom in atoms}
        if table in negated:
            rules[table] = [(Delay(atom),) for atom in atoms]
    truth = well_founded(rules)
    for table in tables:
        answers, table.answers, table.conditions = table.answers, [], {}
        for position, answer in enumerate(answers):
            if (atom := (table, position)) not in truth:
                table.conditions[len(table.answers)] = [undefined_part(rules[atom], truth)]
            if truth.get(atom, True):
                table.answers.append(answer)


def constrained_answer_error(predicate: Predicate) -> Exception:
    message = (
        f"An answer of the tabled {predicate.name}/{predicate.arity} still has constraints on its "
        "variables, which a table cannot keep. Bind or label them in its clauses."
    )
    return explained(("type_error", "free_of_attvar", ("/", *predicate.key)), message)
