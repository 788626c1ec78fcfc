"""Running a ProbLog program: every `query/1`, given all of `evidence/1` and `evidence/2`."""

from typing import TYPE_CHECKING

from ...model.goals import most_general
from ...model.rules import Model
from ...terms.errors import explained
from ...terms.term import Term, conjunction
from ...terms.walk import copy, is_ground, variant_key
from ...worlds.sets import Worlds
from .grounding import Grounding, grounding, show
from .probability import as_float, conditional

if TYPE_CHECKING:
    from ...prolog.machine import Machine


def problog_rows(machine: "Machine") -> list[tuple[Term, float]] | None:
    """Each ground query with its probability; None if the program is not ProbLog's."""
    if not machine.state(Model).is_problog:
        return None
    with grounding(machine, "true") as ground:
        queries = [fact[1] for fact in _declared(ground, "query", 1)]
        observed = [fact[1] for fact in _declared(ground, "evidence", 1)]
        observed += [_literal(machine, *fact[1:]) for fact in _declared(ground, "evidence", 2)]
    evidence = conjunction(observed)
    with grounding(machine, queries[0] if queries else "true", evidence) as ground:
        given = ground.holds(ground.evidence)
        answers: list[tuple[Term, Worlds]] = []
        for query in queries:
            answers += ground.instances(query)
        rows = conditional(ground, answers, given)
        if rows is None:
            raise ground.impossible_evidence(ground.evidence)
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


def _literal(machine: "Machine", atom: Term, truth: Term) -> Term:
    if type(truth) is not str or truth not in ("true", "false"):
        fact = show(machine, ("evidence", atom, truth))
        message = f"In {fact}, the second argument must be true or false."
        raise explained(("domain_error", "boolean", truth), message)
    return atom if truth == "true" else ("\\+", atom)
