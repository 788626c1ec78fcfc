"""What-if tables: a goal's outcome for each setting of its parameters, with charts."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from ...inference.estimates.digits import with_interval
from ...model.analysis import analysis_of
from ...prolog.registry import builtin
from ...terms.errors import PrologError
from ...terms.term import Term, Var, deref, is_compound, make_list, new_var
from ...terms.unify import mark, undo, unify
from ...terms.walk import copy, variables
from ..display.charts import label, number, series
from ..display.pictures import table_cell
from ..display.stream import Item, table_item
from ..machine import NotebookMachine
from .at_once import probabilities
from .entries import refusal, with_entries
from .knobs import MOST_SETTINGS, Knob, read_knobs, rules_for, with_rules

_FAILED = "failure"
_UNDEFINED = "undefined"


class _Row(NamedTuple):
    setting: tuple[Term, ...]
    outcomes: list[Term]
    interval: Sequence[float] | None  # of the last estimate, if the goal sampled
    impossible: PrologError | None = None  # the goal's evidence, at this setting


class _Experiment:
    """A goal with its knobs. Its outcomes are its other variables, or else its probability."""

    def __init__(self, machine: NotebookMachine, goal: Term, ranges: Term) -> None:
        self.machine = machine
        self.knobs = read_knobs(machine, ranges)
        names = {var: name for name, var in machine.query_variables.items()}
        inputs, used = {knob.variable for knob in self.knobs}, variables(goal)
        if idle := [k.name for k in self.knobs if k.variable and k.variable not in used]:
            raise refusal(f"The goal does not use {idle[0]}.")
        free = [var for var in used if var not in inputs]
        is_in_query = not free or any(var in names for var in used) or _is_event(machine, goal)
        self._outputs: list[Var] = [v for v in free if not names.get(v, "_").startswith("_")]
        self._outputs = self._outputs if is_in_query else free[-1:]
        if not self._outputs:
            self._outputs = [new_var()]
            # Left open, its other variables would have prob/2 answer for each value in turn.
            goal = ("prob", ("\\+", ("\\+", goal)) if free else goal, self._outputs[0])
            names[self._outputs[0]] = "Probability"
        self._goal, self._names = goal, names
        self.outcome_names: list[str] = []  # known once it has run
        self._reported: set[str] = set()  # the types of what the goal said

    def table(self, columns: list[str], rows: Sequence[Sequence[Term]]) -> Item:
        """The page has an `exact` one follow a dragged probability."""
        is_exact = self._reported & {"probability", "estimate", "posterior"} == {"probability"}
        return _table(columns, rows) | {"exact": is_exact}

    def run(self, settings: Sequence[tuple[Term, ...]]) -> list[_Row]:
        rows = self._at_once(settings) or self._one_by_one(settings)
        # What a sampler binds only in its worlds, such as the term to average, is no outcome.
        answered = [row.outcomes for row in rows if row.outcomes]
        kept = [
            i for i in range(len(self._outputs)) if any(type(o[i]) is not Var for o in answered)
        ]
        self.outcome_names = [self._names.get(self._outputs[i], "Result") for i in kept] or [
            "Result"
        ]

        def shown(row: _Row) -> list[Term]:
            if not row.outcomes:
                return [_UNDEFINED if row.impossible else _FAILED] * len(self.outcome_names)
            return [row.outcomes[i] for i in kept] or ["true"]

        return [row._replace(outcomes=shown(row)) for row in rows]

    def _at_once(self, settings: Sequence[tuple[Term, ...]]) -> list[_Row] | None:
        if any(knob.head is None for knob in self.knobs) or len(self._outputs) > 1:
            return None
        rules = [rules_for(self.machine, self.knobs, setting) for setting in settings]
        found = probabilities(self.machine, self._goal, rules)
        if not found:
            return None
        self._reported.add("probability")
        return [_Row(s, [p], None) for s, p in zip(settings, found, strict=True)]

    def _one_by_one(self, settings: Sequence[tuple[Term, ...]]) -> list[_Row]:
        machine = self.machine
        # Every row starts from the same random numbers, so that differences are the knobs' doing.
        start = machine.randomness.generator.getstate()
        rows: list[_Row] = []
        for setting in settings:
            machine.randomness.generator.setstate(start)
            rows.append(self._row(setting))
            progress = {"label": "Sweeping", "done": len(rows), "total": len(settings)}
            machine.report({"type": "progress", **progress, "unit": "settings"})
        if impossible := [row.impossible for row in rows if row.impossible]:
            if len(impossible) == len(rows):
                raise impossible[0]
            message = f"Where the outcome is {_UNDEFINED}, the evidence has probability 0."
            machine.report({"type": "warning", "message": message})
        return rows

    def _row(self, setting: tuple[Term, ...]) -> _Row:
        machine, report = self.machine, self.machine.reporter
        intervals = [None]

        def listen(item: Item) -> None:
            self._reported.add(item["type"])
            if item["type"] in ("estimate", "posterior"):
                intervals.append(item.get("interval"))
                for sentence in item.get("warnings") or ():
                    report({"type": "warning", "message": sentence})
            elif item["type"] in ("warning", "text", "diagnostic"):
                report(item)

        before, machine.reporter = mark(), listen
        try:
            entries = {k.entry: v for k, v in zip(self.knobs, setting, strict=True) if k.entry}
            with (
                with_rules(machine, rules_for(machine, self.knobs, setting)),
                with_entries(machine, entries),
            ):
                for knob, value in zip(self.knobs, setting, strict=True):
                    if knob.variable:
                        unify(knob.variable, value)
                found = copy(("", *self._outputs))[1:] if machine.once(self._goal) else ()
        except PrologError as error:
            if not _is_impossible_evidence(error.term):
                raise
            return _Row(setting, [], None, error)
        finally:
            machine.reporter = report
            undo(before)
        return _Row(setting, list(found), intervals[-1])


def _is_event(machine: NotebookMachine, goal: Term) -> bool:
    """Whether the goal is true in some worlds, rather than a question about them all."""
    return analysis_of(machine).of_goal(goal).chooses


def _is_impossible_evidence(ball: Term) -> bool:
    return is_compound(ball, "error", 2) and is_compound(deref(ball[1]), "impossible_evidence", 1)


@builtin("sweep(:Goal:apart, +Ranges, -Rows) is det, prints, draws")
def sweep(machine: NotebookMachine, goal: Term, ranges: Term) -> Term:
    """Show a table and a chart of Goal's outcome for every setting of one or two parameters, as in
    `sweep(wet, [rain = between(0, 1)], _)`. A range is `X = List`, `X = between(Low, High)` or
    `X = range(Low, High, Step)`; X is a variable of Goal, or an atom whose probability is varied.
    The outcome is Goal's other variables or, if it has none, its probability. Rows has a list for
    each setting. Three or more parameters are ranked instead, as `tornado/3` does."""
    experiment = _Experiment(machine, goal, ranges)
    knobs = experiment.knobs
    if len(knobs) > 2:
        return _rank(experiment)
    if (count := prod(len(knob.values) for knob in knobs)) > MOST_SETTINGS:
        raise refusal(f"That is {count:,} settings, and the limit is {MOST_SETTINGS:,}.")
    rows = experiment.run(list(product(*[knob.values for knob in knobs])))
    columns = [*(knob.name for knob in knobs), *experiment.outcome_names]
    cells = [[*row.setting, *row.outcomes] for row in rows]
    if any(row.interval for row in rows):
        columns += ["95% from", "95% to"]
        cells = [[*row.setting, *row.outcomes[:-1], *_estimate(row)] for row in rows]
    machine.report(experiment.table(columns, cells))
    if any(number(row.outcomes[-1]) is not None for row in rows):
        machine.report(_lines(knobs, experiment.outcome_names[-1], rows))
    return make_list([make_list([*row.setting, *row.outcomes]) for row in rows])


def _estimate(row: _Row) -> list[Term]:
    """The last outcome and the interval, with no more digits than the samples support."""
    outcome = row.outcomes[-1]
    if not row.interval or any(number(end) is None for end in row.interval):
        return [outcome, "", ""]
    low, high = row.interval
    is_estimate = type(outcome) is float and low <= outcome <= high
    middle, *ends = map(float, with_interval(outcome if is_estimate else low, low, high))
    return [middle if is_estimate else outcome, *ends]


def _table(columns: list[str], rows: Sequence[Sequence[Term]]) -> Item:
    """Twelve digits hide the noise of floating point, which would make the columns ragged."""
    cells = [[float(f"{x:.12g}") if type(x) is float else x for x in row] for row in rows]
    return table_item(columns, [list(map(table_cell, row)) for row in cells])


def _lines(knobs: list[Knob], outcome: str, rows: list[_Row]) -> Item:
    """The first knob along the axis, and a line for each value of the second."""
    first, *second = knobs
    category = any(number(value) is None for value in first.values)
    x = [label(value) for value in first.values] if category else first.values
    names = [f"{knob.name} = {label(value)}" for knob in second for value in knob.values]
    lines = [
        series(
            name,
            "bar" if category else "line",
            x,
            [r.outcomes[-1] for r in rows[i :: len(names) or 1]],
        )
        for i, name in enumerate(names or [outcome])
    ]
    axes = {"x": {"label": first.name, "category": category}, "y": {"label": outcome}}
    return {"type": "chart", "series": lines, **axes, "rotated": False, "legend": bool(second)}


@builtin("tornado(:Goal:apart, +Ranges, -Rows) is det, prints, draws")
def tornado(machine: NotebookMachine, goal: Term, ranges: Term) -> Term:
    """Rank parameters by how far each alone moves Goal's outcome, in a table and a tornado chart.
    Goal and Ranges are those of `sweep/3`. While one moves, each other probability is the model's
    own and each other variable is at its middle value. Rows has `[Name, Least, Greatest]`."""
    return _rank(_Experiment(machine, goal, ranges))


def _rank(experiment: _Experiment) -> Term:
    knobs = experiment.knobs
    usual = tuple(knob.usual for knob in knobs)
    moved = [(*usual[:i], v, *usual[i + 1 :]) for i, knob in enumerate(knobs) for v in knob.values]
    rows = experiment.run([usual, *moved])
    if any(number(row.outcomes[-1]) is None for row in rows):
        raise refusal("To be ranked, the goal must give a number for every setting.")
    base, *outcomes = [row.outcomes[-1] for row in rows]
    spans = []
    for knob in knobs:
        own, outcomes = outcomes[: len(knob.values)], outcomes[len(knob.values) :]
        spans.append((knob.name, min(base, *own), max(base, *own)))
    spans.sort(key=lambda span: span[1] - span[2])
    outcome = experiment.outcome_names[-1]
    middles = ", ".join(f"{k.name} = {label(k.usual)}" for k in knobs if k.variable)
    caption = f"With every parameter as usual{f' ({middles})' if middles else ''}, "
    caption += f"{outcome} is {base:.6g}."
    if (interval := rows[0].interval) and None not in interval:
        caption += f" Each figure is an estimate, to about ±{(interval[1] - interval[0]) / 2:.2g}."
    table = experiment.table(["Parameter", f"Least {outcome}", f"Greatest {outcome}"], spans)
    experiment.machine.report(table | {"caption": caption})
    names = [span[0] for span in spans]
    bars = [
        series(side, "bar", names, [span[index] - base for span in spans]) | {"stack": 0}
        for index, side in ((1, "least"), (2, "greatest"))
    ]
    axes = {"x": {"category": True}, "y": {"label": f"Change in {outcome} from {base:.4g}"}}
    experiment.machine.report(
        {"type": "chart", "series": bars, **axes, "rotated": True, "legend": True}
    )
    return make_list([make_list(span) for span in spans])
