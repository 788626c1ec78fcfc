"""Cuts text into tokens with one regular expression.

A *piece* is a token with the layout before it, so the lengths of the pieces add up to positions.
A piece means the same wherever it stands, which lets a table remember each one's token: `foo(`,
`-1`, `Tag{` and `.key` are single pieces for that reason.
"""

from __future__ import annotations

import math
import re
from fractions import Fraction
from typing import Any

from .spelling import (
    SYMBOL_CLASS,
    WORD_CLASS,
    BadEscapeError,
    integer_value,
    quote_atom,
    starts_variable,
    unquote,
)

(
    VARIABLE,
    FUNCTOR,  # a name and its opening parenthesis
    NAME,
    NUMBER,
    QUOTED,  # a quoted atom
    OPEN_LIST,
    OPEN,
    OPEN_CURLY,
    NEGATIVE,  # a minus sign and a number; the value is the number without the sign
    DOUBLE_QUOTED,
    BACK_QUOTED,
    OPEN_DICT,  # a tag and its opening brace; the value is the tag's token
    DOT,  # a dot and a key, or a dot and a functor; the value is the key's token, then 0.5 for .5
    ERROR,  # the value is the ISO name of the error and a sentence
    # From here on, tokens that cannot start a term.
    COMMA,
    BAR,
    CLOSE,
    CLOSE_LIST,
    CLOSE_CURLY,
    END,
    END_OF_TEXT,
) = range(21)

Token = tuple[int, Any]

END_TOKEN: Token = (END, None)
END_OF_TEXT_TOKEN: Token = (END_OF_TEXT, None)

_SPACE = r"[\s\ufeff\u200b]*"
_LAYOUT = rf"{_SPACE}(?:(?:%.*|/\*[\s\S]*?\*/){_SPACE})*"
_NUMBER = (
    r"(?:0'(?:\\(?:x[0-9a-fA-F]+\\?|[0-7]+\\?|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)|''|.)"
    r"|0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+"
    r"|[0-9]+(?:\.[0-9]+(?:[eE][+-]?[0-9]+|Inf|NaN)?|[eE][+-]?[0-9]+|(?:_[0-9]+)+"
    r"|(?: [0-9]{3}(?![0-9]))+|r[0-9]+(?!\w)"
    r"|'[0-9a-zA-Z]+)?)"
)


def _quoted(quote: str) -> str:
    """A quoted token; with no closing quote, it takes the rest of the text."""
    plain = rf"[^{quote}\\]*"
    escape = r"\\(?:x[0-9a-fA-F]+\\?|[0-7]+\\?|[\s\S]?)"
    return rf"{quote}{plain}(?:(?:{escape}|{quote}{quote}){plain})*{quote}?"


_TOKEN = "|".join(
    [
        r"[,)\]\[(|{}]",
        rf"[^\W0-9][{WORD_CLASS}]*[({{]?",
        rf"-?{_NUMBER}",
        rf"\.(?:\s|%.*|\w[{WORD_CLASS}]*\(?)",
        r"/\*[\s\S]*",
        rf"[{SYMBOL_CLASS}]+\(?",
        _quoted("'") + "[({]?",
        _quoted('"'),
        _quoted("`"),
        r"[!;]\(?",
        r"[\s\S]",
        r"\Z",
    ]
)

split_pieces = re.compile(f"{_LAYOUT}(?:{_TOKEN})").findall
_match_layout = re.compile(_LAYOUT).match
_is_number = re.compile(_NUMBER).fullmatch
_is_symbol = re.compile(f"[{SYMBOL_CLASS}!;]").match
_is_closed = {
    quote: re.compile(_quoted(quote).replace(f"*{quote}?", f"*({quote})?")).match
    for quote in "'\"`"
}

_PUNCTUATION: dict[str, Token] = {
    ",": (COMMA, ","),
    "|": (BAR, "|"),
    "(": (OPEN, None),
    ")": (CLOSE, None),
    "[": (OPEN_LIST, None),
    "]": (CLOSE_LIST, None),
    "{": (OPEN_CURLY, None),
    "}": (CLOSE_CURLY, None),
    "": END_OF_TEXT_TOKEN,
}
_LOOK_ALIKES = {
    "\u2018\u2019": ("a curly quote", "the straight quote '"),
    "\u201c\u201d\u201e\xab\xbb": ("a curly quote", 'the straight quote "'),
    "\u2010\u2011\u2013\u2014\u2212": ("a typographic dash", "the plain minus sign -"),
    "\u2026": ("an ellipsis", "Prolog text in its place"),
}


