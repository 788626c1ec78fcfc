"""A count, sum, maximum or minimum over a goal's answers, as a chain of running totals.

The lists of answers that worlds can have are exponentially many, and the totals seldom are.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from ...prolog.arithmetic import evaluate
from ...terms.errors import PrologError
from ...terms.term import CONS, NIL, Term, indicator, make_list
from ..sets import Outcomes, Worlds
from .diagram import FALSE, TRUE
from .formulas import Dependent, Formulas
from .variables import Total

Number: TypeAlias = int | float | None  # None before the first answer, where there is no zero

_ROWS_A_NODE = 4


def _extreme(name: str) -> Callable[[Number, Number], Number]:
    return lambda best, value: value if best is None else evaluate((name, best, value))


def running_totals(
    formulas: Formulas, summary: Term, answers: Outcomes, made: list[Total], limit: int
) -> Outcomes | None:
    """For each total, one list that has it. None if an answer is no number, or past the limit.
    The links of the chain join those `made`."""
    name, arity = indicator(summary)
    if arity > 1 or name not in ("count", "sum", "max", "min"):
        return None
    try:
        addends = [(1 if name == "count" else evaluate(term), of) for term, of in answers]
        found = _fold(formulas, name, addends, made, limit * _ROWS_A_NODE)
    except PrologError:
        return None  # it is raised again, in just the worlds that meet it
    if found is None:
        return None
    if name != "count":
        return [(make_list([] if total is None else [total]), worlds) for total, worlds in found]
    lists: list[Term] = [NIL]
    for _ in answers:
        lists.append((CONS, 1, lists[-1]))
    return [(lists[count], worlds) for count, worlds in found]


def _fold(
    formulas: Formulas, name: str, addends: Outcomes, made: list[Total], rows: int
) -> Outcomes | None:
    is_sum = name in ("count", "sum")
    add: Callable[[Term, Term], Number] = int.__add__
    if not is_sum:
        add = _extreme(name)
    elif any(type(value) is not int for value, _ in addends):
        add = lambda total, value: evaluate(("+", total, value))  # noqa: E731
    totals: list[Number] = [0 if is_sum else None]
    chain: Dependent | list[Worlds] = [TRUE]
    for values, options in _alternatives(formulas, addends):
        rows -= len(totals) * len(options)
        if rows < 0:
            return None
        after = [total if v is None else add(total, v) for total in totals for v in values]
        # 1 and 1.0 are different totals.
        keys = after if add is int.__add__ else [repr(total) for total in after]
        distinct = dict(zip(keys, after, strict=True))
        states = {key: state for state, key in enumerate(distinct)}
        totals = list(distinct.values())
        if options != [TRUE] or len(totals) < len(after):
            results = [states[key] for key in keys]
            made.append(chain := Total([chain, options], len(totals), len(formulas.gates), results))
    return list(zip(totals, formulas.states_of(chain), strict=True))


def _alternatives(
    formulas: Formulas, addends: Outcomes
) -> Iterator[tuple[list[Number], list[Worlds]]]:
    """Runs of addends of which each world has just one. None stands for adding nothing."""
    runs: list[tuple[Outcomes, Worlds]] = []
    for value, worlds in addends:
        if runs and formulas.both(runs[-1][1], worlds) == FALSE:
            run, some = runs.pop()
            runs.append(([*run, (value, worlds)], formulas.either(some, worlds)))
        else:
            runs.append(([(value, worlds)], worlds))
    for run, some in runs:
        options = [(None, none), *run] if (none := formulas.negate(some)) else run
        yield [value for value, _ in options], [worlds for _, worlds in options]
