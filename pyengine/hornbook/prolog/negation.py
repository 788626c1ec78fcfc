"""The predicates of library(wfs)."""

from ..terms.term import Term, conjunction, indicator
from ..terms.unify import mark, undo, unify
from ..terms.walk import copy
from .machine import Machine
from .registry import builtin, control
from .results import DEFERRED, FAIL, Native, Result, Signal, and_then, incomplete_table_error
from .table import Table
from .wellfounded import Delay


@control("$tnot(?Goal)", pure=True)
def tnot(machine: Machine, goal: Term) -> Result:
    tables, start = machine.tables, mark()
    negation = ("tnot", goal)
    delay = None
    tables.delays.set(())
    result = machine.call_whole(goal)
    while result is not FAIL:
        value = result[0] if type(result) is list else result
        if type(value) is not Signal:
            if not tables.delays.value:
                return FAIL
            delay = Delay(None)
        elif value is not DEFERRED:
            table = value.subject
            if type(table) is not Table or table.predicate.key != indicator(goal):
                raise incomplete_table_error(value)
            delay = tables.delay_negation(table)
        result = result[1](result) if type(result) is list else FAIL
    undo(start)
    if delay:
        tables.delays.add(delay._replace(goal=copy(negation)))
    return True


@builtin("undefined")
def undefined(machine: Machine) -> bool:
    """Succeeds, with an answer that is neither true nor false."""
    machine.tables.delays.add(Delay(None))
    return True


@control("call_delays(:Goal, ?Condition)", pure=True)
def call_delays(machine: Machine, goal: Term, condition: Term) -> Result:
    """Call Goal. Condition is `true` for a true answer; for an undefined one, it is a conjunction
    of the undefined `tnot/1` and `undefined` goals that the answer rests on."""
    delays = machine.tables.delays
    outer = delays.value
    delays.set(())

    def finish(*_: Term) -> Result:
        goals = conjunction([delay.goal for delay in delays.value])
        delays.set(outer)
        return unify(condition, goals) or FAIL

    return and_then(machine.call_whole(goal), Native(finish), ("",))
