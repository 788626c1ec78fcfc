"""Text in its many forms: atoms, strings, numbers, and lists of codes or characters."""

import sys

from ..terms.errors import instantiation_error, representation_error, type_error
from ..terms.lexer import layout_length, number_value
from ..terms.term import CONS, NIL, NUMBER_TYPES, String, Term, Var, make_list, split_list
from ..terms.writer import number_text
from .registry import kind, wrong_type


@kind("atomic_text")
def atomic_text(term: Term) -> str:
    """The text of an atom, a string or a number."""
    if type(term) is str:
        return term
    if type(term) is String:
        return term.text
    if type(term) in NUMBER_TYPES:
        return number_text(term)
    raise wrong_type("atom", term)


@kind("text")
def any_text(term: Term) -> str:
    """The text of an atomic term, or of a list of codes or characters. `[]` is empty."""
    if type(term) is str:
        return "" if term == NIL else term
    if type(term) is not tuple:
        return atomic_text(term)
    if term[0] != CONS:
        raise type_error("text", term)
    items, tail = split_list(term)
    if type(tail) is not str or tail != NIL:
        raise instantiation_error() if type(tail) is Var else type_error("list", term)
    if type(items[0]) is int:
        return "".join([character_of_code(item) for item in items])
    return "".join([character(item) for item in items])


@kind("code")
def character_of_code(term: Term) -> str:
    if type(term) is not int or term < 0:
        raise wrong_type("character_code", term)
    if term > sys.maxunicode or 0xD800 <= term <= 0xDFFF:
        raise representation_error("character_code")
    return chr(term)


@kind("char")
def character(term: Term) -> str:
    if type(term) is str and len(term) == 1:
        return term
    raise wrong_type("character", term)


@kind("char_or_code")
def character_or_code(term: Term) -> str:
    if type(term) is String and len(term.text) == 1:
        return term.text
    return character_of_code(term) if type(term) is int and term >= 0 else character(term)


def codes(text: str, tail: Term = NIL) -> Term:
    return make_list(list(map(ord, text)), tail)


def chars(text: str, tail: Term = NIL) -> Term:
    return make_list(list(text), tail)


def parse_number(text: str, *, layout: bool = False) -> Term | None:
    """The number that the whole text spells, if any. `layout` allows spaces before it."""
    if layout:
        text = text[layout_length(text) :]
    value = number_value(text[1:] if text[:1] in ("-", "+") else text)
    return -value if value is not None and text[0] == "-" else value


def optional_integer(term: Term) -> int | None:
    """An argument that is either unbound or an integer."""
    if type(term) is Var:
        return None
    if type(term) is int:
        return term
    raise type_error("integer", term)
