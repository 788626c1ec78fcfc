"""The one form of a model: ordinary clauses, and the rules that name their random variables.

    Head :- Body, '$choose'(RuleId, Key, Probs, Index).
    Head :- Body, '$draw'(RuleId, Key, Distribution, Value).

`'$choose'` holds in the worlds where the variable `(RuleId, Key)` takes outcome `Index`, counted
from 0; what `Probs` leave of 1 is the outcome that selects no head. `'$draw'` unifies `Value` with
the variable's value. `Key` lists the values of the clause's variables. For a switch
it is `[Switch, K]`, where a proof reads the switch for the K-th time.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from math import fsum
from sys import float_info
from typing import Any, Protocol, Self

from ..prolog.clauses import Predicate
from ..terms.errors import explained
from ..terms.place import Place
from ..terms.term import Term, Var, indicator
from ..terms.unify import unifiable
from ..terms.walk import variant_key
from .conditional import ConditionalTable

CHOOSE = "$choose"
DRAW = "$draw"
NO_HEAD = ""
VIOLATED = "$violated"  # the head of every integrity constraint

DEFAULT_SETTINGS: dict[str, Term] = {
    "epsilon_parsing": 1e-5,
    "single_var": "false",
    "depth_bound": "false",
    "depth": 5,
    "prism_memoization": "false",
    "node_limit": 1_500_000,
    "exact": "auto",
    "or": "ind",
    "k": 1000,
    "min_error": 0.01,
    "max_samples": 100_000,
    "max_tries": 1_000_000,
    "worlds": "auto",
}


class Kind(Enum):
    CHOICE = "choice"
    DISTRIBUTION = "distribution"
    SWITCH = "switch"
    ABDUCIBLE = "abducible"  # true, except to abd_prob/3
    DECISION = "decision"  # false, except to dt_solve/2


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    """A probabilistic clause. Its terms share their variables, so copy them together."""

    id: int
    kind: Kind
    heads: tuple[Term, ...]
    annotations: tuple[Term, ...]  # a probability for each head, or the one distribution
    body: Term
    key: tuple[Var, ...]
    place: Place | None = None
    variable_names: dict[str, Var] = field(default_factory=dict)
    probabilities: tuple[float, ...] | None = None  # checked already, where they are constant
    sampled: Term = None  # the part of the head that a distribution draws
    map_query: bool = False
    tolerance: float = 1e-5  # by how much the heads may exceed 1, as rounded figures do

    @cached_property
    def shares(self) -> tuple[float, ...]:
        """Where its probabilities are constant: those, and then that of no head."""
        assert self.probabilities is not None
        return (*self.probabilities, remainder(self.probabilities))

    def check(self, probabilities: Sequence[float]) -> tuple[float, ...]:
        """The probabilities of the heads, or the error that says why they cannot be."""
        for probability in probabilities:
            if not -1e-12 <= probability <= 1 + self.tolerance:
                message = f"A probability must be from 0 to 1, but this one is {probability:.10g}."
                raise explained(("domain_error", "probability", probability), message, self.place)
        total = fsum(probabilities)
        if total > 1 + self.tolerance:
            message = (
                f"The probabilities of this clause's heads add up to {total:.10g}, which is more"
                " than 1. A clause makes at most one of its heads true."
            )
            raise explained(("domain_error", "probability", total), message, self.place)
        scale = total if total - 1 > _rounding(probabilities) else 1.0
        return tuple([max(0.0, probability / scale) for probability in probabilities])


def _rounding(probabilities: Sequence[float]) -> float:
    return (len(probabilities) - 1) * float_info.epsilon


def remainder(probabilities: Sequence[float]) -> float:
    """The probability that no head is selected. What only rounding leaves over is 0."""
    left = 1 - fsum(probabilities)
    return left if left > _rounding(probabilities) else 0.0


@dataclass(eq=False, repr=False)
class Model:
    """What a machine knows of its probabilistic program: `machine.model`."""

    rules: list[Rule] = field(default_factory=list)
    tables: dict[int, ConditionalTable] = field(default_factory=dict)  # of networks' rules
    settings: dict[str, Term] = field(default_factory=DEFAULT_SETTINGS.copy)
    members: set[tuple[str, int]] = field(default_factory=set)  # defined in an LPAD section
    libraries: set[str] = field(default_factory=set)  # cplint's, as the preamble names them
    is_problog: bool = False
    is_all_tabled: bool = False  # as in ProbLog, where no call is solved twice
    is_loading: bool = False
    warned: set[int] = field(default_factory=set)

    def copy(self) -> Self:
        return replace(
            self,
            rules=self.rules.copy(),
            tables=self.tables.copy(),
            settings=self.settings.copy(),
            members=self.members.copy(),
            libraries=self.libraries.copy(),
            warned=self.warned.copy(),
        )

    def is_set(self, setting: str) -> bool:
        return bool(self.settings[setting] == "true")

    def has(self, kind: Kind) -> bool:
        return any(rule.kind is kind for rule in self.rules)


class Host(Protocol):
    """A machine that holds a model."""

    model: Model
    predicates: dict[tuple[str, int], Predicate]

    def report(self, item: dict[str, Any]) -> None: ...


_PLACEHOLDER = (None, 0)


def variable_key(machine: Host, rule_id: int, key: Term) -> tuple[Hashable, ...]:
    """A flat, hashable name for a random variable. Every unbound part counts as one placeholder."""
    unbound: dict[Var, int] = {}
    name = variant_key(key, unbound)
    if unbound:
        warn_of_unbound_key(machine, rule_id)
        name = tuple([_PLACEHOLDER if type(p) is tuple and p[0] is None else p for p in name])
    return (rule_id, *name)


def warn_of_unbound_key(machine: Host, rule_id: int) -> None:
    model = machine.model
    if rule_id not in model.warned:
        model.warned.add(rule_id)
        message = (
            "A variable of this clause was still unbound when its random choice was made, so all"
            " such calls share one choice. Bind it in the call or the body to get a choice for"
            " each of its values."
        )
        machine.report({"type": "warning", "message": message, "place": model.rules[rule_id].place})


def place_of_definition(machine: Host, atom: Term) -> Place | None:
    """Where the first clause that could give an atom is written."""
    predicate = machine.predicates.get(indicator(atom))
    for clause in predicate.clauses if predicate else ():
        if clause.origin and unifiable(clause.renamed()[0], atom):
            return clause.origin.place
    return None
