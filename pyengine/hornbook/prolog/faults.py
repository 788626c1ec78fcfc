"""Turning an exception that leaves compiled code into a Prolog error that knows its place."""

from ..terms.errors import PrologError
from ..terms.term import Var, deref, is_compound, new_var
from ..terms.walk import copy
from .compiler.goals import Site
from .compiler.source import SITES
from .watchdog import depth_error, memory_error

CATCHABLE = (PrologError, RecursionError, MemoryError)


class Thrown(PrologError):
    """A ball from `throw/1`, which must arrive unchanged."""


def is_halt(error: PrologError) -> bool:
    return is_compound(error.term, "unwind", 1) and is_compound(error.term[1], "halt", 1)


def as_prolog_error(exception: BaseException) -> PrologError:
    """The error, with a term that outlives backtracking and without its Python frames."""
    innermost: Site | None = None
    users: Site | None = None
    traceback, exception.__traceback__ = exception.__traceback__, None
    while traceback is not None:
        sites = traceback.tb_frame.f_globals.get(SITES)
        if sites and (site := sites[traceback.tb_lineno or 0]):
            innermost = site
            if site.origin is not None:
                users = site
        traceback = traceback.tb_next
    if isinstance(exception, PrologError):
        error = exception
    else:
        error = depth_error() if isinstance(exception, RecursionError) else memory_error()
    if users is not None and users.origin is not None and error.place is None:
        error.place = users.origin.place_of(users.goal)
    blamed = users or innermost
    error.predicate = error.predicate or (blamed.predicate if blamed else None)
    if not isinstance(error, Thrown):
        _name_culprit(error, innermost)
    return error


def _name_culprit(error: PrologError, site: Site | None) -> None:
    term = error.term
    try:
        term = error.term = copy(term)
    except PrologError as cyclic:
        term = error.term = cyclic.term
    if not is_compound(term, "error", 2):
        return
    out_of_resources = is_compound(term[1], "resource_error", 1)
    culprit = (out_of_resources and error.predicate) or (site and site.builtin)
    context = deref(term[2])
    if type(context) is Var:
        context = ("context", context, new_var())
    if culprit and is_compound(context, "context", 2) and type(context[1]) is Var:
        error.term = ("error", term[1], ("context", ("/", *culprit), context[2]))
