"""The buttons on an answer. Each is a goal for the page to run in the same cell."""

from typing import TYPE_CHECKING

from ...inference.exact import can_be_exact
from ...terms.errors import PrologError
from ...terms.reader import read_term
from .stream import Item

if TYPE_CHECKING:
    from ...prolog.machine import Machine

_LONGEST_QUESTION = 100_000


def actions_for(machine: "Machine", report: Item) -> list[Item]:
    if report["type"] not in ("estimate", "probability") or report.get("value") is None:
        return []
    query, evidence = f"({report['query']})", f"({report.get('evidence') or 'true'})"
    if len(query) + len(evidence) > _LONGEST_QUESTION:
        return []
    if report["type"] == "probability":
        return [{"kind": "why", "label": "Why?", "goal": f"\\+ \\+ why({query}, {evidence})"}]
    try:
        if not can_be_exact(machine, read_term(f"{query}, {evidence}", machine.operators).term):
            return []
    except PrologError:  # the question holds something that does not read back
        return []
    if report["quantity"] == "probability":
        goal = f"exact_prob({query}, {evidence}, Exact)"
    elif report["failuresAddZero"]:
        goal = f"exact_expectation({query}, ({report['argument']}), Exact)"
    else:
        goal = f"exact_expectation({query}, {evidence}, ({report['argument']}), Exact)"
    return [{"kind": "exact", "label": "Check exactly", "goal": goal}]
