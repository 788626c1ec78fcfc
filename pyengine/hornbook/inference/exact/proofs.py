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
from ...worlds.diagrams.diagram import FALSE, TRUE, Outgrown
from ...worlds.diagrams.network import Network
from ...worlds.machine import WorldsMachine
from ...worlds.sets import Worlds
from .grammars import likeliest_parse
from .grounding import grounding, is_true
from .probability import as_float
from .routes import ExactSets, weigh, weights_of
from .search import Choice, Search
from .wording import rule_term

if TYPE_CHECKING:
    from ...circuits.circuit import Circuit

_SMALL = 150  # gates, which are searched sooner than NumPy is loaded
_NODES_A_STEP = 5  # what a partial proof takes in memory


def chance_of(sets: SymbolicSets, choices: list[Choice]) -> Decimal:
    factors = [Decimal(sets.variables[v].probabilities[outcome]) for v, outcome in choices]
    return prod(factors, start=Decimal(1))


def best_proofs(
    sets: ExactSets, roots: list[Worlds], steps: int | None = None
) -> Iterator[tuple[int, list[Choice]]]:
    """Each root's position with a proof, the likeliest first, and none that only adds to an earlier
    one. A search that passes its steps raises `Outgrown`."""
    circuit = (
        _circuit_of_proofs(sets, roots) if len(sets.gates) > _SMALL or sets.conditionals else None
    )
    if circuit is None:
        yield from Search(sets, roots, steps or sets.limit // _NODES_A_STEP).explanations()
        return
    from ...circuits.derivations import derivations
    from ...circuits.layers import Arithmetic

    earlier: list[list[set[Choice]]] = [[] for _ in roots]
    found = derivations(circuit.run(weights_of(sets, circuit), Arithmetic.BEST))
    for tried, (root, slots) in enumerate(found):
        choices = sorted({choice for slot in slots if (choice := sets.choice_at(slot))})
        if not any(known <= set(choices) for known in earlier[root]):
            earlier[root].append(set(choices))
            yield root, choices
        elif tried * len(slots) > (steps or sets.limit):
            raise Outgrown


def _circuit_of_proofs(sets: ExactSets, roots: list[Worlds]) -> "Circuit | None":
    from .circuits import proof_circuit
    from .tables import Roots

    is_written_out = not sets.conditionals and not sets.totals
    if is_written_out and (circuit := proof_circuit(sets, Network(sets, roots, sets.check_size))):
        return circuit
    plan = Roots.plan(sets, roots)
    return (
        plan.circuit() if plan and plan.entries <= sets.most_entries and plan.are_proofs else None
    )


def _best(sets: ExactSets, roots: list[Worlds]) -> Iterator[tuple[int, list[Choice]]]:
    try:
        yield from best_proofs(sets, roots)
    except Outgrown:
        message = (
            "The search for the likeliest proof has passed its limit of"
            f" {sets.limit // _NODES_A_STEP:,} steps, which set_pita(node_limit, N) raises."
        )
        raise resource_error("node_limit", message) from None


def _rules(sets: SymbolicSets, choices: list[Choice]) -> Term:
    """The clauses with bodies, and then the facts that they rest on."""

    def rank(choice: Choice) -> float:
        rule = sets.variables[choice[0]].rule
        return inf if is_true(rule.body) else rule.id

    ordered = sorted(choices, key=rank)
    return make_list([rule_term(sets.variables[v], i, listed_body=True) for v, i in ordered])


@generator("viterbi(?Query:apart, -Probability, -Choices)", pure=True)
def viterbi(machine: WorldsMachine, query: Term) -> list[tuple[Term, float, Term]]:
    """The likeliest proof of Query, which it instantiates. Each of its Choices is
    `rule(Number, Head, Heads, Body)`."""
    if (best := likeliest_parse(machine, query)) is not None:
        return [(p.answer, as_float(machine, p.probability), p.choices) for p in best]
    with grounding(machine, query) as ground:
        answers = ground.instances(query)
    sets = ground.sets
    return [
        (answers[root][0], as_float(machine, chance_of(sets, choices)), _rules(sets, choices))
        for root, choices in islice(_best(sets, [worlds for _, worlds in answers]), 1)
    ]


def _k_best(
    machine: WorldsMachine, query: Term, k: int
) -> tuple[ExactSets, list[list[Choice]], Term]:
    with grounding(machine, query) as ground:
        worlds = ground.holds(query)
    sets = ground.sets
    found = [choices for _, choices in islice(_best(sets, [worlds]), k)]
    found = sorted(found, key=lambda choices: chance_of(sets, choices))[::-1]
    pairs = [("-", as_float(machine, chance_of(sets, c)), _rules(sets, c)) for c in found]
    return sets, found, make_list(pairs)


@builtin("kbest(:Query:apart, +K:nonneg, -Proofs)", pure=True)
def kbest(machine: WorldsMachine, query: Term, k: int) -> Term:
    """The K likeliest Proofs of Query, as `Probability-Choices` pairs."""
    return _k_best(machine, query, k)[2]


@builtin("kbest(:Query:apart, +K:nonneg, -Probability, -Proofs)", pure=True)
def kbest_with_bound(machine: WorldsMachine, query: Term, k: int) -> tuple[float, Term]:
    """As kbest/3. The Probability that one of these Proofs holds is a lower bound for Query's."""
    sets, found, proofs = _k_best(machine, query, k)
    each = [reduce(sets.both, [sets.literals[v][i] for v, i in choices], TRUE) for choices in found]
    return as_float(machine, weigh(sets, reduce(sets.either, each, FALSE), []).total), proofs