def layout_length(piece: str, start: int = 0) -> int:
    """How many characters of spaces and comments stand at `start`."""
    match = _match_layout(piece, start)
    return match.end() - start if match else 0


class Tokens(dict[str, Token]):
    """The token of each piece, worked out on first sight."""

    def __missing__(self, piece: str) -> Token:
        text = piece.lstrip()
        if text and text[0] in "%/\ufeff\u200b":
            text = piece[layout_length(piece) :]
        try:
            token = _PUNCTUATION.get(text) or _token(text)
        except BadEscapeError as error:
            sentence = f"{error} is not an escape sequence; write \\\\ for a backslash"
            token = ERROR, ("undefined_char_escape", sentence)
        self[piece] = token
        return token


def _token(text: str) -> Token:
    first, last = text[0], text[-1]
    if first in "0123456789":
        return _number(text, NUMBER)
    if first.isalnum() or first == "_":
        kind = VARIABLE if starts_variable(first) else NAME
        if last == "(":
            if kind == VARIABLE:
                return ERROR, ("operator_expected", _variable_as_functor(text[:-1]))
            return FUNCTOR, text[:-1]
        return (OPEN_DICT, (kind, text[:-1])) if last == "{" else (kind, text)
    if first in "'\"`":
        return _quoted_token(text)
    if first == "." and len(text) > 1:
        if text[1].isspace() or text[1] == "%":
            return END_TOKEN
        if text[1].isalnum() or text[1] == "_":
            key = _token(text[1:]) if _is_key(text[1:]) else (NAME, text[1:])
            return DOT, (*key, number_value(f"0{text}") if text[1] in "0123456789" else None)
    if first == "-" and _is_number(text, 1):
        return _number(text[1:], NEGATIVE)
    if text.startswith("/*"):
        return ERROR, ("end_of_file_in_block_comment", "this comment is never closed with */")
    if _is_symbol(first):
        return (FUNCTOR, text[:-1]) if last == "(" else (NAME, text)
    return ERROR, ("illegal_character", _illegal(first))


def _is_key(text: str) -> bool:
    return text[0] not in "0123456789" or (text.isascii() and text.isdigit())


def _variable_as_functor(name: str) -> str:
    return (
        f"{name} is a variable, so it cannot take arguments; "
        f"start the name with a lower-case letter, or write call({name}, ...)"
    )


def _illegal(character: str) -> str:
    for characters, (name, replacement) in _LOOK_ALIKES.items():
        if character in characters:
            return f"{character} is {name}; write {replacement}"
    shown = f"{character} " if character.isprintable() else ""
    return f"the character {shown}(U+{ord(character):04X}) can only stand inside quotes"


def _quoted_token(text: str) -> Token:
    quote = text[0]
    match = _is_closed[quote](text)
    if match is None or not match[1]:
        return ERROR, unclosed_quote(quote)
    value, after = unquote(match[0]), text[match.end() :]
    if quote != "'":
        return DOUBLE_QUOTED if quote == '"' else BACK_QUOTED, value
    if after == "{":
        return OPEN_DICT, (QUOTED, value)
    if after:
        return FUNCTOR, value
    # Quotes stop an atom from being a prefix operator, unless it cannot be written without them.
    return QUOTED if value in (",", "|") or quote_atom(value) == value else NAME, value


def unclosed_quote(quote: str) -> tuple[str, str]:
    return "end_of_file_in_quoted", f"the quote {quote} that opens here is not closed"


def _number(text: str, kind: int) -> Token:
    value = number_value(text)
    if value is None:
        return ERROR, ("illegal_number", f"{text} is not a number that can be represented")
    return kind, value


def number_value(text: str) -> int | float | Fraction | None:
    """The value of an unsigned number token, or None if the text is not one."""
    try:
        if text.isascii() and text.isdigit():
            return integer_value(text)
        if not _is_number(text):
            return None
        if text.startswith("0'"):
            character = unquote(f"'{text[2:]}'")
            return ord(character) if character else None
        if text[1] in "xob":
            return int(text, 0)
        if "'" in text:
            base, _, digits = text.partition("'")
            return integer_value(digits, int(base)) if int(base) else None
        if "_" in text or " " in text:
            return integer_value(text.replace("_", "").replace(" ", ""))
        if "r" in text:
            ratio = Fraction(*map(integer_value, text.split("r")))
            return ratio.numerator if ratio.denominator == 1 else ratio
        if text.endswith(("Inf", "NaN")):
            return float(text[-3:])
        value = float(text)
    except (ValueError, ZeroDivisionError):
        return None
    return value if math.isfinite(value) else None
