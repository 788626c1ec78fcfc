"""A table as a predicate, which must leave a builtin of the same name working."""

from collections.abc import Sequence

from ...prolog.database import make_clause
from ...prolog.machine import Machine
from ...terms.errors import PrologError
from ...terms.term import NIL, Term, conjunction, new_var
from ...terms.writer import format_term
from ..python.values import to_rows
from .reader import Dataset


def is_definable(name: str, arity: int) -> bool:
    try:
        Machine().set_facts(name, arity, [])
    except PrologError:
        return False
    return True


def name_of(table: Dataset) -> str:
    """The table's own name, unless that is one of the few that no program may take."""
    own = table.predicate
    return own if is_definable(own, len(table.columns)) else f"data_{own}"


def as_text(table: Dataset) -> str:
    name = name_of(table)
    return "".join(f"{format_term((name, *row), quoted=True)}.\n" for row in to_rows(table.rows))


def define(machine: Machine, name: str, arity: int, rows: Sequence[Sequence[Term]]) -> bool:
    """Make the rows a predicate. Returns whether it shares its name with a builtin.

    A table holds only atoms and numbers. So a call with anything else, or with a goal where the
    builtin takes one, cannot be meant for the table, and goes to the builtin.
    """
    is_taken = (name, arity) not in machine.predicates and machine.lookup(name, arity) is not None
    declaration = machine.declaration((name, arity)) if is_taken else None
    machine.set_facts(name, arity, rows)
    if is_taken:
        head = (name, *[new_var() for _ in range(arity)])
        tests: list[Term] = [t for a in head[1:] for t in (("compound", a), ("==", a, NIL))]
        for argument, declared in zip(head[1:], declaration.arguments if declaration else ()):  # noqa: B905
            if declared.mode == ":" or declared.name == "Query":
                is_goal = ("current_predicate", ("/", argument, declared.further))
                tests.append((",", ("atom", argument), is_goal))
        is_for_builtin = tests.pop()
        while tests:
            is_for_builtin = (";", tests.pop(), is_for_builtin)
        # Inside any library, a name means the builtin.
        body = conjunction([is_for_builtin, "!", (":", "lists", head)])
        machine.database.add(make_clause((":-", head, body)), True)
    return is_taken
