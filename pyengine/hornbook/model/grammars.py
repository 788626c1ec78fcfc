"""Grammar rules with probabilities: each expansion of a nonterminal chooses one of its rules.

    0.4::s --> s, s.    becomes    s(A, C) :- '$expansion'(s//0, Key), '$choose'(Rule, Key, _, 0),
                                              s(A, B), s(B, C).

So a nonterminal is a switch, as in PRISM. Its probabilities are known only when the whole program
is read; until then each of its clauses starts with a marker.
"""

from collections.abc import Callable
from dataclasses import replace
from math import fsum

from ..prolog.arithmetic import evaluate
from ..prolog.bodies import joined
from ..prolog.clauses import Clause, Predicate
from ..prolog.database import head_and_body, make_clause
from ..prolog.registry import builtin
from ..terms.errors import PrologError, explained
from ..terms.term import NIL, Term, deref, is_compound, new_var, operands
from ..terms.unify import unifiable
from ..terms.walk import copy, is_ground
from .machine import ModelMachine
from .notation import annotated_atom
from .rules import CHOOSE, Kind, Rule
from .switches import EXPANSION

_MARKER = "$grammar_rule"


def expand_grammar_rule(
    machine: ModelMachine, term: Term, expand: Callable[[Term], list[Term]]
) -> list[Term]:
    """What `expand` makes of a term; of `P::Head --> Body`, what it makes of the rule, marked."""
    pair = annotated_atom(deref(term[1])) if is_compound(term, "-->", 2) else None
    if pair is None:
        return expand(term)
    if not is_ground(pair[1]):
        message = "The probability of a grammar rule must be a number, or arithmetic on numbers."
        raise explained("instantiation_error", message)
    machine.switches.has_grammar = True
    rule = ("-->", pair[0], term[2])
    marker = (_MARKER, float(evaluate(pair[1])), copy(rule))
    clauses = map(head_and_body, expand(rule))
    return [(":-", head, joined([marker, body])) for head, body in clauses]


@builtin("'$grammar_rule'(+Probability, +Rule) is det, chooses")
def unfinished_rule(probability: Term, rule: Term) -> bool:
    message = "A grammar rule with a probability cannot be used until its program has been loaded."
    raise explained(("permission_error", "call", "grammar_rule", rule), message)


@builtin("'$expansion'(+Nonterminal, -Key) is det, chooses")
def expansion(machine: ModelMachine, nonterminal: Term) -> Term:
    return machine.switches.next_key(machine.tables.proof_state, nonterminal)


def choose_among_rules(machine: ModelMachine) -> None:
    """Put choices in the place of the markers."""
    for predicate in list(machine.predicates.values()):
        clauses = predicate.clauses if predicate.not_ground else []
        marked = [clause for clause in clauses if is_compound(_marker(clause), _MARKER, 2)]
        if marked:
            done: dict[Clause, Clause] = {}
            groups = _groups(machine, marked)
            for number, group in enumerate(groups, 1):
                name: Term = ("//", predicate.name, predicate.arity - 2)
                switch = name if len(groups) == 1 else ("-", name, number)
                done.update(zip(group, _choosing(machine, predicate, switch, group), strict=True))
            machine.database.replace(predicate.key, [done.get(c, c) for c in clauses])


def _marker(clause: Clause) -> Term:
    return operands(clause.body, ",")[0]


def _is_distribution(machine: ModelMachine, rules: list[Clause]) -> bool:
    chances: list[float] = [_marker(rule)[1] for rule in rules]
    tolerance: float = machine.model.settings["epsilon_parsing"]
    return min(chances) >= 0 and fsum(chances) <= 1 + tolerance


def _groups(machine: ModelMachine, rules: list[Clause]) -> list[list[Clause]]:
    """The rules that share one choice: all, or else those whose heads could match one call.

    So `np(singular)` and `np(plural)` may each have rules that add up to 1.
    """
    if _is_distribution(machine, rules):
        return [rules]
    groups: list[list[Clause]] = []
    for rule in rules:
        head = _marker(rule)[2][1]
        rivals = [g for g in groups if any(unifiable(head, _marker(r)[2][1]) for r in g)]
        groups = [group for group in groups if group not in rivals]
        groups.append([*[other for group in rivals for other in group], rule])
    return groups


def _choosing(
    machine: ModelMachine, predicate: Predicate, switch: Term, group: list[Clause]
) -> list[Clause]:
    rules, place = machine.model.rules, group[0].origin.place if group[0].origin else None
    _, chances, texts = zip(*map(_marker, group), strict=True)
    if not _is_distribution(machine, group):
        error = _no_distribution(predicate, chances)
        return [make_clause((":-", c.head, ("throw", error.term)), c.origin) for c in group]
    tolerance = machine.model.settings["epsilon_parsing"]
    key = (new_var(), new_var())
    rule = Rule(len(rules), Kind.CHOICE, texts, chances, "true", key, place, tolerance=tolerance)
    rules.append(replace(rule, probabilities=rule.check(chances)))
    clauses = []
    for index, clause in enumerate(group):
        reading = new_var()
        choice = [(EXPANSION, switch, reading), (CHOOSE, rule.id, reading, NIL, index)]
        rest = [
            goal
            for goal in operands(clause.body, ",")[1:]
            if not (type(goal) is str and goal == "true")
        ]
        clauses.append(make_clause((":-", clause.head, joined(choice + rest)), clause.origin))
    return clauses


def _no_distribution(predicate: Predicate, chances: tuple[float, ...]) -> PrologError:
    fault = "include a negative one" if min(chances) < 0 else f"add up to {fsum(chances):.10g}"
    message = (
        f"The probabilities of the rules for {predicate.name}//{predicate.arity - 2} {fault}."
        " Each expansion chooses one of them, so they must add up to at most 1."
    )
    return explained(("domain_error", "probability", fsum(chances)), message)
