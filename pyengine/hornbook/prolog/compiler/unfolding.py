"""Two passes over the goal form that put a predicate's clauses to work for one call.

*Inlining* writes a small predicate's clauses in place of the call. *Specialising* makes a copy of
a predicate for the shape of an argument that every clause takes apart, or that its recursion only
hands on: the pattern in `member(age(Name, _), Facts)`, the closure in `maplist(scale(2), Xs, Ys)`.
"""

from collections.abc import Callable, Hashable
from itertools import islice

from ...terms.place import Origin
from ...terms.term import Term, Var, indicator
from ...terms.unify import mark, undo, unify
from ...terms.walk import copy, is_ground, resolve, subterms, variables, variant_key
from ..clauses import Clause, Predicate, principal_key
from ..definitions import Definitions
from ..modes import Key
from .cuts import finish_rules, without_cuts
from .goals import Call, Fail, Goals, If, Name, Procedure, Rule, Test, calls_anything
from .normalise import Normaliser

_MOST_CLAUSES_INLINED = 3
_MOST_PARTS_INLINED = 40
_DEEPEST_INLINING = 3
_MOST_CLAUSES_SPECIALISED = 8
_MOST_PARTS_SPECIALISED = 300
_MOST_PARTS_OF_A_SHAPE = 12
_MOST_SHAPES = 40
_MOST_ROWS = 2000

Expand = Callable[[Call, dict[Var, str]], Goals]
NewNormaliser = Callable[[Predicate, Origin | None, Expand], Normaliser]


def _parts(term: Term, most: int) -> list[Term] | None:
    parts = list(islice(subterms(term), most + 1))
    return parts if len(parts) <= most else None


def _whole(clauses: list[Clause]) -> Term:
    return ("", *[part for clause in clauses for part in (clause.head, clause.body)])


def as_it_stands(call: Call, _: object) -> Goals:
    """What replaces a call in a query that may redefine predicates."""
    call.may_change = True
    return (call,)


class Unfolding:
    def __init__(
        self, program: Definitions, normaliser: NewNormaliser, depend_on: Callable[[Key], None]
    ) -> None:
        self.is_on = True
        self._program = program
        self._normaliser = normaliser
        self._depend_on = depend_on
        self._copies: dict[Predicate, dict[Hashable, Procedure]] = {}
        self._columns: dict[Predicate, list[type | None]] = {}
        self._inlinable: dict[tuple[Predicate, int], bool] = {}

    def clear(self) -> None:
        self._copies.clear()
        self._columns.clear()
        self._inlinable.clear()

    def copies_of(self, key: Key) -> list[Procedure]:
        found = [
            copies.values() for original, copies in self._copies.items() if original.key == key
        ]
        return [procedure for copies in found for procedure in copies]

    def _static(self, call: Call, most_clauses: int) -> Predicate | None:
        target = call.target if self.is_on and not call.may_change else None
        found = isinstance(target, Name) and self._program.lookup(*target[1:], target.module)
        if not isinstance(found, Predicate) or found.dynamic or found.tabled:
            return None
        return found if 0 < found.count <= most_clauses else None

    def columns(self, call: Call) -> list[type | None] | None:
        """For a small table of ground facts that cannot change: each column's one type, if any."""
        table = self._static(call, _MOST_ROWS)
        if table is None or table.not_ground:
            return None
        self._depend_on(table.key)
        if table not in self._columns:
            heads = [clause.head for clause in table.clauses]
            kinds = [{type(head[p]) for head in heads} for p in range(1, table.arity + 1)]
            self._columns[table] = [found.pop() if len(found) == 1 else None for found in kinds]
        return self._columns[table]

    def expander(self, around: tuple[Predicate | None, ...], specialising: bool = False) -> Expand:
        """What replaces a call in a clause of the last of these predicates."""

        def expand(call: Call, names: dict[Var, str]) -> Goals:
            goals = self._inlined(call, names, around, specialising)
            if goals is None:
                return (self.specialised(call) if specialising else call,)
            return goals

        return expand

    def _inlined(
        self,
        call: Call,
        names: dict[Var, str],
        around: tuple[Predicate | None, ...],
        specialising: bool,
    ) -> Goals | None:
        assert isinstance(call.target, Name)
        module, key = call.target.module, (call.target.name, call.target.arity)
        # To look further could load a library for a call that is never made.
        near = self._program.libraries.loaded(module) if module else self._program.predicates
        callee = self._static(call, _MOST_CLAUSES_INLINED) if key in near else None
        if callee is None or callee in around or len(around) > _DEEPEST_INLINING:
            return None
        clauses = callee.clauses
        if not self._inlinable.get((callee, callee.version), True):
            return None
        self._inlinable[callee, callee.version] = False
        parts = _parts(_whole(clauses), _MOST_PARTS_INLINED)
        if parts is None or sum(indicator(part) == key for part in parts) > len(clauses):
            return None  # large, or recursive
        switch = _exclusive_position(clauses)
        expand = self.expander((*around, callee), specialising)
        bodies = [
            self._normaliser(callee, clause.origin, expand).instance(clause, call, switch, names)
            for clause in clauses
        ]
        goals = _as_conditions(bodies)
        if goals is None and switch is not None:
            goals = _as_switch(bodies, call, switch)
        if goals is not None:
            self._inlinable[callee, callee.version] = True
            self._depend_on(key)
        return goals

    def specialised(self, call: Call) -> Call:
        if "specialised" not in call.derived:
            has_shape = any(type(arg) is tuple or type(arg) is str for arg in call.args)
            call.derived["specialised"] = self._specialised(call) if has_shape else call
        return call.derived["specialised"]  # type: ignore[no-any-return]

    def _specialised(self, call: Call) -> Call:
        callee = self._static(call, _MOST_CLAUSES_SPECIALISED)
        if callee is None or _parts(_whole(callee.clauses), _MOST_PARTS_SPECIALISED) is None:
            return call
        clauses = callee.clauses
        fixed = [
            p
            for p, arg in enumerate(call.args, 1)
            if type(arg) in (tuple, str) and _parts(arg, _MOST_PARTS_OF_A_SHAPE)
            if _is_taken_apart(clauses, p, arg) or _is_handed_on(callee, p, arg)
        ]
        shapes = ("", *[call.args[position - 1] for position in fixed])
        if not fixed or not (
            _is_linear(shapes)
            or all(_is_linear(("", *[c.head[p] for p in fixed])) for c in clauses)
        ):
            return call
        inside: dict[Var, int] = {}
        key, copies = (*fixed, variant_key(shapes, inside)), self._copies.setdefault(callee, {})
        if key not in copies:
            if len(copies) >= _MOST_SHAPES:
                return call
            self._depend_on(callee.key)
            owner = Name(callee.module, *callee.key)
            procedure = copies[key] = Procedure(callee.name, [], owner, stands_for=owner)
            try:
                rules = [self._fixed(callee, clause, fixed, shapes) for clause in clauses]
                procedure.rules += [rule for rule in rules if rule]
                finish_rules(procedure)
            except BaseException:  # such as Stop; other new copies may call this unfinished one
                self._copies.clear()
                raise
        others = [arg for position, arg in enumerate(call.args, 1) if position not in fixed]
        return Call((*others, *inside), call.site, target=copies[key])

    def _fixed(
        self, callee: Predicate, clause: Clause, fixed: list[int], shapes: Term
    ) -> Rule | None:
        """The clause for arguments of these shapes, whose variables become its last arguments."""
        normaliser = self._normaliser(callee, clause.origin, self.expander((callee,), True))
        inside: dict[Var, Term] = {}
        patterns = copy(("", *[clause.head[position] for position in fixed]), normaliser.renamed)
        start = mark()
        try:
            if not unify(patterns, copy(shapes, inside)):
                return None
            normaliser.renamed = {var: resolve(x) for var, x in normaliser.renamed.items()}
            passed = resolve(("", *inside.values()))[1:]
        finally:
            undo(start)
        others = [arg for position, arg in enumerate(clause.head) if position not in fixed]
        rule = normaliser.rule(tuple(others), clause.body)
        rule.args += passed
        return rule


