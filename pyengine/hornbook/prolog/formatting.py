"""The directives of `format/2`, and its columns."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from ..terms.errors import PrologError, domain_error, explained
from ..terms.spelling import integer_text
from ..terms.term import CONS, NIL, Term, Var, is_compound, split_list
from ..terms.unify import mark, undo
from ..terms.writer import format_term
from .arithmetic import evaluate
from .options import option_list
from .printing import canonical_text, printed_text, text_with_options
from .streams import captured, column_after
from .text import any_text, atomic_text, character_of_code

if TYPE_CHECKING:
    from .machine import Machine

LARGEST_COUNT = 10_000_000
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_DEFAULT_COLUMN_WIDTH = 8

# Plain text, then a directive's numeric argument and its letter.
_split = lru_cache(maxsize=256)(re.compile(r"([^~]*)(?:(~)([0-9]+|\*|`.)?:?(.?))?", re.S).findall)


def format_text(machine: Machine, template: str, arguments: Term, column: int = 0) -> str:
    """The text that `format/2` writes, if it starts at this column."""
    items, tail = split_list(arguments)
    is_list = type(tail) is str and tail == NIL
    return _Formatter(machine, items if is_list else [arguments], column).run(template)


def _format_error(reason: str, message: str) -> PrologError:
    return explained(("format", reason), message)


class _Formatter:
    def __init__(self, machine: Machine, arguments: list[Term], column: int) -> None:
        self.machine = machine
        self.arguments = arguments[::-1]
        self.column, self.last_stop = column, 0
        self.parts: list[str] = []
        self.fills: list[tuple[int, str]] = []  # in this column: an index in `parts`, a character

    def run(self, template: str) -> str:
        for plain, tilde, count, letter in _split(template):
            self.add(plain)
            if tilde:
                self.follow(letter, self.count(count))
        if self.arguments:
            message = f"The format {template!r} is given more arguments than it uses."
            raise _format_error("too many arguments", message)
        return "".join(self.parts)

    def add(self, text: str) -> None:
        self.parts.append(text)
        self.column = column_after(text, self.column)
        if "\n" in text:
            self.last_stop, self.fills = 0, []

    def argument(self) -> Term:
        if not self.arguments:
            message = "The format has more directives than it is given arguments."
            raise _format_error("not enough arguments", message)
        return self.arguments.pop()

    def count(self, text: str) -> int | None:
        if not text:
            return None
        if text[0] == "`":
            return ord(text[1])
        count = self.argument() if text == "*" else int(text[:20])
        if type(count) is not int or count < 0:
            message = "The argument for ~* must be an integer that is not negative."
            raise _format_error("no or negative integer for `*' argument", message)
        if count > LARGEST_COUNT:
            message = f"A count in a format can be at most {LARGEST_COUNT:,}."
            raise explained(("resource_error", "memory"), message)
        return count

    def follow(self, letter: str, count: int | None) -> None:
        machine, times = self.machine, 1 if count is None else count
        if letter in _OF_TERM:
            self.add(_OF_TERM[letter](machine, self.argument()))
        elif letter in _OF_NUMBER:
            self.add(_OF_NUMBER[letter](self.argument(), count))
        elif letter == "n":
            self.add("\n" * times)
        elif letter == "N":
            self.add("\n" if self.column else "")
        elif letter == "~":
            self.add("~")
        elif letter == "t":
            self.fills.append((len(self.parts), " " if count is None else character_of_code(count)))
            self.parts.append("")
        elif letter == "|":
            self.stop_at(self.column if count is None else count)
        elif letter == "+":
            self.stop_at(self.last_stop + (_DEFAULT_COLUMN_WIDTH if count is None else count))
        elif letter == "W":
            self.add(text_with_options(machine, self.argument(), option_list(self.argument())))
        elif letter == "@":
            start = mark()
            with captured(machine, self.column) as buffer:
                machine.once(self.argument())
            undo(start)
            self.add(buffer.getvalue())
        else:
            formal = ("existence_error", "format_character", letter)
            raise explained(formal, f"~{letter} is not a format directive; write ~~ for a tilde.")

    def stop_at(self, column: int) -> None:
        """Pad the text since the last stop: where it has fills, or else on its right."""
        missing = column - self.column
        if missing > 0:
            if not self.fills:
                self.fills.append((len(self.parts), " "))
                self.parts.append("")
            share, left_over = divmod(missing, len(self.fills))
            for rank, (index, character) in enumerate(reversed(self.fills)):
                self.parts[index] = character * (share + (rank < left_over))
            self.column = column
        self.last_stop, self.fills = self.column, []


def _wrong_argument(letter: str, wanted: str, term: Term) -> PrologError:
    found = "an unbound variable" if type(term) is Var else format_term(term, max_length=40)
    message = f"~{letter} in a format needs {wanted}, but found {found}; ~w writes any term."
    return explained(("format_argument_type", letter, term), message)


def _integer(term: Term) -> int:
    value = evaluate(term)
    if type(value) is not int:
        raise _wrong_argument("d", "an integer", term)
    return value


def _grouped(digits: str, separator: str, size: int = 3) -> str:
    first = len(digits) % size or size
    groups = [digits[start : start + size] for start in range(first, len(digits), size)]
    return separator.join([digits[:first], *groups])


def _decimal(term: Term, places: int | None, separator: str = "") -> str:
    value, places = _integer(term), places or 0
    digits = integer_text(abs(value)).zfill(places + 1)
    whole, fraction = digits[: len(digits) - places], digits[len(digits) - places :]
    return "-" * (value < 0) + _grouped(whole, separator) + ("." + fraction if places else "")


def _underscored(term: Term, size: int | None) -> str:
    value = _integer(term)
    return "-" * (value < 0) + _grouped(integer_text(abs(value)), "_", size or 3)


def _radix(term: Term, base: int | None) -> str:
    value, base = _integer(term), 8 if base is None else base
    if not 2 <= base <= len(_DIGITS):
        raise domain_error("radix", base)
    rest, digits = abs(value), []
    while rest:
        rest, digit = divmod(rest, base)
        digits.append(_DIGITS[digit])
    return "-" * (value < 0) + ("".join(reversed(digits)) or "0")


def _real(letter: str) -> Callable[[Term, int | None], str]:
    def text(term: Term, count: int | None) -> str:
        value, places = evaluate(term), 6 if count is None else count
        if type(value) is int:
            if letter == "f":  # exact, however large
                return integer_text(value) + ("." + "0" * places if places else "")
            value = evaluate(("float", value))
        elif type(value) is Fraction:
            if letter == "f":
                return _decimal(evaluate(("round", value * 10**places)), places)
            value = evaluate(("float", value))
        return format(value, f".{places}{letter}") if math.isfinite(value) else str(value)

    return text


def _repeated(term: Term, count: int | None) -> str:
    if type(term) is not int or term < 0:
        raise _wrong_argument("c", "a character code", term)
    return character_of_code(term) * (1 if count is None else count)


def _plain(machine: Machine, term: Term) -> str:
    if is_compound(term, CONS, 2):
        return any_text(term)
    if type(term) in (tuple, Var):
        raise _wrong_argument("a", "an atom", term)
    return atomic_text(term)


def _string(machine: Machine, term: Term) -> str:
    if type(term) in (int, float, Fraction, Var) or (type(term) is tuple and term[0] != CONS):
        raise _wrong_argument("s", "text", term)
    return any_text(term)


_OF_TERM: dict[str, Callable[[Machine, Term], str]] = {
    "w": lambda machine, term: format_term(term, machine.operators),
    "q": lambda machine, term: format_term(term, machine.operators, quoted=True),
    "k": lambda machine, term: canonical_text(term),
    "p": printed_text,
    "a": _plain,
    "s": _string,
    "i": lambda machine, term: "",
}
_OF_NUMBER: dict[str, Callable[[Term, int | None], str]] = {
    "d": _decimal,
    "D": lambda term, places: _decimal(term, places, ","),
    "I": _underscored,
    "r": _radix,
    "R": lambda term, base: _radix(term, base).upper(),
    "c": _repeated,
    **{letter: _real(letter) for letter in "efg"},
}
