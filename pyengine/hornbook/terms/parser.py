"""Builds a term from one clause's tokens.

This is the shunting-yard method in one loop with explicit stacks, so a term may nest to any depth.
The loop alternates between wanting an operand and wanting an operator or a closing bracket.
"""

from __future__ import annotations

from typing import Any

from .lexer import (
    BACK_QUOTED,
    BAR,
    CLOSE,
    CLOSE_CURLY,
    CLOSE_LIST,
    COMMA,
    DOT,
    DOUBLE_QUOTED,
    END,
    FUNCTOR,
    NAME,
    NEGATIVE,
    NUMBER,
    OPEN,
    OPEN_CURLY,
    OPEN_DICT,
    OPEN_LIST,
    QUOTED,
    VARIABLE,
    Token,
)
from .operators import Operators
from .term import CONS, DICT, NIL, String, Term, Var, make_list, new_var

# The name of the term that `Dict.key` reads as.
DOT_ACCESS = "."

# What the innermost open bracket is. Up to _TAIL, a comma separates instead of being an operator.
_ARGUMENTS, _LIST, _DICT, _METHOD, _TAIL, _PARENTHESES, _CURLY, _TOP = range(8)


class ParseError(Exception):
    """The tokens are not a term: an ISO name for why, and the index of the token at fault."""

    def __init__(self, reason: str, index: int) -> None:
        self.reason = reason
        self.index = index


