"""Why evidence was never met, where what kept it from being traced shows the likely cause."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ...terms.errors import PrologError, explained
from ...terms.term import Term, is_compound
from ...worlds.tracing.variables import SIMULTANEOUS
from .gaps import first_gap
from .tracing import predicates_behind

if TYPE_CHECKING:
    from ..machine import InferenceMachine

_NEVER_MET = ("evaluation_error", "impossible_evidence")
_EQUATIONS = (
    "Each observed equation needs a drawn number of its own. Post linear equations together before"
    " the draws, as in {A + B = 1, A - B = 0.2}, a(A), b(B). Otherwise solve them and observe each"
    " draw, or give each equation its own noise."
)


@contextmanager
def explaining(machine: InferenceMachine, evidence: Term, obstacle: str | None) -> Iterator[None]:
    """Add the likely cause, if the samplers on the solver never meet the evidence."""
    try:
        yield
    except PrologError as error:
        if not (obstacle and is_compound(error.term, "error", 2) and error.term[1] == _NEVER_MET):
            raise
        untraced = f"It could not be traced: {obstacle}."
        said = f"The evidence was never met. {untraced}"
        if obstacle == SIMULTANEOUS:
            raise explained(_NEVER_MET, f"{said} {_EQUATIONS}") from None
        if gap := first_gap(evidence, predicates_behind(machine, evidence)):
            message = (
                f"{said} The likely cause is a gap, as in {gap.holder}, which only traced evidence"
                f" leaves unobserved. {gap.advice}."
            )
            raise explained(_NEVER_MET, message, gap.place) from None
        raise explained(_NEVER_MET, f"{error.term[2][2].text} {untraced}") from None
