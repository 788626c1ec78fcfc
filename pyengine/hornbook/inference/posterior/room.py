"""Making room for a large fit. A page has 1 GB for the fits of all the programs that it keeps."""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING
from weakref import WeakSet

if TYPE_CHECKING:
    from ...worlds.tracing.sets import Trace
    from ..machine import InferenceMachine

# Bulk is in random variables, each of which takes a few kilobytes with its nodes.
LARGE = 5000
_NODES_A_VARIABLE, _NUMBERS_A_VARIABLE = 5, 400
_MOST_KEPT = 20_000  # beside a large fit

keepers: WeakSet[InferenceMachine] = WeakSet()


def bulk_of(trace: Trace, numbers_stored: int = 0) -> int:
    traced = max(len(trace.variables), trace.tape.size // _NODES_A_VARIABLE)
    return traced + numbers_stored // _NUMBERS_A_VARIABLE


def make_room() -> None:
    """Drop the bulkiest fits of every machine, until the rest take little."""
    machines = list(keepers)
    bulks = sorted([kept.bulk for machine in machines for kept in machine.fits])
    while sum(bulks) > _MOST_KEPT:
        bulkiest = bulks.pop()
        for machine in machines:
            machine.fits[:] = [kept for kept in machine.fits if kept.bulk < bulkiest]
    # A trace is full of cycles, and a running query seldom collects. Stopped fits go with them.
    gc.collect()
