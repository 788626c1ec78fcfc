"""Works out the likely cause of a syntax error, which often lies before where parsing stopped."""

from typing import NamedTuple

from . import lexer
from .lexer import Token

_OPENERS = {
    lexer.FUNCTOR: ")",
    lexer.OPEN: ")",
    lexer.OPEN_LIST: "]",
    lexer.OPEN_CURLY: "}",
    lexer.OPEN_DICT: "}",
}
_CLOSERS = (lexer.CLOSE, lexer.CLOSE_LIST, lexer.CLOSE_CURLY)
_ISO_REASONS = {
    "missing_full_stop": "operator_expected",
    "full_stop_without_space": "operator_expected",
    "bracket_not_closed": "cannot_start_term",
    "unmatched_bracket": "cannot_start_term",
}
_FROM_OTHER_LANGUAGES = {"<=": "=<", "!=": "\\=", "&&": ",", "=/=": "=\\=", "/=": "\\="}
_SENTENCES = {
    "end_of_file": "the last clause has no full stop",
    "list_rest": "only one term, the rest of the list, can follow the | in a list",
    "colon_expected": "each entry of a dict is written key:Value; for a term in curly "
    "brackets, put a space before the {",
    "duplicate_key": "this dict has the same key twice",
    "full_stop_without_space": "a full stop must be followed by a space or a new line",
}


class Fault(NamedTuple):
    reason: str
    index: int  # type: ignore[assignment]
    sentence: str

    @property
    def iso_reason(self) -> str:
        return _ISO_REASONS.get(self.reason, self.reason)


def explain(
    reason: str, at: int, tokens: list[Token], texts: list[str], starts_line: list[bool]
) -> Fault:
    """The fault in one clause's tokens, given that the parser stopped at index `at`."""
    depth = 0
    for index, (kind, value) in enumerate(tokens[: at + 1]):
        if kind == lexer.ERROR:
            return Fault(value[0], index, value[1])
        if texts[index][:1] in ("'", '"', "`") and "\n" in texts[index] and index >= at - 1:
            reason, sentence = lexer.unclosed_quote(texts[index][0])
            return Fault(reason, index, sentence)
        if index < at:
            depth += (kind in _OPENERS) - (kind in _CLOSERS)

    if reason == "operator_expected":
        if starts_line[at] and not depth:
            return Fault("missing_full_stop", at - 1, "a full stop or a comma is missing here")
        return _operator_expected(at, tokens, texts)
    if reason in ("bracket_not_closed", "unmatched_bracket"):
        return _bracket(reason, at, tokens, texts)
    if reason in ("end_of_clause", "end_of_file"):
        sentence = _SENTENCES.get(reason, f"a term is missing after {_shown(texts[at - 1])}")
        return Fault(reason, at - 1, sentence) if at else Fault(reason, 0, "a clause is empty")
    if reason == "cannot_start_term":
        if tokens[at][0] == lexer.DOT and texts[at][1].isdigit():
            return Fault(reason, at, f"a number starts with a digit, as in 0{texts[at]}")
        return Fault(reason, at, f"a term is missing before {_shown(texts[at])}")
    if reason == "operator_clash":
        sentence = f"{_shown(texts[at].rstrip('('))} clashes with an operator before it"
        if texts[at] in (":-", "-->"):
            return Fault(reason, at, f"{sentence}; the clause above may lack its full stop")
        return Fault(reason, at, f"{sentence}; add parentheses")
    return Fault(reason, at, _SENTENCES[reason])


def _operator_expected(at: int, tokens: list[Token], texts: list[str]) -> Fault:
    text = texts[at] + texts[at + 1] if texts[at] == "!" else texts[at]
    if text in _FROM_OTHER_LANGUAGES:
        sentence = f"{text} is not an operator; Prolog writes {_FROM_OTHER_LANGUAGES[text]}"
    elif text.startswith("#"):
        sentence = (
            f"{text} is a finite-domain constraint, which needs :- use_module(library(clpfd))"
        )
    elif tokens[at][0] == lexer.OPEN and tokens[at - 1][0] in (lexer.NAME, lexer.QUOTED):
        sentence = f"remove the space between {_shown(texts[at - 1])} and its ("
    else:
        sentence = (
            f"an operator or a comma is missing between "
            f"{_shown(texts[at - 1])} and {_shown(texts[at])}"
        )
    return Fault("operator_expected", at, sentence)


def _bracket(reason: str, at: int, tokens: list[Token], texts: list[str]) -> Fault:
    if reason == "bracket_not_closed":
        closer = _OPENERS.get(tokens[at][0], ")")
        opener = texts[at] if texts[at][-1] in "([{" else "("
        return Fault(reason, at, f"{_shown(opener)} is not closed with {closer} in this clause")
    wanted = []
    for kind, _ in tokens[:at]:
        if kind in _OPENERS:
            wanted.append(_OPENERS[kind])
        elif kind in _CLOSERS and wanted:
            wanted.pop()
    if wanted:
        return Fault(reason, at, f"{wanted[-1]} is wanted here, and not {texts[at]}")
    return Fault(reason, at, f"this {texts[at]} closes nothing")


def _shown(text: str) -> str:
    text = text.strip()
    return f"`{text if len(text) <= 30 else text[:27] + '...'}`"
