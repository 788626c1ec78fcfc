"""Turns arithmetic and logical constraints, as they are written, into propagators."""

from collections.abc import Callable
from operator import add, mul, sub

from ...terms.errors import domain_error, explained, type_error
from ...terms.term import Term, Var, deref, indicator, is_compound
from ...terms.unify import bind
from . import domains, linear
from .domains import BOOLEAN
from .linear import AT_MOST, EQUAL, UNEQUAL
from .logic import CONNECTIVES, Gate, ReifiedLinear, ReifiedMembership
from .nonlinear import OPERATIONS, Function, value_of
from .store import Store, Unknown, existing, fresh, run, unknown_of

# Each is `sign * (Left - Right) + constant`, compared with 0.
RELATIONS = {
    "#=": (1, 0, EQUAL),
    "#\\=": (1, 0, UNEQUAL),
    "#=<": (1, 0, AT_MOST),
    "#<": (1, 1, AT_MOST),
    "#>=": (-1, 0, AT_MOST),
    "#>": (-1, 1, AT_MOST),
}
_PLAIN: dict[str, Callable[[int, int], int]] = {"+": add, "-": sub, "*": mul}
_MARKS = (("#", 1), ("?", 1))


class _Form:
    """A linear form that expressions are added to. Any other part gets a variable of its own.

    Where the constraint may be false, `conditions` gathers the truth of "this part has a value".
    """

    def __init__(self, store: Store, conditions: list[Unknown] | None) -> None:
        self.store, self.conditions = store, conditions
        self.factors: dict[Var, int] = {}
        self.constant = 0
        self.result: Term = None  # in `Z #= X*Y`, Z serves as the product's variable

    def add(self, term: Term, factor: int) -> "_Form":
        while type(term) is Var:
            if term.ref is None:
                self.factors[term] = self.factors.get(term, 0) + factor
                return self
            term = term.ref
        if type(term) is int:
            self.constant += factor * term
        elif type(term) is not tuple:
            raise _no_expression(term)
        elif (key := (term[0], len(term) - 1)) == ("+", 2):
            self.add(term[1], factor).add(term[2], factor)
        elif key == ("-", 2):
            self.add(term[1], factor).add(term[2], -factor)
        elif key == ("-", 1):
            self.add(term[1], -factor)
        elif key == ("*", 2) and type(term[1]) is int:
            self.add(term[2], factor * term[1])
        elif key in _MARKS:
            self.add(unknown_of(term[1]).term, factor)
        elif key in OPERATIONS:
            parts = [_Form(self.store, self.conditions).add(part, 1) for part in term[1:]]
            self._apply(term[0], parts, factor)
        else:
            raise _no_expression(term)
        return self

    def _apply(self, name: str, parts: list["_Form"], factor: int) -> None:
        if name == "*" and not (parts[0].factors and parts[1].factors):
            scale, other = parts[::-1] if parts[0].factors else parts
            self.constant += factor * scale.constant * other.constant
            for var, a in other.factors.items():
                self.add(var, factor * scale.constant * a)
            return
        if not any(part.factors for part in parts):
            value = value_of(name, *[part.constant for part in parts])
            if value is not None:
                self.constant += factor * value
                return
        arguments = [part.unknown() for part in parts]
        if name == "*" and arguments[0] is arguments[1]:
            name, arguments[1] = "^", unknown_of(2)
        defined = OPERATIONS[name, len(arguments)].defined
        if defined and self.conditions is not None:
            truth = truth_of(self.store, defined(*[x.term for x in arguments]))
            self.conditions.append(truth)
            harmless = ("+", ("*", truth.term, ("-", arguments[-1].term, 1)), 1)
            arguments[-1] = _Form(self.store, None).add(harmless, 1).unknown()
        result = fresh() if self.result is None else unknown_of(self.result)
        self.store.add(Function(name, result, arguments))
        self.add(result.term, factor)

    def terms(self) -> linear.Terms:
        unknowns = [(a, unknown_of(var)) for var, a in self.factors.items()]
        return [term for term in unknowns if term[0]]

    def unknown(self) -> Unknown:
        terms = self.terms()
        if not terms:
            return unknown_of(self.constant)
        if len(terms) == 1 and terms[0][0] == 1 and not self.constant:
            return terms[0][1]
        result = fresh()
        linear.post(self.store, [*terms, (-1, result)], self.constant, EQUAL)
        return result


def _no_expression(term: Term) -> Exception:
    if is_compound(term, "/", 2):
        message = "A constraint over integers divides with // or div, and not with /."
        return explained(("domain_error", "clpfd_expression", term), message)
    return domain_error("clpfd_expression", term)


def _known(term: Term) -> int | None:
    """The value of sums and products of integers; None for any other expression."""
    while type(term) is Var:
        term = term.ref
    if type(term) is int:
        return term
    is_plain = type(term) is tuple and len(term) == 3 and term[0] in _PLAIN
    if is_plain and (x := _known(term[1])) is not None and (y := _known(term[2])) is not None:
        return _PLAIN[term[0]](x, y)
    return None


