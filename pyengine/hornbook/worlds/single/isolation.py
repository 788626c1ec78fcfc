"""Every world starts from the same state: what one stores is gone in the next."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...model.analysis import analysis_of
from ...prolog.proof_state import START
from ...terms.term import Term
from ...terms.unify import mark, undo
from ..machine import WorldsMachine


@contextmanager
def isolated(machine: WorldsMachine, goals: Term) -> Iterator[Callable[[], None]]:
    """Make ready to run these goals in one world after another, and leave no trace of them.

    It gives a function to call before each run of a goal. `goals` is all that will run, with any
    `findall` that is put around a query.
    """
    analysis, tables, database = analysis_of(machine), machine.tables, machine.database
    traits = analysis.of_goal(goals)
    stores = traits.changes_state or traits.open
    by_world = [
        predicate
        for predicate in machine.predicates.values()
        if predicate.tabled and (stores or analysis.of_predicate(predicate).random)
    ]
    random = [p for p in by_world if (its := analysis.of_predicate(p)).random or its.impure]
    saved = machine.savepoint() if stores else None
    switches, settings = machine.switches, machine.model.settings.copy()
    declared, changes = switches.declared.copy(), database.changes

    def reset() -> None:
        nonlocal changes
        if saved is not None:
            has_changed = database.changes != changes
            machine.restore(saved)
            machine.model.settings.update(settings)
            if len(switches.declared) != len(declared):
                switches.declared, switches.known = declared.copy(), {}
            if has_changed:
                changes = database.changes
                tables.abolish(by_world)
        if random:
            tables.abolish(random)

    start, counts = mark(), tables.guards.counts
    tables.proof_state.set(START)
    tables.guards.counts = traits.counts
    try:
        with tables.set_aside(by_world):
            yield reset
        undo(start)
    finally:
        tables.guards.counts = counts
        if saved is not None:
            reset()
            machine.restore(saved, release=True)
