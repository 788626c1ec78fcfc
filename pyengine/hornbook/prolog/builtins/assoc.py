"""The searches and updates of library(assoc).

A tree is the atom `t`, or `t(Key, Value, Balance, Left, Right)`, an AVL tree whose Balance is `<`
where the left side is deeper, `>` where the right is, and `-` where they are level.
"""

from collections.abc import Iterator

from ...terms.errors import domain_error
from ...terms.order import compare
from ...terms.term import Compound, Term, deref, make_list
from ..registry import builtin, kind, wrong_type
from .sorting import ordered, pair_keys

_EMPTY = "t"
_KEY, _VALUE, _BALANCE, _LEFT, _RIGHT = range(1, 6)
_LEANS = {_LEFT: "<", _RIGHT: ">"}
_OPPOSITE = {_LEFT: _RIGHT, _RIGHT: _LEFT}

# The nodes passed on the way down, each with the side taken.
Path = list[tuple[Compound, int]]


@kind("assoc")
def _node(term: Term) -> Compound | None:
    """The root of a tree, or None if it is empty."""
    if type(term) is not tuple:
        term = deref(term)
        if type(term) is str and term == _EMPTY:
            return None
    if type(term) is tuple and len(term) == 6 and term[0] == "t":
        return term
    raise wrong_type("btree", term)


def _search(key: Term, node: Compound | None, path: Path) -> Compound | None:
    simple = type(key) if type(key) is int or type(key) is str else None
    while node is not None:
        here = node[_KEY]
        if type(here) is simple:
            if key == here:
                break
            side = _LEFT if key < here else _RIGHT
        else:
            order = compare(key, here)
            if not order:
                break
            side = _LEFT if order < 0 else _RIGHT
        path.append((node, side))
        node = node[side]
        if type(node) is not tuple or len(node) != 6:
            node = _node(node)
    return node


def _joined(node: Compound, balance: str, side: int, near: Term, far: Term) -> Compound:
    """The entry of `node` above two subtrees, `near` on the given side."""
    if side == _LEFT:
        return ("t", node[_KEY], node[_VALUE], balance, near, far)
    return ("t", node[_KEY], node[_VALUE], balance, far, near)


def _deepened(node: Compound, side: int, near: Term, far: Term) -> Compound:
    """Rebuild a node whose `near` subtree has gained a level on its `far` one."""
    other = _OPPOSITE[side]
    leans, away = _LEANS[side], _LEANS[other]
    balance = deref(node[_BALANCE])
    if balance != leans:
        return _joined(node, leans if balance == "-" else "-", side, near, far)
    near = deref(near)
    if deref(near[_BALANCE]) != away:
        level = deref(near[_BALANCE]) == "-"
        lowered = _joined(node, leans if level else "-", side, near[other], far)
        return _joined(near, away if level else "-", side, near[side], lowered)
    middle = deref(near[other])
    balance = deref(middle[_BALANCE])
    return _joined(
        middle,
        "-",
        side,
        _joined(near, leans if balance == away else "-", side, near[side], middle[side]),
        _joined(node, away if balance == leans else "-", side, middle[other], far),
    )


def _rebuilt(path: Path, tree: Term, growth: int) -> Term:
    """Put `tree` at the end of `path`, where it is `growth` levels deeper than what was there."""
    while growth and path:
        node, side = path.pop()
        other = _OPPOSITE[side]
        if growth > 0:
            tree = _deepened(node, side, tree, node[other])
            growth = 0 if tree[_BALANCE] == "-" else 1
        else:
            tree = _deepened(node, other, node[other], tree)
            growth = -1 if tree[_BALANCE] == "-" else 0
    for (_, key, value, balance, left, right), side in reversed(path):
        if side == _LEFT:
            tree = ("t", key, value, balance, tree, right)
        else:
            tree = ("t", key, value, balance, left, tree)
    return tree


def _outermost(node: Compound, side: int, path: Path) -> Compound:
    while (child := _node(node[side])) is not None:
        path.append((node, side))
        node = child
    return node


def _without_outermost(root: Compound | None, side: int) -> tuple[Term, Term, Term] | None:
    if root is None:
        return None
    path: Path = []
    node = _outermost(root, side, path)
    return node[_KEY], node[_VALUE], _rebuilt(path, node[_OPPOSITE[side]], -1)


