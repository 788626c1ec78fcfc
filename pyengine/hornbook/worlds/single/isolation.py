"""Every world starts from the same state: what one stores is gone in the next."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...model.analysis import analysis_of
from ...prolog.clauses import Predicate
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
    analysis, tables = analysis_of(machine), machine.tables
    traits = analysis.of_goal(goals)
    stores = traits.changes_state or traits.open

    def differs_by_world(predicate: Predicate) -> bool:
        its = analysis.of_predicate(predicate)
        if its.random or not stores:
            return its.random
        return its.impure or any(callee.dynamic for callee in analysis.reach_of([predicate]))

    by_world = [p for p in machine.predicates.values() if p.tabled and differs_by_world(p)]
    saved = machine.savepoint() if stores else None
    switches, settings = machine.switches, machine.model.settings.copy()
    declared = switches.declared.copy()

    def reset() -> None:
        if saved is not None:
            machine.restore(saved)
            machine.model.settings.update(settings)
            if len(switches.declared) != len(declared):
                switches.declared, switches.known = declared.copy(), {}
        if by_world:
            tables.abolish(by_world)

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
