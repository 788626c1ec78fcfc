"""A query's bindings as an answer item."""

from collections import Counter
from collections.abc import Mapping
from itertools import count
from typing import TYPE_CHECKING

from ...prolog.attributes import attributes
from ...terms.errors import PrologError
from ...terms.term import CONS, Term, Var, deref, list_items, make_list, new_var
from ...terms.unify import mark, undo
from ...terms.walk import copy, is_cyclic, is_ground, variables
from ...terms.writer import format_term, variable_name
from ..library.cplint_util import histogram
from .charts import c3_chart, proper_list
from .pictures import draw_residuals, picture
from .stream import KEPT_CHARACTERS, SHOWN_BINDING, Item, LaterText

if TYPE_CHECKING:
    from ..machine import NotebookMachine

_FEWEST_FOR_A_HISTOGRAM = 2
_MOST_STEPS = 20_000


def answer_item(
    machine: "NotebookMachine", named: Mapping[str, Var], reports: list[Item], pictures: bool
) -> Item:
    shown, free, names = _visible(named)
    sampled = any(report.get("quantity") == "samples" for report in reports)
    bindings = []
    for name, value in shown.items():
        if type(value) is Var and names[value] == name:
            continue
        items = proper_list(value) if pictures else None
        if items and len(items) > SHOWN_BINDING and is_ground(value) and not is_cyclic(value):
            binding = _long_list(machine, name, items)
        else:
            binding = {"name": name, "text": _text(machine, value, names, priority=699)}
        if pictures and (drawn := picture(machine, value)):
            binding["picture"] = drawn
        elif pictures and sampled and (chart := _histogram(value)):
            binding["histogram"] = chart
        bindings.append(binding)
    return {
        "type": "answer",
        "bindings": bindings,
        "residuals": _residuals(machine, free, names, named),
        "reports": reports,
    }


def _long_list(machine: "NotebookMachine", name: str, items: list[Term]) -> Item:
    """Only the start of a list, because writing 100,000 samples takes longer than drawing them."""
    start = _text(machine, make_list(items[:SHOWN_BINDING]), {}, priority=699)
    kept, operators = copy(("", *items))[1:], machine.operators.copy()
    whole = LaterText(
        lambda: format_term(make_list(kept), operators, True, max_length=KEPT_CHARACTERS),
        len(start) * len(items) // SHOWN_BINDING,
    )
    return {"name": name, "text": start, "whole": whole}


def residuals(machine: "NotebookMachine", named: Mapping[str, Var]) -> list[str]:
    """The constraints that are still pending on an answer's variables."""
    free, names = _visible(named)[1:] if machine.linker.coroutining else ([], {})
    return _residuals(machine, free, names, named)


def _visible(named: Mapping[str, Var]) -> tuple[dict[str, Term], list[Var], dict[Var, str]]:
    shown = {name: deref(var) for name, var in named.items() if not name.startswith("_")}
    whole = ("", *shown.values())
    free = variables(whole)
    return shown, free, _names(named, free, _singletons(whole)) if free else {}


def _singletons(term: Term) -> set[Var]:
    """The unbound variables that appear once; none if the term is huge or cyclic."""
    counts: Counter[Var] = Counter()
    pending = [term]
    for _ in range(_MOST_STEPS):
        if not pending:
            return {var for var, count in counts.items() if count == 1}
        part = deref(pending.pop())
        if type(part) is tuple:
            pending += part[1:]
        elif type(part) is Var:
            counts[part] += 1
    return set()


def _text(machine: "NotebookMachine", term: Term, names: Mapping[Var, str], priority: int) -> str:
    return format_term(
        term, machine.operators, True, priority=priority, names=names, max_length=KEPT_CHARACTERS
    )


def _names(named: Mapping[str, Var], free: list[Var], once: set[Var]) -> dict[Var, str]:
    """The query's own name for each unbound variable, and `_A`, `_B` and so on for the others."""
    names: dict[Var, str] = {}
    for name in sorted(named, key=lambda name: not name.startswith("_")):
        if type(value := deref(named[name])) is Var:
            names[value] = name
    unused = (f"_{variable_name(number)}" for number in range(len(free) + len(named)))
    for var in free:
        if var in once and var not in names and var not in attributes:
            names[var] = "_"
        elif var not in names:
            names[var] = next(name for name in unused if name not in named)
    return names


def _residuals(
    machine: "NotebookMachine", free: list[Var], names: dict[Var, str], named: Mapping[str, Var]
) -> list[str]:
    undefined = ["undefined"] if machine.tables.delays.value else []
    if not free or not machine.linker.coroutining:
        return undefined
    copies, goals = new_var(), new_var()
    start = mark()
    try:
        machine.once(("copy_term", make_list(free), copies, goals))
        renamed = dict(zip(list_items(copies), (names[var] for var in free), strict=True))
        taken = {*names.values(), *named}
        unused = (name for n in count() if (name := f"_{variable_name(n)}") not in taken)
        renamed |= {var: next(unused) for var in variables(goals) if var not in renamed}
        draw_residuals(machine, list_items(goals), renamed)
        return [
            _text(machine, goal, renamed, priority=999) for goal in list_items(goals)
        ] + undefined
    finally:
        undo(start)


def _histogram(term: Term) -> Item | None:
    items = proper_list(term) if type(term) is tuple and term[0] == CONS else None
    if items is None or len(items) < _FEWEST_FOR_A_HISTOGRAM:
        return None
    try:
        return c3_chart(histogram(items))
    except PrologError:  # they are not numbers
        return None
