"""From a term such as `gamma(2, S/2)` to a declared distribution and its parameters."""

from collections.abc import Callable
from typing import Any

from ...terms.errors import explained
from ...terms.term import CONS, Term, Var, deref, indicator, is_compound, list_items
from .continuous import GAUSSIAN
from .declaration import DISTRIBUTIONS, Distribution
from .finite import CATEGORICAL, SPELLINGS
from .functions import Numbers
from .vectors import MULTIVARIATE_GAUSSIAN

USER = ("user", 1)


def is_distribution(name: str, arity: int) -> bool:
    """Whether this names a distribution; the arity leaves out the sampled variable."""
    return (name, arity) in DISTRIBUTIONS or (name, arity) in SPELLINGS or (name, arity) == USER


def read(term: Term, evaluate: Callable[[Term], Numbers]) -> tuple[Distribution, list[Any]]:
    """The distribution and its parameters, evaluated but not yet checked. Not for `user/1`."""
    term = deref(term)
    key = indicator(term)
    distribution = DISTRIBUTIONS.get(key)
    if distribution is None:
        if key not in SPELLINGS:
            message = f"{key[0]}/{key[1]} is not a known distribution."
            raise explained(("domain_error", "distribution", term), message)
        values, shares = SPELLINGS[key](*term[1:])
        return CATEGORICAL, [values, [p if type(p) is float else evaluate(p) for p in shares]]
    if distribution is GAUSSIAN and is_compound(deref(term[1]), CONS, 2):
        distribution = MULTIVARIATE_GAUSSIAN
    parameters: list[Any] = []
    for position, (name, _, depth) in enumerate(distribution.parameters, 1):
        given = term[position]
        if type(given) is Var and type(given := deref(given)) is Var:
            message = f"The {name} of {distribution.name} has no value when it is drawn."
            raise explained("instantiation_error", message)
        if depth == 2:
            rows = list_items(given)
            parameters.append([[evaluate(x) for x in list_items(row)] for row in rows])
        elif depth:
            parameters.append([evaluate(x) for x in list_items(given)])
        else:
            parameters.append(given if type(given) in (float, int) else evaluate(given))
    return distribution, parameters
