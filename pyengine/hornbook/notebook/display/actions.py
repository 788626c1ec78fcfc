"""The buttons on an answer. Each is a goal for the page to run in the same cell."""

import re
from typing import TYPE_CHECKING

from ...inference.exact import can_be_exact
from ...model.analysis import analysis_of
from ...terms.errors import PrologError
from ...terms.reader import read_term
from .stream import Item

if TYPE_CHECKING:
    from ..machine import NotebookMachine

_LONGEST_QUESTION = 100_000


def stored_state(machine: "NotebookMachine") -> object:
    """A value that differs once a query has changed anything that an answer can depend on."""
    stored = machine.global_state
    return (
        machine.database.changes,
        dict(machine.model.settings),
        len(machine.switches.declared),
        [(key, id(value)) for key, value in (*stored.variables.items(), *stored.flags.items())],
    )


def at_question(number: int, action: Item) -> Item:
    """The action for the program as its query had it when it made its report of this number."""
    return action | {"goal": f"% At question {number}:\n{action['goal']}"}


def question_of(goal: str) -> int | None:
    marked = re.match(r"% At question (\d{1,9}):\n", goal)
    return int(marked[1]) if marked else None


def actions_for(machine: "NotebookMachine", report: Item) -> list[Item]:
    if report["type"] not in ("estimate", "probability") or report.get("value") is None:
        return []
    query, evidence = f"({report['query']})", f"({report.get('evidence') or 'true'})"
    if len(query) + len(evidence) > _LONGEST_QUESTION:
        return []
    try:
        question = read_term(f"{query}, {evidence}", machine.operators).term
    except PrologError:  # the question holds something that does not read back
        return []
    if report["type"] == "probability":
        traits = analysis_of(machine).of_goal(question)
        if traits.switches and traits.recursive:
            return []  # a grammar has too many ways to be explained choice by choice
        return [
            {"kind": "why", "label": "Why?", "goal": f"\\+ \\+ why({query}, {evidence})"},
            {"kind": "draw", "label": "Draw", "goal": f"\\+ \\+ network({query}, {evidence})"},
        ]
    if not can_be_exact(machine, question):
        return []
    if report["quantity"] == "probability":
        goal = f"exact_prob({query}, {evidence}, Exact)"
    elif report["failuresAddZero"]:
        goal = f"exact_expectation({query}, ({report['argument']}), Exact)"
    else:
        goal = f"exact_expectation({query}, {evidence}, ({report['argument']}), Exact)"
    return [{"kind": "exact", "label": "Check exactly", "goal": goal}]
