"""A learnt program as text, and as the report that every front shows."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from math import fsum
from typing import TYPE_CHECKING, Any, NamedTuple

from ..prolog.watchdog import Interruption
from ..terms.operators import Operators
from ..terms.term import Term, Var, indicator, operands
from ..terms.walk import variant_key
from ..terms.writer import format_term, number_text, variable_name
from .annotated import Annotated

if TYPE_CHECKING:
    from ..prolog.machine import Machine

_MOST_SHOWN = 200
_SECONDS_BETWEEN_REPORTS = 0.25


class Line(NamedTuple):
    """A clause, with how many examples are for and against it."""

    text: str
    support: float | None = None
    against: float | None = None
    errors: Sequence[float] = ()  # the standard error of each probability, where it is known


@dataclass
class Learnt:
    lines: list[Line]
    summary: str
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    text: str = ""  # the whole program, if it is more than the lines
    figures: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.text = self.text or "\n".join(line.text for line in self.lines)

    def item(self, *, printed: bool = False, partial: bool = False) -> dict[str, Any]:
        return {
            "type": "learnt",
            "summary": f"Partial: {self.summary}" if partial else self.summary,
            "notes": self.notes,
            "warnings": self.warnings,
            "clauses": [line._asdict() for line in self.lines[:_MOST_SHOWN]],
            "total": len(self.lines),
            "text": self.text,
            "printed": printed or partial,
            "partial": partial,
            "details": "" if printed or partial else _details(self.lines[:_MOST_SHOWN]),
            **self.figures,
        }


def _details(lines: Sequence[Line]) -> str:
    def counted(line: Line) -> str:
        if line.support is None or line.against is None:
            return line.text
        return f"{line.text}  [{line.support:.4g} for, {line.against:.4g} against]"

    return "\n".join(map(counted, lines))


@contextmanager
def watched(
    machine: "Machine", label: str, unit: str, so_far: Callable[[], tuple[int, Learnt | None]]
) -> Iterator[Callable[[], None]]:
    """Gives a function to call at each step. Progress is shown, and Stop keeps the best so far."""
    due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    def step() -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            done, best = so_far()
            progress = {"type": "progress", "label": label, "done": done, "total": None}
            shown = best and best.item(partial=True) | {"text": "", "cellText": ""}
            machine.report({**progress, "unit": unit, "best": shown})
            due = time.monotonic() + max(_SECONDS_BETWEEN_REPORTS, 10 * (time.monotonic() - now))

    try:
        yield step
    except (KeyboardInterrupt, Interruption):
        if best := so_far()[1]:
            machine.report(best.item(partial=True))
        raise


def rounded(probabilities: Sequence[float]) -> list[float]:
    """Six digits of each, which add up to no more than 1, and to 1 if the probabilities do."""
    shown = [float(f"{probability:.6g}") for probability in probabilities]
    if len(shown) > 1 and (fsum(shown) > 1 or fsum(probabilities) > 1 - 1e-9):
        shown = [
            round(probability, 6) if probability > 1e-4 else probability for probability in shown
        ]
        largest = shown.index(max(shown))
        shown[largest] = round(1 - fsum(shown) + shown[largest], 12)
    return shown


def clause_line(clause: Annotated, operators: Operators, *, problog: bool) -> str:
    """A clause on one line, in ProbLog's notation or in cplint's."""
    names = names_for(("", *clause.heads, clause.body), clause.names)

    def text(term: Term, priority: int) -> str:
        return format_term(term, operators, True, priority=priority, names=names)

    values = [chance.value for chance in clause.chances]
    if all(type(value) is float for value in values):
        chances = list(map(number_text, rounded(values)))
    else:
        chances = [text(value, 199) for value in values]
    heads = [text(head, 199 if chances else 1199) for head in clause.heads]
    for position, chance in enumerate(chances):
        head = heads[position]
        space = "" if head[0].isalnum() or head[0] in "'(" else " "
        heads[position] = f"{chance}::{space}{head}" if problog else f"{head}:{chance}"
    goals = [text(goal, 999) for goal in operands(clause.body, ",")]
    body = "" if indicator(clause.body) == ("true", 0) else " :- " + ", ".join(goals)
    line = "; ".join(heads) + body
    return line + ("." if line[-1].isalnum() or line[-1] in "_)]}'\"!" else " .")


def names_for(term: Term, given: Mapping[str, Var]) -> dict[Var, str]:
    """The names that variables were written with; letters for others, and `_` for a lone one."""
    names = {variable: name for name, variable in given.items()}
    numbered: dict[Var, int] = {}
    uses = Counter(variant_key(term, numbered))
    letters = (name for name in map(variable_name, count()) if name not in given)
    for variable, number in numbered.items():
        if uses[None, number] == 1:
            names[variable] = "_"
        elif variable not in names:
            names[variable] = next(letters)
    return names


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"
