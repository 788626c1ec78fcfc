"""Z = f(X) and Z = f(X, Y), for the functions that are not linear."""

from collections.abc import Callable
from typing import NamedTuple

from ...terms.errors import PrologError
from ...terms.term import Term
from ..functions import FUNCTIONS
from ..numbers import integer_root
from . import domains, linear
from .domains import INF, SUP, Bound, between, contains, image
from .store import DOMAIN, Failure, Propagator, Store, Unknown

# With one argument left open and this few values for it, each is tried.
_FEW_VALUES = 64
# A bound that would have more bits than this is given up.
_MOST_BITS = 1 << 16


class Operation(NamedTuple):
    narrow: Callable[..., None] | None  # given the store, the result and the arguments
    # Where it has a value, as a constraint. It always has one if its last argument is 1.
    defined: Callable[..., Term] | None = None
    is_tried: bool = True


def value_of(name: str, *arguments: int) -> int | None:
    """None where the function has no integer value."""
    if (name == "^" and arguments[1] < 0 and abs(arguments[0]) != 1) or (
        name == "popcount" and arguments[0] < 0
    ):
        return None
    if name == "rdiv":
        x, y = arguments
        return x // y if y and x % y == 0 else None
    try:
        return int(FUNCTIONS[name, len(arguments)].scalar(*arguments))
    except ZeroDivisionError:
        return None
    except PrologError as error:
        if error.term[1][0] == "resource_error":
            raise
        return None


class Function(Propagator):
    WAKES_ON = DOMAIN

    def __init__(self, name: str, result: Unknown, arguments: list[Unknown]) -> None:
        self.name, self.result, self.arguments = name, result, arguments
        self.operation = OPERATIONS[name, len(arguments)]
        self.unknowns = [result, *arguments]

    def run(self, store: Store) -> None:
        still_open = [x for x in self.arguments if x.low != x.high]
        if not still_open:
            value = value_of(self.name, *[x.low for x in self.arguments])
            if value is None:
                raise Failure
            store.retire(self)
            store.fix(self.result, value)
        elif len(still_open) == 1 and self.name == "*":
            self._become_linear(store, still_open[0])
        elif (
            self.operation.is_tried
            and len(still_open) == 1
            and domains.size(still_open[0].domain) <= _FEW_VALUES
            and not (self.name in ("^", "<<", ">>") and self._may_be_huge())
        ):
            self._try_each(store, still_open[0])
        elif self.operation.narrow:
            self.operation.narrow(store, self.result, *self.arguments)

    def _may_be_huge(self) -> bool:
        return bool(_magnitude(self.arguments[1]) > _FEW_VALUES)

    def _become_linear(self, store: Store, x: Unknown) -> None:
        factor = next(other.low for other in self.arguments if other is not x)
        terms = [(factor - 1, x)] if x is self.result else [(factor, x), (-1, self.result)]
        store.retire(self)
        linear.post(store, [term for term in terms if term[0]], 0, linear.EQUAL)

    def _try_each(self, store: Store, x: Unknown) -> None:
        supported = {}
        for value in domains.values(x.domain):
            result = value_of(self.name, *[value if y is x else y.low for y in self.arguments])
            if result is not None and contains(self.result.domain, result):
                supported[value] = result
        if x is self.result:
            supported = {value: value for value in supported if supported[value] == value}
        store.within(x, domains.of_values(supported))
        store.within(self.result, domains.of_values(supported.values()))
        if self.result.low == self.result.high:
            store.retire(self)

    def goal(self) -> Term:
        return ("#=", (self.name, *[x.term for x in self.arguments]), self.result.term)


def _magnitude(x: Unknown) -> Bound:
    return max(-x.low, x.high)


def _times(store: Store, z: Unknown, x: Unknown, y: Unknown) -> None:
    corners = (x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high)
    store.bound(z, min(corners), max(corners))
    if not contains(z.domain, 0):
        store.remove(x, 0)
        store.remove(y, 0)
    for factor, other in ((x, y), (y, x)):
        if not contains(other.domain, 0) and (ratios := _ratios(z, other)):
            store.bound(factor, min([up for _, up in ratios]), max([down for down, _ in ratios]))


