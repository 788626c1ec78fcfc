"""Classes of characters."""

import sys
import unicodedata
from collections.abc import Callable, Iterator
from itertools import chain

from ...terms.errors import instantiation_error, type_error
from ...terms.spelling import is_symbol, starts_variable
from ...terms.term import Term, Var, deref, new_var
from ..registry import generator
from ..text import character_or_code
from .atoms import lower, upper


def _is_graphic(char: str) -> bool:
    return unicodedata.category(char)[0] != "C" and not _is_space(char)


def _is_space(char: str) -> bool:
    return char.isspace() and char not in "\x1c\x1d\x1e\x1f\x85\xa0"


def _is_alphanumeric(char: str) -> bool:
    return char.isalpha() or char.isdecimal()


_CLASSES: dict[str, Callable[[str], bool]] = {
    "alnum": _is_alphanumeric,
    "alpha": str.isalpha,
    "csym": lambda char: _is_alphanumeric(char) or char == "_",
    "csymf": lambda char: char.isalpha() or char == "_",
    "prolog_var_start": starts_variable,
    "prolog_atom_start": lambda char: char.isalpha() and not starts_variable(char),
    "prolog_identifier_continue": lambda char: _is_alphanumeric(char) or char == "_",
    "prolog_symbol": is_symbol,
    "ascii": str.isascii,
    "white": " \t".__contains__,
    "cntrl": lambda char: unicodedata.category(char) == "Cc",
    "digit": "0123456789".__contains__,
    "decimal": str.isdecimal,
    "space": _is_space,
    "print": lambda char: _is_graphic(char) or char == " ",
    "graph": _is_graphic,
    "upper": str.isupper,
    "lower": str.islower,
    "punct": lambda char: _is_graphic(char) and not _is_alphanumeric(char),
    "end_of_file": lambda char: False,
    "end_of_line": "\n\v\f\r".__contains__,
    "newline": "\n".__eq__,
    "period": ".!?".__contains__,
    "quote": "'\"`".__contains__,
    "paren": "()[]{}".__contains__,
}


def _weight(base: int) -> Callable[[str], int | None]:
    digits = "0123456789abcdef"[:base]
    return lambda char: digits.index(char.lower()) if char.lower() in digits else None


def _digit(base: int) -> Callable[[int], str | None]:
    return lambda weight: f"{weight:x}" if 0 <= weight < base else None


def _lower_of(char: str) -> str | None:
    return lower(char) if char.isupper() else None


def _upper_of(char: str) -> str | None:
    return upper(char) if char.islower() else None


# Classes with an argument: from the character to the argument, and back.
_RELATIONS: dict[str, tuple[Callable[[str], Term], Callable[[Term], str | None]]] = {
    "upper": (_lower_of, _upper_of),
    "lower": (_upper_of, _lower_of),
    "to_lower": (upper, lower),
    "to_upper": (lower, upper),
    "digit": (_weight(10), _digit(10)),
    "xdigit": (_weight(16), _digit(16)),
}


def _solutions(subject: Term, kind: Term, make: Callable[[str], Term]) -> Iterator[Term]:
    if type(kind) is Var:
        if type(subject) is Var:
            raise instantiation_error()
        kinds = [*_CLASSES, *[(name, new_var()) for name in _RELATIONS]]
        return chain.from_iterable([_solutions(subject, each, make) for each in kinds])
    if type(kind) is str and kind in _CLASSES:
        if kind == "end_of_file" and type(subject) is int and subject == -1:
            return iter([(subject, kind)])
        holds = _CLASSES[kind]
        return ((term, kind) for term, char in _candidates(subject, make) if holds(char))
    if type(kind) is tuple and len(kind) == 2 and kind[0] in _RELATIONS:
        return _related(subject, kind, make)
    raise type_error("char_type", kind)


def _candidates(subject: Term, make: Callable[[str], Term]) -> Iterator[tuple[Term, str]]:
    if type(subject) is Var:
        points = chain(range(0xD800), range(0xE000, sys.maxunicode + 1))
        return ((make(char), char) for char in map(chr, points))
    if type(subject) is int and subject == -1:  # the end of a stream
        return iter([])
    return iter([(subject, character_or_code(subject))])


def _related(subject: Term, kind: Term, make: Callable[[str], Term]) -> Iterator[Term]:
    name, given = kind[0], deref(kind[1])
    forward, backward = _RELATIONS[name]
    is_weight = name.endswith("digit")
    if type(given) is not Var:
        if is_weight and type(given) is not int:
            return
        given = given if is_weight else character_or_code(given)
        if type(subject) is Var:
            if (found := backward(given)) is not None:
                yield make(found), kind
            return
    for term, char in _candidates(subject, make):
        value = forward(char)
        if type(given) is not Var:
            if value == given or (not is_weight and backward(given) == char):
                yield term, kind
        elif value is not None:
            yield term, (name, value if is_weight else make(value))


@generator("char_type(?Char, ?Type)", pure=True)
def char_type(char: Term, kind: Term) -> Iterator[Term]:
    """Char is of this Type: `alpha`, `digit(Weight)`, `space`, `punct`, `upper(Lower)` and more."""
    return _solutions(char, kind, str)


@generator("code_type(?Code, ?Type)", pure=True)
def code_type(code: Term, kind: Term) -> Iterator[Term]:
    """As `char_type/2`, with character codes."""
    return _solutions(code, kind, ord)
