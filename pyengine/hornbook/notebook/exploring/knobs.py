"""What a sweep can turn: a variable of its goal, or the probability of one of the model's heads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import floor

from ...model.rules import CHOOSE, Kind, Rule
from ...prolog.arithmetic import evaluate
from ...prolog.bodies import map_goals
from ...prolog.database import head_and_body, make_clause
from ...prolog.messages import show
from ...terms.term import Term, Var, deref, indicator, is_compound, make_list
from ...terms.unify import unifiable
from ...terms.walk import copy
from ..display.charts import proper_list
from ..machine import NotebookMachine
from . import entries
from .entries import Entry, refusal
from .figures import figure

MOST_SETTINGS = 10_000
_STEPS = 10
_MOST_WHOLE_NUMBERS = 50
_USAGE = (
    "A range is written `X = [1, 2, 5]`, `X = between(Low, High)` or `X = range(Low, High, Step)`,"
    " where X is a variable of the goal or an atom that has a probability."
)


@dataclass(frozen=True)
class Knob:
    name: str
    values: list[Term]
    usual: Term  # where it stands while another is turned
    variable: Var | None = None
    head: tuple[int, int] | None = None  # a rule, and the position of one of its heads
    entry: Entry | None = None


def read_knobs(machine: NotebookMachine, ranges: Term) -> list[Knob]:
    names = {var: name for name, var in machine.query_variables.items()}
    knobs: list[Knob] = []
    for entry in proper_list(ranges) or [ranges]:
        if not is_compound(entry, "=", 2):
            raise refusal(_USAGE)
        target, values = deref(entry[1]), _values(deref(entry[2]))
        if type(target) is Var:
            name = names.get(target, f"X{len(knobs) + 1}").lstrip("_")
            knobs.append(Knob(name, values, _middle(values), variable=target))
            continue
        values = list(map(figure, values))
        if not all(type(value) in (int, float) and 0 <= value <= 1 for value in values):
            raise refusal(f"The probability of {show(machine, target)} must be from 0 to 1.")
        if entry_of := entries.entry_for(machine, target):
            usual = entries.chance(machine, entry_of)
            knobs.append(Knob(show(machine, target), values, usual, entry=entry_of))
            continue
        rule, position = _head_for(machine, target)
        usual = (rule.probabilities or ())[position]
        knobs.append(Knob(show(machine, target), values, usual, head=(rule.id, position)))
    turned = [knob.variable or knob.head or knob.entry for knob in knobs]
    if twice := [knob for index, knob in enumerate(knobs) if turned[index] in turned[:index]]:
        raise refusal(f"{twice[0].name} has two ranges.")
    return knobs


def _middle(values: list[Term]) -> Term:
    """Halfway between the two middle numbers, where there are two; whole if they are whole."""
    first, second = values[(len(values) - 1) // 2], values[len(values) // 2]
    if type(first) is type(second) is int:
        return (first + second) // 2
    if {type(first), type(second)} <= {int, float}:
        return float(f"{(first + second) / 2:.12g}")
    return first


def _values(term: Term) -> list[Term]:
    if listed := proper_list(term):
        return listed
    if indicator(term) not in (("between", 2), ("range", 3)):
        raise refusal(_USAGE)
    low, high, *given = map(evaluate, term[1:])
    are_whole = type(low) is type(high) is int and high - low > 1
    step = given[0] if given else (high - low) / _STEPS
    if are_whole and not given:
        step = -((low - high) // _MOST_WHOLE_NUMBERS)
    if not (step > 0 and 0 <= (high - low) / step <= MOST_SETTINGS):
        raise refusal(f"A range must rise from Low to High in at most {MOST_SETTINGS:,} steps.")
    values = [low + index * step for index in range(floor((high - low) / step + 1e-9) + 1)]
    if not given and are_whole and values[-1] != high:
        values.append(high)
    return [value if type(value) is int else float(f"{value:.12g}") for value in values]


def _head_for(machine: NotebookMachine, target: Term) -> tuple[Rule, int]:
    """The one head with a fixed probability that matches `Atom` or `(Atom :- Body)`."""
    is_clause = is_compound(target, ":-", 2)
    found = [
        (rule, position)
        for rule in machine.model.rules
        if rule.kind is Kind.CHOICE and rule.probabilities
        for position, head in enumerate(rule.heads)
        if unifiable(target, copy((":-", head, rule.body) if is_clause else head))
    ]
    if len(found) == 1:
        return found[0]
    if not found:
        raise refusal(f"No clause gives {show(machine, target)} a fixed probability. {_USAGE}")
    rule, position = found[0]
    example = show(machine, (":-", rule.heads[position], rule.body))
    raise refusal(
        f"{len(found)} clauses give {show(machine, head_and_body(target)[0])} a probability. "
        f"Name one with its body, as in ({example})."
    )


def rules_for(
    machine: NotebookMachine, knobs: Sequence[Knob], values: Sequence[Term]
) -> list[Rule]:
    """The rules that the knobs turn, as they are at these values."""
    chosen: dict[int, dict[int, float]] = {}
    for knob, value in zip(knobs, values, strict=True):
        if knob.head:
            chosen.setdefault(knob.head[0], {})[knob.head[1]] = float(value)
    return [_with_probabilities(machine.model.rules[n], given) for n, given in chosen.items()]


@contextmanager
def with_rules(machine: NotebookMachine, changed: Sequence[Rule]) -> Iterator[None]:
    """Inside this, the model has these rules in place of its own."""
    if not changed:
        yield
        return
    rules, before = machine.model.rules, machine.savepoint()
    original = [rules[rule.id] for rule in changed]
    try:
        for rule in changed:
            _install(machine, rule)
        yield
    finally:
        for rule in original:
            rules[rule.id] = rule
        machine.restore(before, release=True)
        machine.tables.abolish()


def _with_probabilities(rule: Rule, given: dict[int, float]) -> Rule:
    new = rule.check(entries.shared_out(rule.probabilities or (), given))
    return replace(rule, probabilities=new, annotations=new)


def _install(machine: NotebookMachine, rule: Rule) -> None:
    def changed(goal: Term) -> Term:
        is_its_choice = is_compound(goal, CHOOSE, 4) and goal[1] == rule.id
        return (*goal[:3], make_list(rule.annotations), goal[4]) if is_its_choice else goal

    machine.model.rules[rule.id] = rule
    names = {indicator(head)[0] for head in rule.heads}
    for key, predicate in list(machine.predicates.items()):
        # A depth bound may have moved the choice to a predicate of another name.
        if key[0] not in names and not machine.model.is_set("depth_bound"):
            continue
        clauses = predicate.clauses if predicate.not_ground else []
        bodies = [map_goals(clause.body, changed) for clause in clauses]
        if any(body is not clause.body for clause, body in zip(clauses, bodies, strict=True)):
            pairs = zip(clauses, bodies, strict=True)
            new = [make_clause((":-", clause.head, body), clause.origin) for clause, body in pairs]
            machine.replace_clauses(*key, new)