class Parser:
    """Parses clauses one at a time, and keeps what it learnt about the last one."""

    __slots__ = ("double_quotes", "has_dots", "names", "operators", "repeated", "spots")

    def __init__(self, operators: Operators, double_quotes: str = "string") -> None:
        self.operators = operators
        self.double_quotes = double_quotes
        self.names: dict[str, Var] = {}
        self.repeated: set[str] = set()
        self.has_dots = False
        # If set, it collects the index of each compound's name token, by the compound's id.
        self.spots: dict[int, int] | None = None

    def parse(self, tokens: list[Token], at: int) -> Term:
        """The term that starts at index `at` and runs to a full stop or the end of the text."""
        infix, prefix = self.operators.infix, self.operators.prefix
        names = self.names = {}
        repeated = self.repeated = set()
        self.has_dots = False
        spots = self.spots
        # The operators that wait for a right operand, linked: (priority, the operand's highest
        # priority, name, left operand or None, token index, the next one out).
        waiting: Any = None
        items: list[Any] = []
        inside, opened = _TOP, at
        outer: list[tuple[int, list[Any], int, Any]] = []
        term: Any
        kind, value = tokens[at]
        while True:
            # An operand is wanted, and `kind, value` is the token at `at`.
            if kind == VARIABLE:
                if value in names:
                    term = names[value]
                    repeated.add(value)
                else:
                    term = new_var()
                    if value != "_":
                        names[value] = term
            elif kind == FUNCTOR:
                if tokens[at + 1][0] != CLOSE:
                    outer.append((inside, items, opened, waiting))
                    inside, items, opened, waiting = _ARGUMENTS, [value], at, None
                    at += 1
                    kind, value = tokens[at]
                    continue
                at += 1
                term = (value,)
            elif kind == NAME:
                if value in prefix and self._has_operand(tokens, at):
                    priority, right = prefix[value]
                    if waiting and priority > waiting[1]:  # as in `X = \+ a`
                        priority, right = waiting[1], min(right, waiting[1])
                    waiting = (priority, right, value, None, at, waiting)
                    at += 1
                    kind, value = tokens[at]
                    continue
                term = value
            elif kind <= QUOTED:
                term = value
            elif kind <= OPEN_CURLY or kind == OPEN_DICT:
                term = self._empty(tokens, at)
                if term is not None:
                    at += 1
                    if type(term) is str and tokens[at + 1][0] == OPEN:  # as in `{}(a, b)`
                        at += 1
                        kind, value = FUNCTOR, term
                        continue
                else:
                    outer.append((inside, items, opened, waiting))
                    items = [self._word(value)] if kind == OPEN_DICT else []
                    inside, opened, waiting = _OPENED_BY[kind], at, None
                    at += 1
                    kind, value = tokens[at]
                    if inside == _DICT:
                        at, kind, value = self._take_key(tokens, at, items)
                    continue
            elif kind == NEGATIVE:
                term = -value
            elif kind == DOUBLE_QUOTED:
                term = _text(value, self.double_quotes)
            elif kind == BACK_QUOTED:
                term = _text(value, "codes")
            elif kind == DOT and value[2] is not None and "::" in infix:  # ProbLog's `.5::a`
                term = value[2]
            else:
                raise ParseError("end_of_clause" if kind >= END else "cannot_start_term", at)

            while True:
                # `term` is an operand; an operator or a closing bracket is wanted.
                at += 1
                kind, value = tokens[at]
                if kind > BAR or (kind >= COMMA and inside <= _TAIL and _separates(kind, inside)):
                    while waiting:
                        _, _, name, left, spot, waiting = waiting
                        term = (name, term) if left is None else (name, left, term)
                        if spots is not None:
                            spots[id(term)] = spot
                    items.append(term)
                    if kind == COMMA and inside != _TAIL:
                        at += 1
                        kind, value = tokens[at]
                        if inside == _DICT:
                            at, kind, value = self._take_key(tokens, at, items)
                        break
                    if kind == CLOSE and inside == _ARGUMENTS:
                        term = tuple(items)
                    elif kind >= END and inside == _TOP:
                        return term
                    elif kind == BAR and inside == _LIST:
                        inside = _TAIL
                        at += 1
                        kind, value = tokens[at]
                        break
                    else:
                        term = _close(kind, inside, items, opened, at)
                    if spots is not None:
                        spots.setdefault(id(term), opened)
                    inside, items, opened, waiting = outer.pop()
                    continue

                if kind == DOT:
                    if not takes_dot(term):
                        raise ParseError("full_stop_without_space", at)
                    self.has_dots = True
                    if value[0] != FUNCTOR:
                        term = (DOT_ACCESS, term, self._word(value[:2], at))
                    elif tokens[at + 1][0] == CLOSE:
                        at += 1
                        term = (DOT_ACCESS, term, (value[1],))
                    else:
                        outer.append((inside, items, opened, waiting))
                        inside, items, opened, waiting = _METHOD, [term, value[1]], at, None
                        at += 1
                        kind, value = tokens[at]
                        break
                    continue

                name = value if kind in _PLAIN_NAMES else _operator_name(kind, value)
                operator = infix.get(name)
                postfix = self.operators.postfix
                is_postfix = name in postfix and (
                    operator is None or (kind != FUNCTOR and tokens[at + 1][0] >= COMMA)
                )
                if is_postfix:
                    operator = (*postfix[name], 0)
                elif operator is None:
                    raise ParseError("operator_expected", at)
                assert operator is not None
                priority, highest_left, right = operator
                while waiting and waiting[0] <= highest_left:
                    _, _, done, left, spot, waiting = waiting
                    term = (done, term) if left is None else (done, left, term)
                    if spots is not None:
                        spots[id(term)] = spot
                if waiting and priority > waiting[1]:
                    raise ParseError("operator_clash", at)
                if is_postfix:
                    if kind not in (NAME, QUOTED):
                        raise ParseError("operator_expected", at)
                    term = (name, term)
                    continue
                waiting = (priority, right, name, term, at, waiting)
                if kind in _REST_OF_TOKEN:  # as in `a-1` and `a=(b)`
                    kind = _REST_OF_TOKEN[kind]
                else:
                    at += 1
                    kind, value = tokens[at]
                break

    def _has_operand(self, tokens: list[Token], at: int) -> bool:
        """Whether the prefix operator at `at` applies to something, or is just an atom."""
        kind, value = tokens[at + 1]
        if kind >= COMMA:
            return False
        operators = self.operators
        if kind == NAME and value in operators.infix and value not in operators.prefix:
            # `- = x` compares the atom, but `dynamic mod/2` declares a predicate.
            kind, value = tokens[at + 2]
            return kind >= COMMA or (
                kind == NAME and value in operators.infix and value not in operators.prefix
            )
        return True

    def _empty(self, tokens: list[Token], at: int) -> Term | None:
        """The term for a bracket that closes at once, if this one does."""
        (kind, value), following = tokens[at], tokens[at + 1][0]
        if following == CLOSE_LIST and kind == OPEN_LIST:
            return NIL
        if following == CLOSE_CURLY and kind == OPEN_CURLY:
            return "{}"
        if following == CLOSE_CURLY and kind == OPEN_DICT:
            return (DICT, self._word(value))
        return None

    def _take_key(self, tokens: list[Token], at: int, items: list[Term]) -> tuple[int, int, Any]:
        """Add a dict's `key:` to `items`, and give the index, kind and value of what follows."""
        start, (kind, key) = at, tokens[at]
        if kind in (OPEN_LIST, OPEN_CURLY):
            key, at = self._empty(tokens, at), at + 1
        if kind in (VARIABLE, FUNCTOR, DOUBLE_QUOTED, BACK_QUOTED) or kind >= COMMA:
            key = None
        if type(key) not in (str, int) or tokens[at + 1] not in ((NAME, ":"), (FUNCTOR, ":")):
            raise ParseError("colon_expected", start)
        items.append(-key if kind == NEGATIVE else key)
        return (at + 1, OPEN, None) if tokens[at + 1][0] == FUNCTOR else (at + 2, *tokens[at + 2])

    def _word(self, token: Token, at: int = 0) -> Term:
        """The term for a dict's tag, or for the key after a dot."""
        kind, value = token
        if kind > QUOTED:
            raise ParseError("operator_expected", at)
        if kind != VARIABLE:
            return value
        if value == "_":
            return new_var()
        if value in self.names:
            self.repeated.add(value)
        return self.names.setdefault(value, new_var())