def _ratios(x: Unknown, y: Unknown) -> list[tuple[Bound, Bound]]:
    """X/Y, rounded down and up, at each corner where it can be least or greatest. Y is not 0."""
    divisors = [y.low, y.high, *[unit for unit in (-1, 1) if y.low < unit < y.high]]
    return [
        (n // d, -(-n // d)) if type(d) is int else (-(n * d < 0), +(n * d > 0))
        for n in (x.low, x.high)
        for d in divisors
    ]


def _quotient(rounds_down: bool) -> Callable[[Store, Unknown, Unknown, Unknown], None]:
    def narrow(store: Store, z: Unknown, x: Unknown, y: Unknown) -> None:
        store.remove(y, 0)
        rounded = [down if rounds_down or down >= 0 else up for down, up in _ratios(x, y)]
        store.bound(z, min(rounded), max(rounded))
        if y.low > 0:
            spare = y.high - 1
            low = min(z.low * y.low, z.low * y.high)
            high = max(z.high * y.low, z.high * y.high)
            below = 0 if rounds_down or z.low > 0 else spare
            above = spare if rounds_down or z.high >= 0 else 0
            store.bound(x, low - below, high + above)

    return narrow


def _exact_quotient(store: Store, z: Unknown, x: Unknown, y: Unknown) -> None:
    store.remove(y, 0)
    _times(store, x, y, z)


def _modulo(store: Store, z: Unknown, x: Unknown, y: Unknown) -> None:
    store.remove(y, 0)
    store.bound(z, min(y.low + 1, 0), max(y.high - 1, 0))
    if x.low >= 0 and y.low > 0:
        store.bound(z, 0, x.high)
    if z.low > 0:
        store.bound(y, z.low + 1, SUP)
    _congruent(store, z, x, y)


def _remainder(store: Store, z: Unknown, x: Unknown, y: Unknown) -> None:
    store.remove(y, 0)
    most = _magnitude(y) - 1
    store.bound(z, max(min(x.low, 0), -most), min(max(x.high, 0), most))
    store.bound(x, z.low if z.low > 0 else INF, z.high if z.high < 0 else SUP)
    _congruent(store, z, x, y)


def _congruent(store: Store, z: Unknown, x: Unknown, y: Unknown) -> None:
    if y.low == y.high and z.low == z.high:
        period = abs(y.low)
        low = x.low if x.low is INF else x.low + (z.low - x.low) % period
        high = x.high if x.high is SUP else x.high - (x.high - z.low) % period
        store.bound(x, low, high)


def _absolute(store: Store, z: Unknown, x: Unknown) -> None:
    store.bound(z, 0, SUP)
    for one, other in ((z, x), (x, z)):
        store.within(one, domains.union([other.domain, image(other.domain, -1, 0)]))


def _least(store: Store, z: Unknown, x: Unknown, y: Unknown) -> None:
    store.bound(z, min(x.low, y.low), min(x.high, y.high))
    store.bound(x, z.low, z.high if y.low > z.high else SUP)
    store.bound(y, z.low, z.high if x.low > z.high else SUP)


def _greatest(store: Store, z: Unknown, x: Unknown, y: Unknown) -> None:
    store.bound(z, max(x.low, y.low), max(x.high, y.high))
    store.bound(x, z.low if y.high < z.low else INF, z.high)
    store.bound(y, z.low if x.high < z.low else INF, z.high)


def _power(store: Store, z: Unknown, x: Unknown, y: Unknown) -> None:
    if x.low > 1 or x.high < -1:
        store.bound(y, 0, SUP)
    if y.low == y.high and y.low >= 0:
        _fixed_power(store, z, x, y.low)
    elif x.low >= 0 and y.low >= 0:
        least = _raised(x.low, y.low, 0) if x.low else 0
        store.bound(z, least, _raised(max(x.high, 1), y.high, SUP))
        if y.low > 0:
            store.bound(x, 0, _root(z.high, y.low))
        if x.low > 1:
            store.bound(y, 0, _logarithm(z.high, x.low))
            if x.high is not SUP and z.low > 1:
                store.bound(y, _logarithm(z.low - 1, x.high) + 1, SUP)


def _fixed_power(store: Store, z: Unknown, x: Unknown, n: int) -> None:
    if n == 0:
        store.fix(z, 1)
    elif n % 2:
        store.bound(z, _raised(x.low, n, INF), _raised(x.high, n, SUP))
        store.bound(x, -_root(-z.low, n), _root(z.high, n))
    else:
        store.bound(z, _raised(max(x.low, -x.high, 0), n, 0), _raised(_magnitude(x), n, SUP))
        sizes = between(-_root(-z.low, n), _root(z.high, n))
        store.within(x, domains.union([sizes, image(sizes, -1, 0)]))


def _raised(base: Bound, exponent: Bound, otherwise: Bound) -> Bound:
    if type(base) is not int or exponent is SUP or base.bit_length() * exponent > _MOST_BITS:
        return otherwise
    return base**exponent


def _root(value: Bound, n: int) -> Bound:
    """Rounded down. That of a negative value is negative."""
    if type(value) is not int or value == 0:
        return value
    if value < 0:
        return -(_root(-value - 1, n) + 1)
    return integer_root(value, n)


def _logarithm(value: Bound, base: int) -> Bound:
    """Rounded down."""
    if value is SUP:
        return SUP
    exponent = 0
    while value >= base:
        value, exponent = value // base, exponent + 1
    return exponent


def _not_zero(_: Term, y: Term) -> Term:
    return ("#\\=", y, 0)


OPERATIONS: dict[tuple[str, int], Operation] = {
    ("*", 2): Operation(_times, is_tried=False),
    ("abs", 1): Operation(_absolute, is_tried=False),
    ("min", 2): Operation(_least, is_tried=False),
    ("max", 2): Operation(_greatest, is_tried=False),
    ("//", 2): Operation(_quotient(rounds_down=False), _not_zero),
    ("div", 2): Operation(_quotient(rounds_down=True), _not_zero),
    ("mod", 2): Operation(_modulo, _not_zero),
    ("rem", 2): Operation(_remainder, _not_zero),
    ("rdiv", 2): Operation(_exact_quotient, lambda x, y: ("#=", ("mod", x, y), 0)),
    ("^", 2): Operation(_power, lambda x, y: ("#\\/", ("#>=", y, 0), ("#=", ("abs", x), 1))),
    ("msb", 1): Operation(None, lambda x: ("#>", x, 0)),
    ("lsb", 1): Operation(None, lambda x: ("#>", x, 0)),
    ("popcount", 1): Operation(None, lambda x: ("#>=", x, 0)),
    **{(name, 2): Operation(None) for name in ("/\\", "\\/", "xor", "<<", ">>")},
    **{(name, 1): Operation(None) for name in ("\\", "sign")},
}
