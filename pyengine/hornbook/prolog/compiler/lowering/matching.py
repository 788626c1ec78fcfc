"""Unification, written out for what is known of the two sides."""

from ....terms.term import CONS, Compound, String, Term, Var
from ....terms.walk import variables
from ...clauses import principal_key
from ..code.instructions import Assign, Bind, Block, Fail, If, Unify, Unpack, completes
from ..goals import is_small
from ..planning import is_fresh, oriented
from ..profile import Place, Probe, seen_at
from .scope import BOUND, Number, Scope, Shape
from .unifiers import LARGEST_ARITY, unifier
from .values import Truth, Values

_SIMPLE = (int, str)


def _below(place: Place | None, step: object) -> Place | None:
    return place and (*place, step)


class Matcher(Values):
    def has_key(self, local: str, pattern: Term, scope: Scope) -> Truth:
        """Whether a dereferenced local has a pattern's principal functor."""
        if local in scope.shapes:
            return scope.shapes[local].key == principal_key(pattern)
        kind, wanted = scope.kinds.get(local, BOUND), type(pattern)
        if kind is not BOUND and kind is not wanted and (kind is not Number or wanted is tuple):
            return False
        if wanted is tuple:
            test = f"{local}[0] == {pattern[0]!r}"
            test += "" if pattern[0] == CONS else f" and len({local}) == {len(pattern)}"
            return test if kind is tuple else f"type({local}) is tuple and {test}"
        return self._equal(local, self.literal(pattern), wanted, scope)

    def _equal(self, local: str, value: str, kind: type, scope: Scope) -> str:
        if kind is str or kind is String or scope.kinds.get(local) is kind:
            return f"{local} == {value}"
        name = kind.__name__ if kind in (int, float) else self.code.constant(kind, kind.__name__)
        return f"{local} == {value} and type({local}) is {name}"

    def binding(self, scope: Scope) -> None:
        scope.may_bind()
        scope.unwoken = True

    def _call_unify(self, instruction: Unify, scope: Scope) -> None:
        self.binding(scope)
        scope.depth += not scope.final
        self.code.add(instruction)

    def _bind(self, local: str, value: str, scope: Scope) -> None:
        self.binding(scope)
        self.code.add(Bind(local, value))

    def _either(self, test: str, ways: list[tuple[Block, Scope]], scope: Scope) -> None:
        self.code.add(If(test, ways[0][0], ways[1][0]))
        scope.join([inner for block, inner in ways if completes(block)])

    def unify(self, left: Term, right: Term, place: Place | None, scope: Scope) -> None:
        left, right = oriented(left, right, scope.values)
        if is_fresh(left, scope.values) and left not in variables(right):
            value = self.build(right, scope)
            if type(right) is Var:
                scope.values[left] = value
            else:
                self.code.add(Assign(self.introduce(left, scope), value))
                scope.kinds[scope.values[left]] = type(right)
        elif type(left) is Var:
            self.match(self.build(left, scope), right, place, scope)
        elif principal_key(left) != principal_key(right):
            self.require(False, scope)
        elif type(left) is tuple and is_small(left):
            for position in range(1, len(left)):
                self.unify(left[position], right[position], _below(place, position), scope)
        elif type(left) is tuple:
            self.unify_generally(self.build(left, scope), right, scope)

    def unify_generally(self, value: str, pattern: Term, scope: Scope) -> None:
        self._call_unify(Unify(f"unify({value}, {self.build(pattern, scope)}, trail)"), scope)

    def match(self, local: str, pattern: Term, place: Place | None, scope: Scope) -> None:
        if is_fresh(pattern, scope.values):
            scope.values[pattern] = local
        elif type(pattern) is Var:
            self._match_values(local, scope.values[pattern], place, scope)
        elif local in scope.shapes:
            self.require(self.has_key(local, pattern, scope), scope)
            if type(pattern) is tuple and self.code.is_reachable:
                self._match_parts(scope.shapes[local].parts, pattern, place, scope)
        elif not is_small(pattern):
            self.unify_generally(local, pattern, scope)
        elif local in scope.kinds or self.assumable(place, scope):
            self._read(local, pattern, place, scope)
        elif type(pattern) is tuple:
            self._read_or_write(local, pattern, place, scope)
        else:
            self._match_atomic(local, self.literal(pattern), type(pattern), place, scope)

    def _match_parts(
        self, parts: list[str], pattern: Compound, place: Place | None, scope: Scope
    ) -> None:
        pairs = [(part, pattern[n], _below(place, n)) for n, part in enumerate(parts, 1)]
        self.match_all(pairs, scope)

    def match_all(self, pairs: list[tuple[str, Term, Place | None]], scope: Scope) -> None:
        """First what needs no code, then what only reads, as that is the cheapest way to fail."""
        left = []
        for local, pattern, place in pairs:
            if is_fresh(pattern, scope.values):
                scope.values[pattern] = local
            else:
                left.append((local, pattern, place))
        left.sort(key=lambda x: (not self.only_reads(x[0], x[1], x[2], scope), _cost(x[1])))
        for local, pattern, place in left:
            self.match(local, pattern, place, scope)

    def only_reads(self, local: str, pattern: Term, place: Place | None, scope: Scope) -> bool:
        if type(pattern) is not Var:
            return local in scope.kinds or bool(self.assumable(place, scope))
        mine, other = self.assumable(place, scope), self.assumable(_below(place, "="), scope)
        return bool(mine and other and (mine.only in _SIMPLE or other.only in _SIMPLE))

    def unless_bound(self, local: str, probe: Probe | None, scope: Scope) -> Block:
        """What follows when a local that is taken to be bound has turned out not to match."""
        with self.code as block:
            if probe:
                self.guard(f"type({local}) is Var", local, probe, scope)
            self.code.add(Fail())
        return block

    def assume_bound(self, local: str, place: Place | None, scope: Scope) -> Probe | None:
        """The probe to give `unless_bound`; None if the local is known to be bound."""
        if local in scope.kinds:
            return None
        probe = self.assumable(place, scope)
        assert probe is not None
        if probe.indirect:
            self.deref(local, scope)  # in place, as with an exit there is nothing to undo
        scope.kinds[local] = BOUND
        return probe

    def _require_of_bound(self, test: Truth, local: str, probe: Probe | None, scope: Scope) -> None:
        if probe and type(test) is str:
            scope.may_fail()
            scope.depth += not scope.final
            self.code.add(If(test, [], self.unless_bound(local, probe, scope)))
        else:
            self.require(test, scope)

    def _read(self, local: str, pattern: Term, place: Place | None, scope: Scope) -> None:
        probe = self.assume_bound(local, place, scope)
        if type(pattern) is not tuple:
            self._require_of_bound(self.has_key(local, pattern, scope), local, probe, scope)
            scope.kinds[local] = type(pattern)
            return
        if scope.kinds[local] is not tuple:
            is_compound = scope.kinds[local] is BOUND and f"type({local}) is tuple"
            self._require_of_bound(is_compound, local, probe, scope)
        self.require(f"{local}[0] == {pattern[0]!r}", scope)
        self._match_parts(self.unpack(local, pattern, scope), pattern, place, scope)

    def unpack(self, local: str, pattern: Compound, scope: Scope, sure: bool = False) -> list[str]:
        """Name the arguments of a compound whose name is known; if not `sure`, check its arity."""
        parts = [
            self.code.unique(self.names.get(arg, "v") if type(arg) is Var else "arg")
            for arg in pattern[1:]
        ]
        checks = not sure and pattern[0] != CONS
        scope.depth += checks and not scope.final
        self.code.add(Unpack(parts, local, checks))
        scope.kinds[local], scope.shapes[local] = tuple, Shape(principal_key(pattern), parts)
        return parts

    def _assume_unbound(self, local: str, place: Place | None, scope: Scope) -> bool:
        probe = seen_at(place) if scope.exit and local not in scope.kinds else None
        if probe is None or probe.only is not Var:
            return False
        if probe.indirect or local in scope.settled:
            self.guard(f"type({self.deref(local, scope)}) is not Var", local, probe, scope)
        else:
            self.guard(f"type({local}) is not Var or {local}.ref is not None", local, probe, scope)
        return True

    def _read_or_write(
        self, local: str, pattern: Compound, place: Place | None, scope: Scope
    ) -> None:
        if self._assume_unbound(local, place, scope):
            self._bind(local, self.build(pattern, scope), scope)
            return
        local, seen = self.deref(local, scope), seen_at(place)
        fresh = [var for var in variables(pattern) if var not in scope.values]
        writing, reading = scope.fork(), scope.fork()
        with self.code as write:
            self._bind(local, self.build(pattern, writing), writing)
        with self.code as read:
            if seen is None or seen.only is Var:  # reading is rare, so it may as well be short
                self.unify_generally(local, pattern, reading)
            else:
                reading.kinds[local] = BOUND
                self._read(local, pattern, place, reading)
            self.export(fresh, reading)
        self._either(f"type({local}) is Var", [(write, writing), (read, reading)], scope)
        scope.values.update({var: self.local_for(var) for var in fresh})

    def _match_atomic(
        self, local: str, value: str, kind: type, place: Place | None, scope: Scope
    ) -> None:
        if self._assume_unbound(local, place, scope):
            self._bind(local, value, scope)
            return
        local = self.deref(local, scope)
        equal, seen = self._equal(local, value, kind, scope), seen_at(place)
        if seen and Var in seen.kinds:
            writing, reading = scope.fork(), scope.fork()
            with self.code as write:
                self._bind(local, value, writing)
            with self.code as read:
                self.require(equal, reading)
            self._either(f"type({local}) is Var", [(write, writing), (read, reading)], scope)
        else:
            bind = f"bind({local}, {value}, trail)"
            self._call_unify(Unify(bind, equal, f"type({local}) is Var"), scope)

    def _match_values(self, a: str, b: str, place: Place | None, scope: Scope) -> None:
        if a == b:
            return
        sides = [(a, place), (b, _below(place, "="))]
        for (one, here), (other, there) in (sides, sides[::-1]):
            probe = self.assumable(here, scope)
            if scope.kinds.get(one) in _SIMPLE or (probe and probe.only in _SIMPLE):
                self._match_simple(self.inspect(one, here, scope), other, there, scope)
                return
        seen = [seen_at(at) for _, at in sides]
        unbound = [(probe and probe.kinds.get(Var)) or 0 for probe in seen]
        (one, here), (other, there) = sides if unbound[0] > unbound[1] else sides[::-1]
        if any(unbound) and one not in scope.kinds:
            self._bind_if_unbound(one, here, other, there, scope)
            return
        if any(probe and probe.indirect for probe in seen):
            a, b = [
                self.deref(x, scope) if p and p.indirect else x
                for x, p in zip((a, b), seen, strict=True)
            ]
        self._call_unify(self._unify_values(a, b, seen), scope)

    def _unify_values(self, a: str, b: str, seen: list[Probe | None]) -> Unify:
        """The call that suits what the two have usually been, when both were bound."""
        function, possible = "unify", None
        probes = [probe for probe in seen if probe]
        for kind in (tuple, int, str) if len(probes) == 2 else ():
            if all(3 * probe.kinds.get(kind, 0) > probe.bound_count for probe in probes):
                name, arity = kind.__name__, probes[0].arity
                if kind is not tuple:
                    possible = f"(type({a}) is not {name} or type({b}) is not {name} or {a} == {b})"
                elif 0 < arity <= LARGEST_ARITY:
                    function = self.code.constant(unifier(arity), f"unify_{arity}")
        return Unify(f"{function}({a}, {b}, trail)", f"{a} is {b}", possible)

    def _match_simple(self, simple: str, other: str, place: Place | None, scope: Scope) -> None:
        """`simple` holds an atom or an integer."""
        kind = scope.kinds[simple]
        if other in scope.kinds or self.assumable(place, scope):
            probe = self.assume_bound(other, place, scope)
            self._require_of_bound(self._equal(other, simple, kind, scope), other, probe, scope)
            scope.kinds[other] = kind
        else:
            self._match_atomic(other, simple, kind, place, scope)

    def _bind_if_unbound(
        self, local: str, here: Place | None, value: str, there: Place | None, scope: Scope
    ) -> None:
        probe, other = seen_at(here), seen_at(there)
        is_bound = other and Var not in other.kinds and not other.indirect
        if is_bound and scope.exit and value not in scope.kinds:
            assert other is not None
            self.guard(f"type({value}) is Var", value, other, scope)
            scope.kinds[value] = BOUND
        elif not is_bound:
            value = self.deref(value, scope)
        differs = f"type({value}) is not Var" if is_bound else f"{local} is not {value}"
        if value in scope.kinds and self._assume_unbound(local, here, scope):
            self._bind(local, value, scope)
            return
        test = f"type({local}) is Var and {local}.ref is None"
        if (probe and probe.indirect) or local in scope.settled:
            local = self.deref(local, scope)
            test = f"type({local}) is Var"
            differs = differs if is_bound else f"{local} is not {value}"
        binding, general = scope.fork(), scope.fork()
        with self.code as quick:
            self._bind(local, value, binding)
        with self.code as slow:
            self._call_unify(self._unify_values(local, value, [probe, other]), general)
        test += "" if value in scope.kinds else f" and {differs}"
        self._either(test, [(quick, binding), (slow, general)], scope)


def _cost(pattern: Term) -> int:
    return 1 if type(pattern) is tuple else 2 if type(pattern) is Var else 0
