"""Boolean expressions as diagrams, and back."""

from collections.abc import Callable, Collection, Mapping
from functools import reduce

from ...prolog.registry import KINDS
from ...terms.errors import domain_error
from ...terms.term import Term, Var, deref, indicator, is_compound, list_items, make_list
from ..diagrams.diagram import FALSE, TRUE, Diagrams, reachable

# Past this many nodes when written out as a tree, a diagram is written as its list of nodes.
_LARGEST_EXPRESSION = 200
_NODES = "$diagram"


class Space(Diagrams):
    """Diagrams over variables of two outcomes, each of which has a level of its own."""

    levels = 0

    def new_level(self) -> int:
        self.levels += 1
        return self.levels

    def variable(self, level: int) -> int:
        return self.outcome(level, 1, 2)

    def choice(self, condition: int, then: int, otherwise: int) -> int:
        return self.either(self.both(condition, then), self.both(self.negate(condition), otherwise))

    def same(self, a: int, b: int) -> int:
        return self.choice(a, b, self.negate(b))

    def exists(self, levels: Collection[int], root: int) -> int:
        done = {FALSE: FALSE, TRUE: TRUE}
        for node in reachable(self.nodes, [root]) if levels else ():
            level, low, high = self.nodes[node]
            branches = done[low], done[high]
            done[node] = (
                self.either(*branches) if level in levels else self.make((level, *branches))
            )
        return done.get(root, root)


_CONNECTIVES: dict[str, Callable[[Space, int, int], int]] = {
    "*": lambda space, a, b: space.both(a, b),
    "+": lambda space, a, b: space.either(a, b),
    "#": lambda space, a, b: space.negate(space.same(a, b)),
    "=\\=": lambda space, a, b: space.negate(space.same(a, b)),
    "=:=": lambda space, a, b: space.same(a, b),
    "=<": lambda space, a, b: space.either(space.negate(a), b),
    ">=": lambda space, a, b: space.either(a, space.negate(b)),
    "<": lambda space, a, b: space.both(space.negate(a), b),
    ">": lambda space, a, b: space.both(a, space.negate(b)),
}


def diagram_of(space: Space, expression: Term, levels: Mapping[Var, int]) -> int:
    def each(items: Term) -> list[int]:
        found = []
        for item in list_items(items):
            found.append(build(item))
        return found

    def build(term: Term) -> int:
        term = deref(term)
        if type(term) is Var:
            return space.variable(levels[term])
        if type(term) is int and term in (FALSE, TRUE):
            return term
        name, arity = indicator(term)
        if arity == 2 and name in _CONNECTIVES:
            return _CONNECTIVES[name](space, build(term[1]), build(term[2]))
        if (name, arity) == ("~", 1):
            return space.negate(build(term[1]))
        if (name, arity) == ("+", 1):
            return reduce(space.either, reversed(each(term[1])), FALSE)
        if (name, arity) == ("*", 1):
            return reduce(space.both, reversed(each(term[1])), TRUE)
        if (name, arity) == ("^", 2) and type(deref(term[1])) is Var:
            return space.exists([levels[deref(term[1])]], build(term[2]))
        if (name, arity) == ("card", 2):
            return _counted(space, list_items(term[1]), each(term[2]))
        if (name, arity) == (_NODES, 1):
            built = [FALSE, TRUE]
            for _, var, low, high in list_items(term[1]):
                built.append(space.choice(build(var), built[high], built[low]))
            return built[-1]
        raise domain_error("clpb_expression", term)

    return build(expression)


def _counted(space: Space, allowed: list[Term], parts: list[int]) -> int:
    """The number of parts that hold is one of these integers, or in one of these `Low-High`."""
    pairs = [item[1:] if is_compound(item, "-", 2) else (item, item) for item in allowed]
    ranges = [[KINDS["int"](deref(end)) for end in pair] for pair in pairs]
    most = min(max([high for _, high in ranges], default=0), len(parts))
    # For each count among the parts before, whether those after can bring it to an allowed one.
    rest = [int(any(low <= n <= high for low, high in ranges)) for n in range(most + 1)] + [FALSE]
    for part in reversed(parts):
        rest = [space.choice(part, rest[n + 1], rest[n]) for n in range(len(rest) - 1)] + [FALSE]
    return rest[0]


def expression_of(space: Space, root: int, variables: Mapping[int, Var]) -> Term:
    inner = reachable(space.nodes, [root])
    written: dict[int, tuple[Term, int]] = {FALSE: (0, 0), TRUE: (1, 0)}
    for node in inner:
        level, low, high = space.nodes[node]
        (unless, size), (when, other_size) = written[low], written[high]
        term = _branching(variables[level], when, unless, high == space.negate(low))
        written[node] = term, 1 + size + other_size
    if written[root][1] <= _LARGEST_EXPRESSION:
        return written[root][0]
    place = {node: index for index, node in enumerate([FALSE, TRUE, *inner])}
    rows = [
        (variables[level], place[a], place[b])
        for level, a, b in map(space.nodes.__getitem__, inner)
    ]
    return (_NODES, make_list([("node", *row) for row in rows]))


def _branching(var: Var, when: Term, unless: Term, are_opposite: bool) -> Term:
    if type(when) is type(unless) is int:
        return var if when else ("~", var)
    if type(unless) is int:
        return _joined("+", ("~", var), when) if unless else _joined("*", var, when)
    if type(when) is int:
        return _joined("+", var, unless) if when else _joined("*", ("~", var), unless)
    if are_opposite:
        return _joined("#", var, unless)
    return _joined("+", _joined("*", var, when), _joined("*", ("~", var), unless))


def _joined(operator: str, left: Term, right: Term) -> Term:
    """Nested to the left, which needs no parentheses."""
    if is_compound(right, operator, 2):
        return (operator, _joined(operator, left, right[1]), right[2])
    return (operator, left, right)