_OPENED_BY = {OPEN_LIST: _LIST, OPEN: _PARENTHESES, OPEN_CURLY: _CURLY, OPEN_DICT: _DICT}
_PLAIN_NAMES = (COMMA, NAME, FUNCTOR, QUOTED, BAR)
_REST_OF_TOKEN = {FUNCTOR: OPEN, NEGATIVE: NUMBER, OPEN_DICT: OPEN_CURLY}


def _separates(kind: int, inside: int) -> bool:
    return kind == COMMA or inside in (_LIST, _TAIL)


def _operator_name(kind: int, value: Any) -> Any:
    if kind == OPEN_DICT and value[0] != VARIABLE:
        return value[1]
    return "-" if kind == NEGATIVE else None


def takes_dot(term: Term) -> bool:
    return type(term) is Var or (type(term) is tuple and term[0] in (DICT, DOT_ACCESS))


def _text(text: str, meaning: str) -> Term:
    if meaning == "string":
        return String(text)
    if meaning == "atom":
        return text
    return make_list(list(map(ord, text)) if meaning == "codes" else list(text))


def _close(kind: int, inside: int, items: list[Any], opened: int, at: int) -> Term:
    """The term inside a bracket that the token at `at` should close."""
    if kind == CLOSE_LIST and inside in (_LIST, _TAIL):
        term = items.pop() if inside == _TAIL else NIL
        for item in reversed(items):
            term = (CONS, item, term)
        return term
    if kind == CLOSE and inside == _PARENTHESES:
        return items[0]
    if kind == CLOSE and inside == _METHOD:
        return (DOT_ACCESS, items[0], tuple(items[1:]))
    if kind == CLOSE_CURLY and inside == _CURLY:
        return ("{}", items[0])
    if kind == CLOSE_CURLY and inside == _DICT:
        entries = dict(zip(items[1::2], items[2::2], strict=True))
        if 2 * len(entries) < len(items) - 1:
            raise ParseError("duplicate_key", opened)
        return make_dict(items[0], entries)
    if kind >= END:
        raise ParseError("bracket_not_closed", opened)
    raise ParseError("list_rest" if kind <= BAR else "unmatched_bracket", at)


def make_dict(tag: Term, entries: dict[str | int, Term]) -> Term:
    """A dict, with its keys in the standard order of terms."""
    flat = [DICT, tag]
    for key in sorted(entries, key=lambda key: (type(key) is str, key)):
        flat += (key, entries[key])
    return tuple(flat)
