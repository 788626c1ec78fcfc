"""Translates grammar rules into clauses with two more arguments: the text before and after."""

from ..terms.errors import instantiation_error, permission_error, type_error
from ..terms.term import (
    CONS,
    NIL,
    String,
    Term,
    Var,
    deref,
    is_compound,
    make_list,
    new_var,
    operands,
    split_list,
)
from .bodies import joined

_CONTROL = {(",", 2), (";", 2), ("|", 2), ("->", 2), ("*->", 2), ("\\+", 1), ("{}", 1), (CONS, 2)}


def translate_rule(rule: Term, *, match_in_head: bool = True) -> Term:
    """The clause for `Head --> Body`.

    With `match_in_head`, terminals that start the body move into the head, where they are indexed.
    """
    head, before, after = deref(rule[1]), new_var(), new_var()
    if is_compound(head, ",", 2):
        middle = new_var()
        body = (",", translate_body(rule[2], before, middle), _terminals(head[2], after, middle))
        return (":-", _nonterminal(head[1], before, after), body)
    if type(head) is tuple and (head[0], len(head) - 1) in _CONTROL:
        raise permission_error("define", "dcg_nonterminal", head)
    body = deref(rule[2])
    first, rest = (deref(body[1]), body[2]) if is_compound(body, ",", 2) else (body, None)
    if match_in_head and (type(first) is String or is_compound(first, CONS, 2)):
        middle = after if rest is None else new_var()
        head = _nonterminal(head, _terminals(first, before, middle)[2], after)
        return head if rest is None else (":-", head, translate_body(rest, middle, after))
    return (":-", _nonterminal(head, before, after), translate_body(body, before, after))


def translate_body(body: Term, before: Term, after: Term) -> Term:
    """The goal that holds if a grammar body covers the text from `before` to `after`."""
    body = deref(body)
    if type(body) is Var:
        return ("phrase", body, before, after)
    if type(body) is String:
        return _terminals(body, before, after)
    if type(body) is str:
        if body in (NIL, "{}"):
            return ("=", before, after)
        if body == "!":
            return (",", "!", ("=", after, before))
    if type(body) is not tuple or (body[0], len(body) - 1) not in _CONTROL:
        return _nonterminal(body, before, after)
    name = body[0]
    if name == CONS:
        return _terminals(body, before, after)
    if name == "{}":
        return (",", body[1], ("=", after, before))
    if name == "\\+":
        return (",", (name, translate_body(body[1], before, new_var())), ("=", after, before))
    if name in (";", "|"):
        return (";", translate_body(body[1], before, after), translate_body(body[2], before, after))
    parts = operands(body, ",") if name == "," else body[1:]
    points = [before, *[new_var() for _ in parts[1:]], after]
    goals = [translate_body(part, points[i], points[i + 1]) for i, part in enumerate(parts)]
    return joined(goals) if name == "," else (name, *goals)


def _terminals(text: Term, before: Term, after: Term) -> Term:
    text = deref(text)
    if type(text) is String:
        return ("=", before, make_list(list(map(ord, text.text)), after))
    items, tail = split_list(text)
    if type(tail) is not str or tail != NIL:
        raise (
            instantiation_error() if type(tail) is Var else type_error("list_or_partial_list", text)
        )
    return ("=", before, make_list(items, after))


def _nonterminal(term: Term, before: Term, after: Term) -> Term:
    term = deref(term)
    if type(term) is str:
        return (term, before, after)
    if is_compound(term, ":", 2):
        return (":", term[1], translate_body(term[2], before, after))
    if type(term) is tuple:
        return (*term, before, after)
    raise instantiation_error() if type(term) is Var else type_error("callable", term)
