"""Deciding whether a goal is worth running on columns. NumPy is not imported until one is.

Prolog is quicker on a few rows. So after a try that was declined, or did little, goals of that
kind go straight to Prolog for a while, and for twice as long after each further one.
"""

import sys
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, TypeVar

from ..prolog.clauses import Predicate
from ..prolog.compiler.collectors import MANY_FACTS, facts_behind
from ..prolog.registry import builtin
from ..terms.term import Compound, Term, Var, deref, extended, new_var
from .state import gate_of

if TYPE_CHECKING:
    from ..prolog.machine import Machine
    from .goals import Joins

Result = TypeVar("Result")

_FACTS_WORTH_AN_IMPORT = 2000
_WORTHWHILE_ROWS = 500
_CONNECTIVES = frozenset([",", "^", ";", "->"])


def _is_waiting(machine: "Machine", kind: Hashable) -> bool:
    wait = gate_of(machine).waits.get(kind)
    if wait is None or not wait[0]:
        return False
    wait[0] -= 1
    return True


def _attempt(
    machine: "Machine", kind: Hashable, goal: Term, run: Callable[["Joins"], Result]
) -> Result | None:
    gate = gate_of(machine)
    wait = gate.waits.setdefault(kind, [0, 0])
    wait[0] = wait[1] = 2 * wait[1] + 1
    facts = facts_behind(goal, machine.lookup) or []
    least = MANY_FACTS if "numpy" in sys.modules else _FACTS_WORTH_AN_IMPORT
    is_plain = not machine.linker.coroutining and machine.flags.get("prefer_rationals") != "true"
    if not gate.is_open or not is_plain or sum(p.count for p in facts) < least:
        return None
    from .codes import Declined
    from .recursion import TabledJoins

    joins = TabledJoins(machine)
    read = joins.store.facts_read
    try:
        result: Result | None = run(joins)
    except Declined:
        result = None
    if joins.codes.has_strange_floats:
        gate.store = None  # so that other goals can still use columns
        return None
    if result is not None and joins.rows >= _WORTHWHILE_ROWS + (joins.store.facts_read - read) // 2:
        del gate.waits[kind]
    return result


@builtin("'$rows'(+Collector, -Witness, -Answers) is semidet, pure")
def rows(machine: "Machine", collector: Term) -> tuple[Term, Term] | None:
    first = deref(collector[2])
    while type(first) is tuple and first[0] in _CONNECTIVES and len(first) == 3:
        first = deref(first[2 if first[0] == "^" else 1])
    if type(first) is not tuple:
        return None
    kind = (first[0], *[type(part) is Var and part.ref is None for part in first])
    if _is_waiting(machine, kind):
        return None

    def run(joins: "Joins") -> tuple[Term, Term]:
        from .collecting import collect

        return collect(joins, collector)

    return _attempt(machine, kind, collector[2], run)


def table_answers(
    machine: "Machine", predicate: Predicate, modes: str, inputs: Compound
) -> list[Term] | None:
    """A new table's answers, as the tabling engine would hold them; None to leave it to that."""
    if "o" not in modes or _is_waiting(machine, (predicate, modes)):
        return None
    given = iter(inputs[1:])
    arguments = [next(given) if mode == "i" else new_var() for mode in modes]
    goal = extended(predicate.name, tuple(arguments))
    outputs = [argument for argument, mode in zip(arguments, modes, strict=True) if mode == "o"]

    def run(joins: "Joins") -> list[Term]:
        from .collecting import instances

        return instances(joins, ("", *outputs) if len(outputs) > 1 else outputs[0], goal)

    return _attempt(machine, (predicate, modes), goal, run)
