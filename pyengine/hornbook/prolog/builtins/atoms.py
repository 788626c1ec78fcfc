"""Converting between atoms, strings, numbers, and lists of codes or characters."""

from collections.abc import Callable

from ...terms.errors import domain_error, instantiation_error, syntax_error, type_error
from ...terms.term import NIL, NUMBER_TYPES, String, Term, Var, split_list
from ...terms.unify import unify
from ...terms.writer import number_text
from ..registry import KINDS, builtin
from ..text import (
    any_text,
    atomic_text,
    character,
    character_of_code,
    chars,
    codes,
    optional_integer,
    parse_number,
)

Maker = Callable[[str], Term]


def _convert(left: Term, make_left: Maker, right: Term, make_right: Maker) -> bool:
    """Relate two forms of one text, whichever is given."""
    if type(left) is Var:
        return unify(left, make_left(any_text(right)))
    text = any_text(left) if make_left is String else atomic_text(left)
    return unify(right, make_right(text)) if not _is_whole_text(right) else text == any_text(right)


def _is_whole_text(term: Term) -> bool:
    if type(term) is not tuple:
        return type(term) is not Var
    items, tail = split_list(term)
    kinds = {type(item) for item in items}
    return (
        type(tail) is str
        and tail == NIL
        and (kinds == {int} or (kinds == {str} and all(len(item) == 1 for item in items)))
    )


def _number(text: str) -> Term:
    value = parse_number(text, layout=True)
    if value is None:
        raise syntax_error("illegal_number")
    return value


def _number_or_atom(text: str) -> Term:
    value = parse_number(text)
    return text if value is None else value


@builtin("atom_length(+Atom, ?Length)", pure=True)
def atom_length(atom: Term, length: Term) -> bool:
    """Atom has Length characters."""
    if type(atom) is tuple:
        raise type_error("text", atom)
    optional_integer(length)
    return unify(length, len(atomic_text(atom)))


@builtin("string_length(+String, -Length)", pure=True)
def string_length(string: Term) -> int:
    """String has Length characters."""
    return len(any_text(string) if type(string) is tuple else atomic_text(string))


@builtin("atom_codes(?Atom, ?Codes)", pure=True)
def atom_codes(atom: Term, items: Term) -> bool:
    """Codes is the list of Atom's character codes."""
    return _convert(atom, str, items, codes)


@builtin("atom_chars(?Atom, ?Chars)", pure=True)
def atom_chars(atom: Term, items: Term) -> bool:
    """Chars is the list of Atom's characters."""
    return _convert(atom, str, items, chars)


@builtin("string_codes(?String, ?Codes)", pure=True)
def string_codes(string: Term, items: Term) -> bool:
    """Codes is the list of String's character codes."""
    return _convert(string, String, items, codes)


@builtin("string_chars(?String, ?Chars)", pure=True)
def string_chars(string: Term, items: Term) -> bool:
    """Chars is the list of String's characters."""
    return _convert(string, String, items, chars)


@builtin("atom_string(?Atom, ?String)", pure=True)
def atom_string(atom: Term, string: Term) -> bool:
    """Atom and String hold the same text."""
    return _convert(any_text(atom) if type(atom) is tuple else atom, str, string, String)


@builtin("string_to_atom(?String, ?Atom)", pure=True)
def string_to_atom(string: Term, atom: Term) -> bool:
    """String and Atom hold the same text."""
    return _convert(string, String, atom, str)


@builtin("text_to_string(+Text, -String)", pure=True)
def text_to_string(text: Term) -> Term:
    """String holds Text: an atom, a string, or a list of codes or characters."""
    if type(text) in NUMBER_TYPES:
        raise type_error("text", text)
    return String(any_text(text))


@builtin("name(?Atomic, ?Codes)", pure=True)
def name(atomic: Term, items: Term) -> bool:
    """Codes spells Atomic, which is a number if it can be one, and else an atom."""
    return _convert(atomic, _number_or_atom, items, codes)


@builtin("char_code(?Char, ?Code)", pure=True)
def char_code(char: Term, code: Term) -> bool:
    """Code is the Unicode code point of the character Char."""
    optional_integer(code)
    if type(char) is Var:
        return unify(char, character_of_code(code))
    return unify(code, ord(character(char)))


def _spell_number(number: Term, items: Term, make: Maker) -> bool:
    if type(number) is Var or _is_whole_text(items):
        return unify(number, _number(any_text(items)))
    return unify(items, make(number_text(KINDS["number"](number))))


@builtin("number_codes(?Number, ?Codes)", pure=True)
def number_codes(number: Term, items: Term) -> bool:
    """Codes spells Number. Codes that spell no number raise a syntax error."""
    return _spell_number(number, items, codes)


@builtin("number_chars(?Number, ?Chars)", pure=True)
def number_chars(number: Term, items: Term) -> bool:
    """Chars spells Number. Characters that spell no number raise a syntax error."""
    return _spell_number(number, items, chars)


@builtin("atom_number(?Atom, ?Number)", pure=True)
def atom_number(atom: Term, number: Term) -> bool:
    """Atom spells Number. It fails if Atom spells no number."""
    if type(atom) is Var:
        return unify(atom, number_text(KINDS["number"](number)))
    if type(atom) not in (str, String):
        raise type_error("atom", atom)
    value = parse_number(atomic_text(atom))
    return value is not None and unify(number, value)


@builtin("number_string(?Number, ?String)", pure=True)
def number_string(number: Term, string: Term) -> bool:
    """String spells Number, perhaps with spaces around it. It fails if String spells no number."""
    if type(string) is Var:
        if type(number) is Var:
            raise instantiation_error()
        return unify(string, String(number_text(KINDS["number"](number))))
    value = parse_number(any_text(string).strip())
    return value is not None and unify(number, value)


def upper(text: str) -> str:
    """Character by character, so that the length stays: Python would turn ß into SS."""
    return "".join([char.upper() if len(char.upper()) == 1 else char for char in text])


def lower(text: str) -> str:
    return "".join([char.lower()[0] for char in text])


@builtin("upcase_atom(+Text:atomic_text, -Upper)", pure=True)
def upcase_atom(text: str) -> Term:
    """Upper is the atom of Text in upper case."""
    return upper(text)


@builtin("downcase_atom(+Text:atomic_text, -Lower)", pure=True)
def downcase_atom(text: str) -> Term:
    """Lower is the atom of Text in lower case."""
    return lower(text)


@builtin("string_upper(+Text:atomic_text, -Upper)", pure=True)
def string_upper(text: str) -> Term:
    """Upper is the string of Text in upper case."""
    return String(upper(text))


@builtin("string_lower(+Text:atomic_text, -Lower)", pure=True)
def string_lower(text: str) -> Term:
    """Lower is the string of Text in lower case."""
    return String(lower(text))


@builtin("string_code(+Index:int, +Text:text, -Code)", pure=True)
def string_code(index: int, text: str) -> int | None:
    """Code is the character code at Index in Text, counting from 1."""
    if index < 0:
        raise domain_error("not_less_than_zero", index)
    return ord(text[index - 1]) if 1 <= index <= len(text) else None
