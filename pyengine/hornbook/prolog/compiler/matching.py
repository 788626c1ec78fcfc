"""Code that builds terms and matches them."""

from collections.abc import Iterable

from ...terms.term import CONS, Compound, String, Term, Var
from ...terms.walk import is_ground, variables
from .scope import Scope
from .source import Source

# A larger term stays data: Python's parser, in Pyodide above all, cannot take big expressions.
_MOST_NODES_INLINE = 36


def is_small(term: Term) -> bool:
    nodes = 0
    pending = [term]
    while pending:
        term = pending.pop()
        if type(term) is tuple:
            nodes += len(term) - 1
            if nodes > _MOST_NODES_INLINE:
                return False
            pending += term[1:]
    return True


def packed(items: Iterable[str]) -> str:
    """Several values as one compound."""
    return "('', " + ", ".join(items) + ")"


def has_functor(local: str, pattern: Compound, name: str | None = None) -> str:
    same_name = f"{name or local + '[0]'} == {pattern[0]!r}"
    return same_name if pattern[0] == CONS else f"{same_name} and len({local}) == {len(pattern)}"


class Matcher:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.names: dict[Var, str] = {}
        self.expected: dict[str, str] = {}  # the locals that held an int or a str at first
        self._locals: dict[Var, str] = {}

    def local_for(self, var: Var) -> str:
        """The same name in every branch, so that branches can join."""
        if var not in self._locals:
            self._locals[var] = self.source.unique(self.names.get(var, "v"))
        return self._locals[var]

    def introduce(self, var: Var, scope: Scope) -> str:
        local = scope.values[var] = self.local_for(var)
        return local

    def require(self, test: str, scope: Scope) -> None:
        if scope.final:
            self.source.line(f"if not ({test}): return FAIL")
        else:
            self.source.open(f"if {test}:")

    def before_binding(self, scope: Scope) -> None:
        for mark, value in scope.marks_to_take():
            self.source.line(f"{mark} = {value}")
        scope.marked.update(scope.points)

    @staticmethod
    def _binding(expression: str, scope: Scope) -> str:
        """An expression that may bind, for the rarer side of an `or`."""
        marks = [f"({mark} := {value})" for mark, value in scope.marks_to_take()]
        return " and ".join([*marks, expression])

    def literal(self, term: Term) -> str:
        if (type(term) is str and len(term) < 80) or (type(term) is int and abs(term) < 1 << 63):
            return repr(term)
        if type(term) is float and abs(term) < float("inf"):
            return repr(term)
        return self.source.constant(term, "text" if type(term) is String else "term")

    def build(self, term: Term, scope: Scope) -> str:
        """An expression for a term. Its fresh variables are made first, by statements."""
        if type(term) is Var:
            if term not in scope.values:
                local = self.introduce(term, scope)
                self.source.line(f"{local} = Var(); {local}.ref = None")
            return scope.values[term]
        if type(term) is not tuple or is_ground(term):
            return self.literal(term)
        if is_small(term):
            return f"({term[0]!r}, {', '.join([self.build(arg, scope) for arg in term[1:]])})"
        holes = tuple(variables(term))
        values = ", ".join([self.build(hole, scope) for hole in holes])
        template, named = self.source.constant(term), self.source.constant(holes, "holes")
        return f"fill({template}, {named}, ({values},))"

    def assign(self, expression: str, hint: str = "t") -> str:
        local = self.source.unique(hint)
        self.source.line(f"{local} = {expression}")
        return local

    def deref(self, local: str, scope: Scope) -> str:
        if local in scope.bound or local in scope.settled:
            return local
        if scope.locals_must_last:
            original, local = local, self.assign(local, local)
            for var, held in scope.values.items():
                if held == original:
                    scope.values[var] = local
        self.source.line(
            f"while type({local}) is Var and {local}.ref is not None: {local} = {local}.ref"
        )
        scope.settled.add(local)
        return local

    def dereferenced(self, term: Term, scope: Scope) -> str:
        """An expression for a term that is not a bound variable."""
        if type(term) is Var and term in scope.values:
            return self.deref(scope.values[term], scope)
        return self.build(term, scope)

    def unify(self, left: Term, right: Term, scope: Scope) -> None:
        def is_fresh(term: Term) -> bool:
            return type(term) is Var and term not in scope.values

        if type(left) is not Var or (is_fresh(right) and not is_fresh(left)):
            left, right = right, left
        if is_fresh(left) and left not in variables(right):
            if type(right) is Var:
                scope.values[left] = self.build(right, scope)
            else:
                value = self.build(right, scope)
                self.source.line(f"{self.introduce(left, scope)} = {value}")
                scope.bound.add(scope.values[left])
        elif type(left) is Var:
            self.match(self.build(left, scope), right, scope)
        else:
            self.unify_generally(self.build(left, scope), right, scope)

    def unify_generally(self, value: str, pattern: Term, scope: Scope) -> None:
        other = self.build(pattern, scope)
        self.before_binding(scope)
        self.require(f"unify({value}, {other})", scope)

    def match(self, local: str, pattern: Term, scope: Scope) -> None:
        if type(pattern) is Var:
            if pattern in scope.values:
                self._match_values(local, scope.values[pattern], scope)
            else:
                scope.values[pattern] = local
        elif type(pattern) is not tuple:
            self._match_atomic(local, pattern, scope)
        elif not is_small(pattern) or (local not in scope.bound and is_ground(pattern)):
            if local not in scope.bound:  # most terms that differ do so at the top
                local = self.deref(local, scope)
                self.require(f"type({local}) is Var or {self.has_key(local, pattern)}", scope)
            self.unify_generally(local, pattern, scope)
        elif local in scope.bound:
            self.require(self.has_key(local, pattern), scope)
            self._match_arguments(local, pattern, scope)
        else:
            self._read_or_write(self.deref(local, scope), pattern, scope)

    def _match_values(self, a: str, b: str, scope: Scope) -> None:
        if a == b:
            return
        test = self._binding(f"unify({a}, {b})", scope)
        if kind := self.expected.get(a) or self.expected.get(b):
            test = f"(type({a}) is not {kind} or type({b}) is not {kind} or {a} == {b}) and {test}"
        self.require(f"{a} is {b} or {test}", scope)

    def has_key(self, local: str, pattern: Term) -> str:
        """The test that a dereferenced local has a pattern's principal functor."""
        if type(pattern) is tuple:
            return f"type({local}) is tuple and {has_functor(local, pattern)}"
        equal = f"{local} == {self.literal(pattern)}"
        if type(pattern) is int or type(pattern) is float:
            return f"{equal} and type({local}) is {type(pattern).__name__}"
        return equal

    def _match_atomic(self, local: str, pattern: Term, scope: Scope) -> None:
        local = self.deref(local, scope)
        test = self.has_key(local, pattern)
        if local not in scope.bound:
            binding = self._binding(f"bind({local}, {self.literal(pattern)})", scope)
            test += f" or type({local}) is Var and {binding}"
        self.require(test, scope)

    def unpack(self, local: str, pattern: Compound, scope: Scope) -> list[str]:
        """Name the arguments of a compound; fresh variables take theirs as they are."""
        parts = [
            self.introduce(arg, scope)
            if type(arg) is Var and arg not in scope.values
            else self.source.unique("arg")
            for arg in pattern[1:]
        ]
        self.source.line(f"{', '.join(['_', *parts])}, = {local}".replace(", =", " =", bool(parts)))
        return parts

    def _match_arguments(self, local: str, pattern: Compound, scope: Scope) -> None:
        fresh = {arg for arg in pattern[1:] if type(arg) is Var and arg not in scope.values}
        for part, arg in zip(self.unpack(local, pattern, scope), pattern[1:], strict=True):
            if type(arg) is Var and arg in fresh:
                fresh.remove(arg)
            else:
                self.match(part, arg, scope)

    def _read_or_write(self, local: str, pattern: Compound, scope: Scope) -> None:
        source = self.source
        fresh = [var for var in variables(pattern) if var not in scope.values]
        matched = None if scope.final else self.assign("False", "matched")
        with source.block(f"if {self.has_key(local, pattern)}:"):
            reading = scope.fork()
            self._match_arguments(local, pattern, reading)
            self.export(fresh, reading)
            source.line(f"{matched} = True" if matched else "")
        with source.block(f"elif type({local}) is Var:"):
            writing = scope.fork()
            self.before_binding(writing)
            source.line(f"{local}.ref = {self.build(pattern, writing)}; trail.append({local})")
            source.line(f"{matched} = True" if matched else "")
        scope.settled.clear()
        if matched:
            source.open(f"if {matched}:")
        else:
            source.line("else: return FAIL")
        for var in fresh:
            self.introduce(var, scope)

    def export(self, exported: Iterable[Var], scope: Scope) -> None:
        """End a branch by leaving these variables in their own locals."""
        for var in exported:
            value = self.build(var, scope)
            if value != self.local_for(var):
                self.source.line(f"{self.local_for(var)} = {value}")
