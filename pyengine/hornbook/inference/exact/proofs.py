"""The likeliest proofs of a query: Viterbi, and the k best."""

from collections.abc import Iterator
from decimal import Decimal
from functools import reduce
from itertools import islice
from math import inf, prod
from typing import TYPE_CHECKING

from ...prolog.registry import builtin, generator
from ...terms.errors import resource_error
from ...terms.term import Term, make_list
from ...worlds.diagrams.choices import SymbolicSets
from ...worlds.diagrams.diagram import FALSE, TRUE
from ...worlds.diagrams.sweep import Outgrown
from ...worlds.sets import Worlds
from .grounding import grounding, is_true
from .probability import as_float
from .search import Choice, Search
from .weights import Weighing
from .wording import rule_term

if TYPE_CHECKING:
    from ...prolog.machine import Machine

_NODES_A_STEP = 5  # what a partial proof takes in memory


def chance_of(sets: SymbolicSets, choices: list[Choice]) -> Decimal:
    factors = [Decimal(sets.variables[v].probabilities[outcome]) for v, outcome in choices]
    return prod(factors, start=Decimal(1))


def _best(sets: SymbolicSets, roots: list[Worlds]) -> Iterator[tuple[int, list[Choice]]]:
    steps = sets.limit // _NODES_A_STEP
    try:
        yield from Search(sets, roots, steps).explanations()
    except Outgrown:
        message = (
            f"The search for the likeliest proof has passed its limit of {steps:,} steps,"
            " which set_pita(node_limit, N) raises."
        )
        raise resource_error("node_limit", message) from None


def _rules(sets: SymbolicSets, choices: list[Choice]) -> Term:
    """The clauses with bodies, and then the facts that they rest on."""

    def rank(choice: Choice) -> float:
        rule = sets.variables[choice[0]].rule
        return inf if is_true(rule.body) else rule.id

    ordered = sorted(choices, key=rank)
    return make_list([rule_term(sets.variables[v], i, listed_body=True) for v, i in ordered])


@generator("viterbi(?Query, -Probability, -Choices)", pure=True)
def viterbi(machine: "Machine", query: Term) -> list[tuple[Term, float, Term]]:
    """The likeliest proof of Query, which it instantiates. Each of its Choices is
    `rule(Number, Head, Heads, Body)`."""
    with grounding(machine, query) as ground:
        answers = ground.instances(query)
    sets = ground.sets
    return [
        (answers[root][0], as_float(machine, chance_of(sets, choices)), _rules(sets, choices))
        for root, choices in islice(_best(sets, [worlds for _, worlds in answers]), 1)
    ]


def _k_best(
    machine: "Machine", query: Term, k: int
) -> tuple[SymbolicSets, list[list[Choice]], Term]:
    with grounding(machine, query) as ground:
        worlds = ground.holds(query)
    sets = ground.sets
    found = [choices for _, choices in islice(_best(sets, [worlds]), k)]
    found = sorted(found, key=lambda choices: chance_of(sets, choices))[::-1]
    pairs = [("-", as_float(machine, chance_of(sets, c)), _rules(sets, c)) for c in found]
    return sets, found, make_list(pairs)


@builtin("kbest(+Query, +K:nonneg, -Proofs)", pure=True)
def kbest(machine: "Machine", query: Term, k: int) -> Term:
    """The K likeliest Proofs of Query, as `Probability-Choices` pairs."""
    return _k_best(machine, query, k)[2]


@builtin("kbest(+Query, +K:nonneg, -Probability, -Proofs)", pure=True)
def kbest_with_bound(machine: "Machine", query: Term, k: int) -> tuple[float, Term]:
    """As kbest/3. The Probability that one of these Proofs holds is a lower bound for Query's."""
    sets, found, proofs = _k_best(machine, query, k)
    each = [reduce(sets.both, [sets.literals[v][i] for v, i in choices], TRUE) for choices in found]
    compiled = sets.compile([reduce(sets.either, each, FALSE)])
    return as_float(machine, Weighing(sets, compiled).ratio(compiled.roots[0])), proofs
