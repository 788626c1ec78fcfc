"""A random choice as the user's own clause: as cplint's `rule/4` term, and as text."""

from typing import NamedTuple

from ...model.rules import NO_HEAD
from ...terms.term import Term, Var, make_list, operands, split_list
from ...terms.walk import copy, variables
from ...terms.writer import format_term
from ...worlds.diagrams.variables import NO_OUTCOME, RandomVariable
from ...worlds.machine import WorldsMachine
from .grounding import is_true

_LONGEST = 200


class Instance(NamedTuple):
    """A rule with its variable's key filled in. There is a head for each outcome."""

    heads: list[Term]
    body: Term
    names: dict[Var, str]


def instance(variable: RandomVariable, *, filled: bool = True) -> Instance:
    rule = variable.rule
    values: dict[Var, Term] = {var: var for var in variables(("", *rule.heads, rule.body))}
    if filled:
        values.update(zip(rule.key, split_list(variable.key)[0], strict=False))
    if rule.sampled is None:
        heads = [
            NO_HEAD if i == NO_OUTCOME else copy(rule.heads[i], values) for i in variable.outcomes
        ]
    else:
        drawn = [{rule.sampled: v} if type(rule.sampled) is Var else {} for v in variable.outcomes]
        heads = [copy(rule.heads[0], values | value) for value in drawn]
    body = copy(rule.body, values)
    names = dict.fromkeys(variables(("", *heads, body)), "_")
    return Instance(heads, body, names | {var: name for name, var in rule.variable_names.items()})


def rule_term(variable: RandomVariable, outcome: int, *, listed_body: bool = False) -> Term:
    """`rule(Number, ChosenHead, [Head:Probability, ...], Body)`."""
    heads, body, _ = instance(variable)
    annotated = [(":", head, p) for head, p in zip(heads, variable.probabilities, strict=True)]
    if listed_body:
        body = make_list([] if is_true(body) else operands(body, ","))
    return copy(("rule", variable.rule.id, heads[outcome], make_list(annotated), body))


def outcome_text(
    machine: WorldsMachine, variable: RandomVariable, outcome: int, *, filled: bool = True
) -> str:
    """The clause with only the chosen head, such as `wet :- rain`, or `not wet` for none."""
    heads, body, names = instance(variable, filled=filled)
    is_none = [type(head) is str and head == NO_HEAD for head in heads]

    def text(term: Term) -> str:
        return format_term(term, machine.operators, quoted=True, names=names, max_length=_LONGEST)

    chosen = text(heads[outcome])
    if is_none[outcome]:
        others = [text(head) for head, none in zip(heads, is_none, strict=True) if not none]
        chosen = f"not {others[0]}" if len(others) == 1 else f"none of {', '.join(others)}"
    return chosen if is_true(body) else f"{chosen} :- {', '.join(map(text, operands(body, ',')))}"