def comparison(name: str, left: Term, right: Term) -> bool:
    """Impose one of the RELATIONS on dereferenced terms. Plain arithmetic needs no store."""
    value = _known(right)
    if name == UNEQUAL and _is_kept_apart(left, right, value):
        return True
    if value is not None:
        if type(left) is not Var:
            if (other := _known(left)) is not None:
                sign, constant, relation = RELATIONS[name]
                return linear.holds(sign * (other - value) + constant, relation)
        elif name == EQUAL and existing(left) is None:
            bind(left, value)
            return True
    return run(_compare, name, left, right)


def _compare(store: Store, name: str, left: Term, right: Term) -> None:
    sign, constant, relation = RELATIONS[name]
    if relation == UNEQUAL and _is_a_distance(store, left, right):
        return
    form = _Form(store, None)
    if relation == EQUAL:
        for one, other in ((left, right), (right, left)):
            if type(one) is Var and indicator(other) in OPERATIONS:
                form.result = one
    form.add(left, sign).add(right, -sign)
    constant += form.constant
    if relation == EQUAL and _is_an_assignment(form.factors, constant):
        return
    linear.post(store, form.terms(), constant, relation)


def _is_an_assignment(factors: dict[Var, int], constant: int) -> bool:
    """Bind a variable if that says all, as in `M #= N - 1` and in `X #= Y`."""
    if len(factors) == 1:
        [(var, a)] = factors.items()
        if a and constant % a == 0 and existing(var) is None:
            bind(var, -constant // a)
            return True
    elif len(factors) == 2 and not constant:
        (x, a), (y, b) = factors.items()
        if a and a == -b:
            if existing(y) is None and existing(x) is not None:
                x, y = y, x
            unknown_of(y)
            bind(x, y)
            return True
    return False


def _is_kept_apart(left: Term, right: Term, distance: int | None) -> bool:
    """Impose `X #\\= Y` or `abs(X - Y) #\\= C` on two variables, which needs no propagation."""
    if distance is not None:
        if distance < 0 or type(left) is not tuple or left[0] != "abs" or len(left) != 2:
            return False
        if not is_compound(difference := deref(left[1]), "-", 2):
            return False
        left, right = deref(difference[1]), deref(difference[2])
    if type(left) is not Var or type(right) is not Var or left is right:
        return False
    linear.Apart(unknown_of(left), unknown_of(right), distance or 0, bool(distance))
    return True


def _is_a_distance(store: Store, left: Term, right: Term) -> bool:
    """Impose `abs(E) #\\= C` with no variable in between."""
    if type(left) is int:
        left, right = right, left
    if type(right) is not int or not is_compound(left, "abs", 1):
        return False
    form = _Form(store, None).add(left[1], 1)
    for excluded in {right, -right} if right >= 0 else ():
        linear.post(store, form.terms(), form.constant - excluded, UNEQUAL)
    return True


def truth_of(store: Store, term: Term) -> Unknown:
    """An unknown that is 1 if the constraint holds, and otherwise 0."""
    term = deref(term)
    if type(term) is tuple and indicator(term) in _MARKS:
        term = deref(term[1])
        if type(term) not in (Var, int):
            raise type_error("integer", term)
    if type(term) is Var or (type(term) is int and term in (0, 1)):
        truth = unknown_of(term)
        store.within(truth, BOOLEAN)
    else:
        truth = fresh(BOOLEAN)
        _reify(store, term, truth)
    return truth


def impose(store: Store, term: Term) -> None:
    """Make a logical constraint hold."""
    term = deref(term)
    if is_compound(term, "#/\\", 2):
        impose(store, term[1])
        impose(store, term[2])
    elif is_compound(term, "#<==>", 2):
        simple, other = sorted(map(deref, term[1:]), key=_is_constraint)
        _reify(store, other, truth_of(store, simple))
    else:
        _reify(store, term, unknown_of(1))


def _is_constraint(term: Term) -> bool:
    return type(term) is tuple and indicator(term) not in _MARKS


def _reify(store: Store, term: Term, truth: Unknown) -> None:
    name, arity = indicator(term) if type(term) is tuple else (None, 0)
    if arity == 2 and name in RELATIONS:
        _reify_comparison(store, term, truth)
    elif arity == 2 and name in CONNECTIVES:
        store.add(Gate(name, truth_of(store, term[1]), truth_of(store, term[2]), truth))
    elif (name, arity) == ("#\\", 1):
        store.add(Gate("#\\", truth_of(store, term[1]), unknown_of(1), truth))
    elif (name, arity) == ("in", 2):
        store.add(ReifiedMembership(truth, unknown_of(term[1]), domains.from_term(term[2])))
    elif type(term) is Var or (type(term) is int and term in (0, 1)) or (name, arity) in _MARKS:
        store.add(Gate("#<==>", truth_of(store, term), truth, unknown_of(1)))
    else:
        raise domain_error("clpfd_reifiable_expression", term)


def _reify_comparison(store: Store, term: Term, truth: Unknown) -> None:
    sign, constant, relation = RELATIONS[term[0]]
    conditions: list[Unknown] = []
    form = _Form(store, conditions).add(term[1], sign).add(term[2], -sign)
    for condition in conditions:
        whole, truth = truth, fresh(BOOLEAN)
        store.add(Gate("#/\\", condition, truth, whole))
    store.add(ReifiedLinear(truth, form.terms(), form.constant + constant, relation))