def _is_linear(term: Term) -> bool:
    """Whether no variable occurs twice, so that unifying with it makes no cyclic term."""
    held = [term]
    for part in held:
        held += part[1:] if type(part) is tuple else ()
    return sum(type(part) is Var for part in held) == len(variables(term))


def _is_taken_apart(clauses: list[Clause], position: int, shape: Term) -> bool:
    """Whether each clause matches the argument at once, so that it need never be built."""
    return not is_ground(shape) and all(
        principal_key(clause.head[position]) == principal_key(shape) for clause in clauses
    )


def _is_handed_on(callee: Predicate, position: int, shape: Term) -> bool:
    """Whether recursion passes the argument on unchanged, and a clause matches or calls it."""
    is_used = False
    for clause in callee.clauses:
        var = clause.head[position]
        if type(var) is not Var:
            return False
        goals = [part for part in subterms(clause.body) if type(part) is tuple]
        if any(indicator(goal) == callee.key and goal[position] is not var for goal in goals):
            return False
        is_closure = any(goal[0] == "call" and goal[1:2] == (var,) for goal in goals)
        others = ("", *clause.head[1:position], *clause.head[position + 1 :])
        is_matched = type(shape) is tuple and var in variables(others)
        is_wrapper = callee.count == 1 and any(var is arg for goal in goals for arg in goal)
        is_used = is_used or is_closure or is_matched or (is_wrapper and bool(callee.module))
    return is_used


def _exclusive_position(clauses: list[Clause]) -> int | None:
    """An argument, from 0, whose principal functor picks one of several clauses."""
    for position in range(indicator(clauses[0].head)[1] if len(clauses) > 1 else 0):
        keys = {principal_key(clause.head[position + 1]) for clause in clauses}
        if len(keys) == len(clauses) and None not in keys:
            return position
    return None


def _as_conditions(bodies: list[Goals]) -> Goals | None:
    """One if-then-else, if each clause but the last has a cut."""
    procedure = finish_rules(Procedure("", [Rule((), None, body) for body in bodies]))
    if procedure.has_barrier or any(rule.guard is None for rule in procedure.rules[:-1]):
        return None
    goals: Goals = (Fail(),)
    for rule in reversed(procedure.rules):
        if rule.guard is None:
            goals = rule.body
        else:
            goals = (If(condition=rule.guard, then=rule.body, otherwise=goals),)
    return None if len(bodies) > 1 and calls_anything(goals) else goals


def _as_switch(bodies: list[Goals], call: Call, position: int) -> Goals:
    """Each body starts by matching the argument, which leaves one clause if it is bound."""
    goals: Goals = (Fail(),)
    for body in reversed(bodies):
        goals = (If(condition=body[:1], then=without_cuts(body[1:]), otherwise=goals),)
    is_bound = Test((call.args[position],), call.site, name="nonvar")
    return (If(condition=(is_bound,), then=goals, otherwise=(call,)),)
