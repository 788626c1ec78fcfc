"""Attributed variables.

Binding one costs nothing extra. A program that uses them is compiled with a check between its
goals, which looks along the new part of the trail for attributed variables that have been bound.
"""

from ..terms.term import Term, Var, deref
from ..terms.unify import on_backtrack, this_thread
from .bodies import mentioned
from .modes import Effect

# A variable's attributes by module. The inner dicts are replaced, never changed.
attributes: dict[Var, dict[str, Term]] = {}


class _Checked:
    """A trail entry below which every binding has been seen."""

    __slots__ = ("ref",)


def set_attributes(var: Var, values: dict[str, Term] | None) -> None:
    def assign(values: dict[str, Term] | None) -> None:
        if values:
            attributes[var] = values
        else:
            attributes.pop(var, None)

    if not attributes:
        this_thread.trail.append(_Checked())
    old = attributes.get(var)
    on_backtrack(lambda: assign(old))
    assign(values)


def woken_goals() -> list[Term]:
    """The hook calls that are due for the bindings made since the last time."""
    trail = this_thread.trail
    if not attributes or type(trail[-1]) is _Checked:
        return []
    bound = []
    for entry in reversed(trail):
        if type(entry) is _Checked:
            break
        if entry in attributes:
            bound.append(entry)
    goals: list[Term] = []
    for var in reversed(bound):
        values, other = attributes[var], deref(var)
        set_attributes(var, None)
        if type(other) is Var and other not in attributes:
            set_attributes(other, values)
        else:
            goals += [(":", name, ("attr_unify_hook", v, other)) for name, v in values.items()]
    trail.append(_Checked())
    return goals


def mentions_coroutining(term: Term) -> bool:
    return bool(mentioned(term, Effect.CONSTRAINS))
