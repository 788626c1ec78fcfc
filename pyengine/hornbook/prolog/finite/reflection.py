"""Looking at domains, and the steps that labelling is made of."""

from collections.abc import Callable
from typing import Any

from ...terms.errors import explained, type_error
from ...terms.term import Term, Var, make_list
from ..attributes import attributes
from ..registry import builtin
from . import domains
from .domains import EVERYTHING, SUP, Domain
from .store import MODULE, Store, Unknown, existing, run, unknown_of

_LEAST_FIRST: dict[str, Callable[[Unknown], Any]] = {
    "ff": lambda x: domains.size(x.domain),
    "ffc": lambda x: (domains.size(x.domain), -_degree(x)),
    "min": lambda x: x.low,
    "max": lambda x: -x.high,
}


def _domain(term: Term) -> Domain:
    if type(term) is int:
        return (term, term + 1)
    if type(term) is not Var:
        raise type_error("integer", term)
    return unknown.domain if (unknown := existing(term)) else EVERYTHING


def _degree(unknown: Unknown) -> int:
    return sum(propagator.is_shown() for propagator in unknown.propagators())


@builtin("fd_var(?Term)", pure=True)
def fd_var(term: Term) -> bool:
    """Term is a variable with a finite-domain constraint."""
    return type(term) is Var and existing(term) is not None


@builtin("fd_inf(?X, -Least)", pure=True)
def fd_inf(term: Term) -> Term:
    """Least is the least value in the domain of X, or `inf`."""
    return domains.bound_term(_domain(term)[0])


@builtin("fd_sup(?X, -Greatest)", pure=True)
def fd_sup(term: Term) -> Term:
    """Greatest is the greatest value in the domain of X, or `sup`."""
    return domains.bound_term(_domain(term)[-1] - 1)


@builtin("fd_size(?X, -Size)", pure=True)
def fd_size(term: Term) -> Term:
    """Size is the number of values in the domain of X, or `sup`."""
    return domains.bound_term(domains.size(_domain(term)))


@builtin("fd_dom(?X, -Domain)", pure=True)
def fd_dom(term: Term) -> Term:
    """Domain is the domain of X, as in/2 takes it."""
    return domains.to_term(_domain(term))


@builtin("fd_degree(?X, -Count)", pure=True)
def fd_degree(term: Term) -> int:
    """Count is the number of constraints that still wait on X."""
    return _degree(unknown_of(term)) if fd_var(term) else 0


@builtin("$fd_require_finite(+Xs:list)", pure=True)
def require_finite(items: list[Term]) -> bool:
    if any(domains.size(_domain(item)) is SUP for item in items):
        message = "Labelling needs a finite domain for each variable. Give one with in/2 or ins/2."
        raise explained("instantiation_error", message)
    return True


@builtin("$fd_select(+Xs:list, +Selection, -X, -Open)", pure=True)
def select(items: list[Term], selection: str) -> tuple[Term, Term] | None:
    """The variable to try next, and all that are not yet bound. Fails if none is left."""
    still_open = [item for item in items if type(item) is Var]
    if not still_open:
        return None
    unknowns = [attributes[var][MODULE] for var in still_open]
    return min(unknowns, key=_LEAST_FIRST[selection]).term, make_list(still_open)


@builtin("$fd_fix(?X, +Value) is semidet, constrains")
def fix(term: Term, value: int) -> bool:
    return run(Store.fix, unknown_of(term), value)


@builtin("$fd_remove(?X, +Value) is semidet, constrains")
def remove(term: Term, value: int) -> bool:
    return run(Store.remove, unknown_of(term), value)
