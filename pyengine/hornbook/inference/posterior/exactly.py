"""Trying exact inference first, with an effort that costs little if it is wasted."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from ...terms.term import Term, is_compound, operands
from ...terms.unify import mark, undo, unify
from ...terms.walk import copy, is_ground
from ...worlds.diagrams.choices import NotExact, TooLarge
from ..exact.grounding import is_true
from ..exact.probability import answer_probabilities, log_probability
from .routes import Route

if TYPE_CHECKING:
    from ..machine import InferenceMachine

Result = TypeVar("Result")

METHOD, WHY = "exact", "Every choice is discrete, and they are few enough to sum over."
_EFFORT = 30_000  # gates and diagram nodes


def _attempt(route: Route, infer: Callable[[InferenceMachine], Result]) -> Result | None:
    """None if it is refused, or met a variable with an unbound key, which a fit can enumerate."""
    machine = route.machine
    if route.has_chains:
        return None
    reports: list[dict[str, Any]] = []
    reporter, warned = machine.reporter, machine.model.warned.copy()
    machine.reporter = reports.append
    try:
        result = infer(machine)
    except (NotExact, TooLarge):
        result = None
    finally:
        machine.reporter = reporter
    if result is None or (machine.model.warned != warned and not is_true(route.evidence)):
        machine.model.warned = warned
        return None
    for report in reports:
        if report["type"] != "progress":
            machine.report(report)
    return result


def probabilities(route: Route, query: Term, template: Term) -> list[tuple[Term, float]] | None:
    """The template of each answer, with its probability."""
    query, template = copy(("", query, template))[1:]
    evidence = ("\\+", ("\\+", route.evidence)) if _is_open(route.evidence) else route.evidence
    rows = _attempt(route, lambda m: answer_probabilities(m, query, evidence, effort=_EFFORT))
    if rows is None:
        return None
    found = []
    for answer, probability in rows:
        start = mark()
        unify(query, answer[1])
        found.append((copy(template), float(probability)))
        undo(start)
    return found


def _is_open(evidence: Term) -> bool:
    return not is_ground(evidence) and not any(
        is_compound(g, "do", 1) for g in operands(evidence, ",")
    )


def log_evidence(route: Route) -> float | None:
    return _attempt(route, lambda machine: log_probability(machine, route.evidence, _EFFORT))
