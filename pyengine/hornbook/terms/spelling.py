"""How atoms, strings and numbers are spelled, in both directions."""

from __future__ import annotations

import decimal
import math
import re

# Mathematical signs and arrows beyond ASCII, which can spell an operator too.
SYMBOL_CLASS = (
    r"#$&*+\-./:<=>?@^~\\\xa2-\xa9\xac\xae-\xb1\xd7\xf7\u20a0-\u20bf\u2190-\u2211\u2213-\u2bff"
)
# Letters and digits, with the combining accents that may follow them.
WORD_CLASS = r"\w\u0300-\u036f\u0900-\u0963"

_is_word = re.compile(rf"[^\W\d_][{WORD_CLASS}]*").fullmatch
_is_symbols = re.compile(rf"[{SYMBOL_CLASS}]+").fullmatch

_NAMED_ESCAPES = dict(zip("abfnrtves\\'\"`", "\a\b\f\n\r\t\v\x1b \\'\"`", strict=True))
_WRITTEN_ESCAPES = {_NAMED_ESCAPES[letter]: "\\" + letter for letter in "abfnrtv\\"}
_ESCAPE = r"\\(?:x[0-9a-fA-F]+\\?|[0-7]+\\?|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|c\s*|\n[ \t]*|.)"
_ESCAPE_OR_DOUBLED = {quote: re.compile(f"{_ESCAPE}|{quote}{quote}") for quote in "'\"`"}

# Python refuses to convert between text and integers of more than about 4,000 digits.
_PLAIN_DIGITS = 4000


class BadEscapeError(ValueError):
    """A backslash sequence that means nothing; the argument is the sequence."""


def unquote(token: str) -> str:
    """The text that a quoted token stands for."""
    quote, body = token[0], token[1:-1]
    if "\\" in body or quote in body:
        return _ESCAPE_OR_DOUBLED[quote].sub(_unescape, body)
    return body


def _unescape(match: re.Match[str]) -> str:
    sequence = match[0]
    letter = sequence[1]
    if letter in _NAMED_ESCAPES:
        return _NAMED_ESCAPES[letter]
    if letter in "c\n":
        return ""
    try:
        if letter in "xuU":
            character = chr(int(sequence[2:].rstrip("\\"), 16))
        else:
            character = chr(int(sequence[1:].rstrip("\\"), 8))
        character.encode()  # refuses half of a surrogate pair
    except (ValueError, OverflowError):
        raise BadEscapeError(sequence) from None
    return character


def quote_text(text: str, quote: str) -> str:
    """The text between quotes, escaped so that it reads back."""
    if text.isprintable():
        return quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote
    return quote + "".join([_escape(character, quote) for character in text]) + quote


def _escape(character: str, quote: str) -> str:
    if character == quote:
        return "\\" + quote
    if character in _WRITTEN_ESCAPES:
        return _WRITTEN_ESCAPES[character]
    return character if character.isprintable() else f"\\x{ord(character):X}\\"


def is_symbol(text: str) -> bool:
    return _is_symbols(text) is not None


def starts_variable(character: str) -> bool:
    return character == "_" or character.isupper()


def is_variable_name(text: str) -> bool:
    return text.isidentifier() and starts_variable(text[0])


def quote_atom(name: str) -> str:
    """The atom as `writeq/1` spells it."""
    if _is_word(name):
        if not starts_variable(name[0]):
            return name
    elif name in ("[]", "{}", "!", ";") or (
        _is_symbols(name) and name != "." and not name.startswith("/*")
    ):
        return name
    return quote_text(name, "'")


def integer_text(value: int) -> str:
    if value.bit_length() < _PLAIN_DIGITS * 3:
        return str(value)
    return str(decimal.Decimal(value))


def integer_value(digits: str, base: int = 10) -> int:
    if len(digits) <= _PLAIN_DIGITS:
        return int(digits, base)
    half = len(digits) // 2
    high, low = integer_value(digits[:-half], base), integer_value(digits[-half:], base)
    return int(high * base**half + low)


def float_text(value: float) -> str:
    """The shortest text that reads back as the same float, always with a fraction."""
    if math.isnan(value):
        return "1.5NaN"
    if math.isinf(value):
        return "1.0Inf" if value > 0 else "-1.0Inf"
    if value == 0 or 1e-4 <= abs(value) < 1e15:
        return repr(value)
    mantissa, _, exponent = f"{decimal.Decimal(repr(value)).normalize():e}".partition("e")
    return f"{mantissa}{'' if '.' in mantissa else '.0'}e{exponent}"
