"""Running a ProbLog program: every `query/1`, given all of `evidence/1` and `evidence/2`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ...model.rules import place_of_definition
from ...terms.errors import PrologError, explained
from ...terms.term import Term, conjunction, list_items, most_general
from ...terms.walk import copy, is_ground, variant_key
from ...worlds.sets import Worlds
from .grounding import Grounding, grounding, show
from .probability import as_float, conditional

if TYPE_CHECKING:
    from ...model.machine import ModelMachine


def problog_rows(machine: "ModelMachine") -> list[tuple[Term, float]] | None:
    """Each ground query with its probability; None if the program is not ProbLog's."""
    if not machine.model.is_problog:
        return None
    with grounding(machine, "true") as ground:
        queries = [fact[1] for fact in _declared(ground, "query", 1)]
        facts = _declared(ground, "evidence", 1) + _declared(ground, "evidence", 2)
    literals = []
    for fact in facts:
        with _placed_at(machine, fact):
            literals.append(_literal(machine, fact))
    with grounding(machine, queries[0] if queries else "true", conjunction(literals)) as ground:
        with _placed_at(machine, facts[0] if facts else "true"):
            given = ground.holds(ground.evidence)
        answers: list[tuple[Term, Worlds]] = []
        for query in queries:
            with _placed_at(machine, ("query", query)):
                answers += ground.instances(query)
        rows = conditional(ground, answers, given)
        if rows is None:
            error = ground.impossible_evidence(ground.evidence)
            last = variant_key(list_items(error.term[1][1])[-1])
            pairs = zip(facts, literals, strict=True)
            culprit = next((fact for fact, part in pairs if variant_key(part) == last), facts[0])
            with _placed_at(machine, culprit):
                raise error
        asked = {variant_key(query) for query in queries if is_ground(query)}
        distinct = {
            variant_key(atom): (copy(atom), p)
            for (atom, p), (_, worlds) in zip(rows, answers, strict=True)
            if p or not worlds or variant_key(atom) in asked or ground.sets.is_possible(worlds)
        }
    return [(atom, as_float(machine, p)) for atom, p in distinct.values()]


def _declared(ground: Grounding, name: str, arity: int) -> list[Term]:
    if (name, arity) not in ground.machine.predicates:
        return []
    return [fact for fact, worlds in ground.instances(most_general(name, arity)) if worlds]


@contextmanager
def _placed_at(machine: "ModelMachine", fact: Term) -> Iterator[None]:
    """No query was typed, so an error that has no place gets that of the fact in the file."""
    try:
        yield
    except PrologError as error:
        error.place = error.place or place_of_definition(machine, fact)
        raise


def _literal(machine: "ModelMachine", fact: Term) -> Term:
    truth = fact[2] if len(fact) == 3 else "true"
    if type(truth) is not str or truth not in ("true", "false"):
        message = f"In {show(machine, fact)}, the second argument must be true or false."
        raise explained(("domain_error", "boolean", truth), message)
    return fact[1] if truth == "true" else ("\\+", fact[1])
