"""Running a ProbLog program: every `query/1`, given all of `evidence/1` and `evidence/2`."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...model.rules import Kind, place_of_definition
from ...prolog.registry import builtin, generator
from ...terms.errors import PrologError, explained
from ...terms.term import (
    Term,
    conjunction,
    deref,
    indicator,
    is_compound,
    list_items,
    most_general,
    new_var,
)
from ...terms.walk import copy, is_ground, variant_key
from ...worlds.diagrams.formulas import IS
from ...worlds.diagrams.network import Network
from ...worlds.machine import WorldsMachine
from ...worlds.sets import Worlds
from .grounding import Grounding, grounding, is_outermost, is_true, question, show
from .probability import as_float, conditional
from .routes import weigh
from .wording import instance

_LONGEST_NOTE = 5  # literals
_LEAST_DIVISOR = 1e-250  # leaves a quotient room above the least float


def problog_rows(machine: WorldsMachine) -> list[tuple[Term, float]] | None:
    """Each ground query with its probability; None if the program is not ProbLog's."""
    if not machine.model.is_problog:
        return None
    with grounding(machine, "true") as ground:
        queries = [fact[1] for fact in _declared(ground, "query", 1)]
    if not queries:
        return []
    seen = _evidence(machine)
    facts, literals = [fact for fact, _ in seen], [literal for _, literal in seen]
    with grounding(machine, queries[0], conjunction(literals), keeps_impossible=True) as ground:
        with _placed_at(machine, facts[0] if facts else "true"):
            given = ground.holds(ground.evidence)
        answers: list[tuple[Term, Worlds]] = []
        for query in queries:
            with _placed_at(machine, ("query", query)):
                answers += ground.instances(query)
        rows = conditional(ground, answers, given)
        if rows is None:
            raise _impossible(machine, seen)
        distinct = {variant_key(atom): (copy(atom), p) for atom, p in rows}
    return [(atom, as_float(machine, p)) for atom, p in distinct.values()]


def _impossible(machine: WorldsMachine, seen: list[tuple[Term, Term]]) -> PrologError:
    with grounding(machine, "true", conjunction([literal for _, literal in seen])) as ground:
        error = ground.impossible_evidence(ground.evidence)
    last = variant_key(list_items(error.term[1][1])[-1])
    culprit = next((fact for fact, part in seen if variant_key(part) == last), seen[0][0])
    error.place = error.place or place_of_definition(machine, culprit)
    return error


def _evidence(machine: WorldsMachine) -> list[tuple[Term, Term]]:
    """Each fact of evidence with a literal that it states: one for each instance of its atom."""
    seen = []
    with grounding(machine, "true") as ground:
        for fact in _declared(ground, "evidence", 1) + _declared(ground, "evidence", 2):
            with _placed_at(machine, fact):
                if (literal := _literal(machine, fact)) is None:
                    continue
                is_open = not is_ground(literal) and not is_compound(literal, "\\+", 1)
                instances = (
                    [atom for atom, _ in ground.instances(literal)] if is_open else [literal]
                )
                seen += [(fact, copy(each)) for each in instances]
    return seen


@builtin("'$file_evidence'(:Query:apart, -Evidence)", pure=True)
def file_evidence(machine: WorldsMachine, query: Term) -> Term:
    applies = is_outermost(machine) and not is_compound(query, "|", 2)
    literals = [literal for _, literal in _evidence(machine)] if applies else []
    if literals:
        shown = ", ".join(show(machine, literal) for literal in literals[:_LONGEST_NOTE])
        more = f" and {len(literals) - _LONGEST_NOTE:,} more" * (len(literals) > _LONGEST_NOTE)
        message = f"The query names no evidence, so it is given the file's: {shown}{more}."
        machine.report(
            {"type": "diagnostic", "severity": "info", "message": message, "place": None}
        )
    return conjunction(literals)


@builtin("'$without_file_evidence'(?Asked, -Query)", pure=True)
def without_file_evidence(machine: WorldsMachine, asked: Term) -> Term:
    """The query of a predicate that has no conditional form, unless there is evidence for it."""
    query, named = question(asked[1], "true")
    is_given = is_outermost(machine) and not is_compound(deref(asked[1]), "|", 2)
    if not is_true(named) or (is_given and _evidence(machine)):
        name, arity = indicator(asked)
        message = (
            f"{name}/{arity} cannot take evidence, and this file states some. For the answer"
            f" before any evidence, write ({show(machine, query)} | true) as its first argument."
        )
        raise explained(("permission_error", "condition", "procedure", ("/", name, arity)), message)
    return query