def _in_order(node: Compound | None) -> Iterator[Compound]:
    above: list[Compound] = []
    while node is not None or above:
        if node is not None:
            above.append(node)
            node = _node(node[_LEFT])
        else:
            node = above.pop()
            yield node
            node = _node(node[_RIGHT])


def _balanced(pairs: list[Term], start: int, end: int) -> Term:
    if start == end:
        return _EMPTY
    middle = (start + end) // 2
    level = (middle - start).bit_length() == (end - middle - 1).bit_length()
    _, key, value = pairs[middle]
    left, right = _balanced(pairs, start, middle), _balanced(pairs, middle + 1, end)
    return ("t", key, value, "-" if level else "<", left, right)


@builtin("get_assoc(+Key, +Assoc:assoc, -Value)", pure=True)
def get_assoc(key: Term, root: Compound | None) -> Term:
    """Key has this Value in Assoc."""
    node = _search(key, root, [])
    return None if node is None else node[_VALUE]


@builtin("put_assoc(+Key, +Assoc:assoc, +Value, -NewAssoc)", pure=True)
def put_assoc(key: Term, root: Compound | None, value: Term) -> Term:
    """NewAssoc is Assoc with Key added or changed to have Value."""
    path: Path = []
    node = _search(key, root, path)
    if node is None:
        return _rebuilt(path, ("t", key, value, "-", _EMPTY, _EMPTY), 1)
    return _rebuilt(path, ("t", key, value, *node[_BALANCE:]), 0)


@builtin("del_assoc(+Key, +Assoc:assoc, -Value, -NewAssoc)", pure=True)
def del_assoc(key: Term, root: Compound | None) -> tuple[Term, Term] | None:
    """NewAssoc is Assoc without Key, which had Value. Fails if Key is absent."""
    path: Path = []
    node = _search(key, root, path)
    if node is None:
        return None
    left, right = _node(node[_LEFT]), _node(node[_RIGHT])
    if left is None or right is None:
        return node[_VALUE], _rebuilt(path, left or right or _EMPTY, -1)
    side, child = (_RIGHT, right) if deref(node[_BALANCE]) == ">" else (_LEFT, left)
    below: Path = []
    heir = _outermost(child, _OPPOSITE[side], below)
    path.append((("t", heir[_KEY], heir[_VALUE], *node[_BALANCE:]), side))
    return node[_VALUE], _rebuilt(path + below, heir[side], -1)


@builtin("min_assoc(+Assoc:assoc, -Key, -Value)", pure=True)
def min_assoc(root: Compound | None) -> Compound | None:
    """Key is the smallest key in Assoc, and Value is its value."""
    return None if root is None else _outermost(root, _LEFT, [])[_KEY:_BALANCE]


@builtin("max_assoc(+Assoc:assoc, -Key, -Value)", pure=True)
def max_assoc(root: Compound | None) -> Compound | None:
    """Key is the largest key in Assoc, and Value is its value."""
    return None if root is None else _outermost(root, _RIGHT, [])[_KEY:_BALANCE]


@builtin("del_min_assoc(+Assoc:assoc, -Key, -Value, -NewAssoc)", pure=True)
def del_min_assoc(root: Compound | None) -> tuple[Term, Term, Term] | None:
    """NewAssoc is Assoc without its smallest Key, which had Value."""
    return _without_outermost(root, _LEFT)


@builtin("del_max_assoc(+Assoc:assoc, -Key, -Value, -NewAssoc)", pure=True)
def del_max_assoc(root: Compound | None) -> tuple[Term, Term, Term] | None:
    """NewAssoc is Assoc without its largest Key, which had Value."""
    return _without_outermost(root, _RIGHT)


@builtin("assoc_to_list(+Assoc:assoc, -Pairs)", pure=True)
def assoc_to_list(root: Compound | None) -> Term:
    """Pairs lists each Key-Value of Assoc, in order of key."""
    return make_list([("-", node[_KEY], node[_VALUE]) for node in _in_order(root)])


@builtin("list_to_assoc(+Pairs:list, -Assoc)", pure=True)
def list_to_assoc(pairs: list[Term]) -> Term:
    """Assoc holds each Key-Value in Pairs. No key may appear twice."""
    distinct = ordered(pairs, pair_keys(pairs), unique=True)
    if len(distinct) < len(pairs):
        raise domain_error("unique_key_pairs", make_list(pairs))
    return _balanced(distinct, 0, len(distinct))
