"""Turning an exception that leaves compiled code into a Prolog error that knows its place."""

from collections import deque
from types import TracebackType

from ..terms.errors import PrologError
from ..terms.term import Var, deref, indicator, is_compound, new_var
from ..terms.walk import copy
from .compiler.code.runtime import SITES
from .compiler.goals import Site
from .compiler.interpreter.steps import run
from .watchdog import Exhaustion

CATCHABLE = (PrologError, RecursionError, MemoryError)
_FRAMES_AT_EACH_END = 100


class Thrown(PrologError):
    """A ball from `throw/1`, which must arrive unchanged."""


def is_halt(error: PrologError) -> bool:
    return is_compound(error.term, "unwind", 1) and is_compound(error.term[1], "halt", 1)


def as_prolog_error(exception: BaseException) -> PrologError:
    """The error, with a term that outlives backtracking and without its Python frames."""
    sites = _sites(exception)
    exception.__traceback__ = None
    if isinstance(exception, PrologError):
        error = exception
    else:
        error = Exhaustion("stack_depth" if isinstance(exception, RecursionError) else "memory")
    users = [site for site in sites if site.origin is not None]
    blamed = (users or sites)[-1] if sites else None
    if isinstance(error, Exhaustion) and blamed:
        # The recursion is to blame, and not whatever it happened to call last.
        blamed = max(reversed(users or sites), key=lambda site: sum(site is s for s in sites))
    # A builtin that only the engine calls is not named, but the goal that led to it may be.
    culprits = [sites[-1].builtin] if sites else []
    if blamed and blamed.origin is not None and error.place is None:
        error.place = blamed.origin.place_of(blamed.goal)
        if culprits[0] and culprits[0][0].startswith("$") and type(blamed.goal) is tuple:
            culprits.append(indicator(blamed.goal))
    error.predicate = error.predicate or (blamed.predicate if blamed else None)
    if isinstance(error, Exhaustion):
        error.explain()
    if not isinstance(error, Thrown):
        _name_culprit(error, next((key for key in culprits if key and key[0][:1] != "$"), None))
    return error


def _sites(exception: BaseException) -> list[Site]:
    """The goals that were running, outermost first; of a deep stack, only its two ends."""
    outer: list[TracebackType] = []
    inner: deque[TracebackType] = deque(maxlen=_FRAMES_AT_EACH_END)
    traceback = exception.__traceback__
    while traceback is not None and len(outer) < _FRAMES_AT_EACH_END:
        outer.append(traceback)
        traceback = traceback.tb_next
    while traceback is not None:
        inner.append(traceback)
        traceback = traceback.tb_next
    return [site for entry in (*outer, *inner) if (site := _site(entry))]


def _site(entry: TracebackType) -> Site | None:
    frame = entry.tb_frame
    if frame.f_code is run.__code__:
        return frame.f_locals["step"].site  # type: ignore[no-any-return]
    lines = frame.f_globals.get(SITES)
    return lines[entry.tb_lineno or 0] if lines else None


def _name_culprit(error: PrologError, builtin: tuple[str, int] | None) -> None:
    term = error.term
    try:
        term = error.term = copy(term)
    except PrologError as cyclic:
        term = error.term = cyclic.term
    if not is_compound(term, "error", 2):
        return
    out_of_resources = is_compound(term[1], "resource_error", 1)
    culprit = (out_of_resources and error.predicate) or builtin
    context = deref(term[2])
    if type(context) is Var:
        context = ("context", context, new_var())
    if culprit and is_compound(context, "context", 2) and type(context[1]) is Var:
        error.term = ("error", term[1], ("context", ("/", *culprit), context[2]))