@builtin("'$chance_of_evidence'(:Evidence:apart, -Chance)", pure=True)
def chance_of_evidence(machine: WorldsMachine, evidence: Term) -> float:
    with grounding(machine, "true", evidence) as ground:
        return _chance(ground, ground.holds(ground.evidence), ground.evidence)


def _chance(ground: Grounding, given: Worlds, evidence: Term) -> float:
    total = weigh(ground.sets, given, []).total
    if not total:
        raise ground.impossible_evidence(evidence)
    if total < _LEAST_DIVISOR:
        message = (
            f"The evidence has probability {total:.3e}, which is too small to divide by here."
            " prob/2 gives each atom's probability under any evidence."
        )
        raise explained(("evaluation_error", "underflow"), message)
    return float(total)


def stakes_given_evidence(
    ground: Grounding, evidence: Term, stakes: list[tuple[Worlds, float]]
) -> list[tuple[Worlds, float]]:
    """Utilities whose expectation is that of these ones, given what was seen before deciding."""
    if is_true(evidence):
        return stakes
    sets, given = ground.sets, ground.holds(evidence)
    read = [
        sets.gates[g]
        for g, kind in Network(sets, [given], sets.check_size).kinds.items()
        if kind == IS
    ]
    for variable in (sets.variables[number] for _, number, _ in read):
        if variable.rule.kind is Kind.DECISION:
            decision = show(ground.machine, instance(variable).heads[0])
            message = (
                f"The file's evidence depends on the decision {decision}, so it cannot have been"
                " seen before deciding. Remove that evidence, or make the decision a fact."
            )
            raise explained(("permission_error", "condition", "decision", decision), message)
    chance = _chance(ground, given, evidence)
    return [(sets.both(worlds, given), worth / chance) for worlds, worth in stakes]


def evidence_for_decisions(machine: WorldsMachine) -> Term:
    return file_evidence(machine, "true") if machine.model.is_problog else "true"


@generator("possible(?Goal)", pure=True)
def possible(machine: WorldsMachine, goal: Term) -> list[Term]:
    """Goal has this answer in some world, however unlikely."""
    with grounding(machine, goal, keeps_impossible=True) as ground:
        found = ground.instances(goal)
        return [copy(atom) for atom, worlds in found if ground.sets.is_possible(worlds)]


def decision_rows(machine: WorldsMachine) -> tuple[list[tuple[Term, int]], float]:
    """Each decision of a ProbLog file, with 1 if it is best taken, and the expected utility."""
    rules = [rule for rule in machine.model.rules if rule.kind is Kind.DECISION]
    strategy, value = new_var(), new_var()
    machine.once(("dt_solve", strategy, value))
    chosen = [list_items(each)[0] for each in list_items(strategy)]
    taken = {variant_key(atom): (copy(atom), 1) for atom in chosen}
    with grounding(machine, "true", open_kind=Kind.DECISION) as ground:
        heads = [
            copy(rule.heads[0]) for rule in rules if is_ground(rule.heads[0]) or rule.body != "true"
        ]
        offered = [copy(atom) for head in heads for atom, where in ground.instances(head) if where]
    return list(({variant_key(atom): (atom, 0) for atom in offered} | taken).values()), deref(value)


def _declared(ground: Grounding, name: str, arity: int) -> list[Term]:
    if (name, arity) not in ground.machine.predicates:
        return []
    return [fact for fact, worlds in ground.instances(most_general(name, arity)) if worlds]


@contextmanager
def _placed_at(machine: WorldsMachine, fact: Term) -> Iterator[None]:
    """No query was typed, so an error that has no place gets that of the fact in the file."""
    try:
        yield
    except PrologError as error:
        error.place = error.place or place_of_definition(machine, fact)
        raise


def _literal(machine: WorldsMachine, fact: Term) -> Term | None:
    """None for `evidence(Atom, none)`, which says that the atom was not observed."""
    truth = fact[2] if len(fact) == 3 else "true"
    if type(truth) is not str or truth not in ("true", "false", "none"):
        message = f"In {show(machine, fact)}, the second argument must be true or false."
        raise explained(("domain_error", "boolean", truth), message)
    return {"true": fact[1], "false": ("\\+", fact[1])}.get(truth)
