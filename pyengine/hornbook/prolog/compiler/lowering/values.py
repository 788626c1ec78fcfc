"""Building terms, and looking at the locals that hold them."""

from collections.abc import Iterable
from typing import TypeAlias

from ....terms.term import String, Term, Var
from ....terms.walk import is_ground, variables
from ..code.builder import Builder
from ..code.instructions import Assign, Deref, Fail, If, NewVar, Require, Return
from ..goals import Goal, Rule, is_small
from ..profile import Place, Probe, Unit, seen_at
from .scope import BOUND, Scope

# A Python expression, or what it is known to come to.
Truth: TypeAlias = str | bool

_NAMED_KINDS = (int, float, str, tuple)


class Values:
    def __init__(self, code: Builder, unit: Unit, names: dict[Var, str]) -> None:
        self.code = code
        self._missed = unit.missed
        self.names = names
        self._locals: dict[Var, str] = {}

    def local_for(self, var: Var) -> str:
        """The same name in every branch, so that branches can join."""
        if var not in self._locals:
            self._locals[var] = self.code.unique(self.names.get(var, "v"))
        return self._locals[var]

    def release(self, keep: int, scope: Scope) -> None:
        """Forget the locals of a block that is done with."""
        released = set(self.code.release(keep))
        self._locals = {var: x for var, x in self._locals.items() if x not in released}
        scope.settled -= released
        for local in released:
            scope.kinds.pop(local, None)

    def introduce(self, var: Var, scope: Scope) -> str:
        local = scope.values[var] = self.local_for(var)
        scope.kinds.pop(local, None)  # it may have held the variable in a branch that failed
        scope.settled.discard(local)
        return local

    def export(self, exported: Iterable[Var], scope: Scope) -> None:
        """End a branch by leaving these variables in their own locals."""
        for var in exported:
            value = self.build(var, scope)
            if value != self.local_for(var):
                self.code.add(Assign(self.introduce(var, scope), value))
                if value in scope.kinds:
                    scope.kinds[scope.values[var]] = scope.kinds[value]

    def literal(self, term: Term) -> str:
        if (type(term) is str and len(term) < 80) or (type(term) is int and abs(term) < 1 << 63):
            return repr(term)
        if type(term) is float and abs(term) < float("inf"):
            return repr(term)
        return self.code.constant(term, "text" if type(term) is String else "term")

    def build(self, term: Term, scope: Scope) -> str:
        """An expression for a term. Its fresh variables are made first, by instructions."""
        if type(term) is Var:
            if term not in scope.values:
                self.code.add(NewVar(self.introduce(term, scope)))
                scope.settled.add(scope.values[term])
            return scope.values[term]
        if type(term) is not tuple or is_ground(term):
            return self.literal(term)
        if is_small(term):
            return f"({term[0]!r}, {', '.join([self.build(arg, scope) for arg in term[1:]])})"
        holes = tuple(variables(term))
        values = ", ".join([self.build(hole, scope) for hole in holes])
        template, named = self.code.constant(term), self.code.constant(holes, "holes")
        return f"fill({template}, {named}, ({values},))"

    def held(self, term: Term, scope: Scope, place: Place | None = None) -> str:
        """A local that holds a term, dereferenced."""
        if type(term) is Var:
            return self.inspect(self.build(term, scope), place, scope)
        local = self.code.assign(self.build(term, scope))
        scope.kinds[local] = type(term)
        return local

    def require(self, test: Truth, scope: Scope) -> None:
        if test is not True:
            scope.may_fail()
            scope.depth += not scope.final
            self.code.add(Require(test) if test else Fail())

    def deref(self, local: str, scope: Scope) -> str:
        if local in scope.kinds or local in scope.settled:
            return local
        if scope.dirty:  # the local must still hold the variable once a binding has been undone
            original, local = local, self.code.assign(local, local)
            for var, held in scope.values.items():
                if held == original:
                    scope.values[var] = local
        self.code.add(Deref(local))
        scope.settled.add(local)
        return local

    def assumable(self, place: Place | None, scope: Scope) -> Probe | None:
        """The probe of a place that may be taken to be bound, as it always has been."""
        probe = seen_at(place) if scope.exit else None
        return probe if probe and Var not in probe.kinds else None

    def missed(self, news: Probe | Goal | Rule | str, local: str | None = None) -> str:
        missed = self.code.constant(self._missed, "missed")
        hint = "seen" if local else "unreached"
        noted = news if type(news) is str else self.code.constant(news, hint)
        return f"{missed}({noted}, {local})" if local else f"{missed}({noted})"

    def miss(self, news: Probe | Goal | Rule | str, local: str | None, scope: Scope) -> Return:
        assert scope.exit is not None
        return Return(f"{self.missed(news, local)} and {scope.exit()}")

    def guard(self, surprise: str, local: str, probe: Probe, scope: Scope) -> None:
        self.code.add(If(surprise, [self.miss(probe, local, scope)], []))

    def inspect(self, local: str, place: Place | None, scope: Scope) -> str:
        """Dereference a local, and make sure of what its place has always held."""
        if scope.kinds.get(local) in _NAMED_KINDS:
            return local
        probe = self.assumable(place, scope)
        if probe is None or probe.indirect:
            local = self.deref(local, scope)
        if probe and (kind := probe.only) and kind in _NAMED_KINDS:
            self.guard(f"type({local}) is not {kind.__name__}", local, probe, scope)
            scope.kinds[local] = kind
        elif probe and local not in scope.kinds and not probe.indirect:
            self.guard(f"type({local}) is Var", local, probe, scope)
            scope.kinds[local] = BOUND
        return local
