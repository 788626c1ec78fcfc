"""Turning an entry of a Bayesian network's table, named as `(node(wet, yes) :- node(rain, no))`."""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from math import fsum, isclose
from typing import NamedTuple

from ...model.networks import NODE
from ...prolog.database import head_and_body
from ...prolog.messages import show
from ...terms.errors import PrologError, explained
from ...terms.term import Term, conjunction, deref, is_compound, operands
from ..machine import NotebookMachine


class Entry(NamedTuple):
    rule: int
    row: int
    state: int


def refusal(message: str) -> PrologError:
    return explained(("domain_error", "sweep", "ranges"), message)


def entry_for(machine: NotebookMachine, target: Term) -> Entry | None:
    """None if the target is no variable of a network."""
    head, body = head_and_body(target)
    if not is_compound(head, *NODE):
        return None
    name, state = map(deref, head[1:])
    for rule, table in machine.model.tables.items():
        if table.variable == name:
            causes = [goal for goal in operands(body, ",") if is_compound(goal, *NODE)]
            given = {deref(goal[1]): deref(goal[2]) for goal in causes}
            row = table.row_of([given.get(parent, "") for parent in table.parents])
            if row is not None and state in table.states and len(causes) == len(table.parents):
                return Entry(rule, row, table.states.index(state))
            first = [(NODE[0], *pair) for pair in zip(table.parents, table.given(0), strict=True)]
            atom = (NODE[0], name, table.states[0])
            example = show(machine, (":-", atom, conjunction(first)) if first else atom)
            raise refusal(
                f"Name one entry of the table of {name}, by a state of it and of each parent,"
                f" as in ({example})."
            )
    return None


def chance(machine: NotebookMachine, entry: Entry) -> float:
    return machine.model.tables[entry.rule].row(entry.row)[entry.state]


def shared_out(old: Sequence[float], given: dict[int, float]) -> list[float]:
    """The other outcomes, and the chance of none, share what is left in their old proportions."""
    others, left = 1 - fsum(old[position] for position in given), 1 - fsum(given.values())
    scale = max(left, 0) / others if others > 0 else 0
    return [given.get(position, p * scale) for position, p in enumerate(old)]


@contextmanager
def with_entries(machine: NotebookMachine, values: dict[Entry, Term]) -> Iterator[None]:
    """Inside this, the network's tables have these entries."""
    if not values:
        yield
        return
    tables, before = machine.model.tables, machine.savepoint()
    original = dict(tables)
    try:
        for rule, row in {entry[:2] for entry in values}:
            table = tables[rule]
            given = {e.state: float(p) for e, p in values.items() if e[:2] == (rule, row)}
            new, chances = _row_with(table.row(row), given), array("d", table.chances)
            chances[row * len(new) : (row + 1) * len(new)] = array("d", new)
            tables[rule] = replace(table, chances=chances)
        # What was compiled or remembered from the old tables goes with a change of clauses.
        machine.replace_clauses(*NODE, list(machine.predicates[NODE].clauses))
        yield
    finally:
        tables.update(original)
        machine.restore(before, release=True)
        machine.tables.abolish()


def _row_with(old: list[float], given: dict[int, float]) -> list[float]:
    rest = [position for position in range(len(old)) if position not in given]
    if not any(old[position] for position in rest):  # they have no proportions to keep
        old = [1 / len(old)] * len(old)
    new = shared_out(old, given)
    if not isclose(fsum(new), 1, abs_tol=1e-4):
        raise refusal(f"A row of a table must add up to 1, and this setting gives {fsum(new):g}.")
    return new
