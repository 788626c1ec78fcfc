"""ProbLog's examples as text: `evidence` facts, with a line of dashes between two examples."""

import re

from ..terms.errors import explained
from ..terms.place import Place
from ..terms.term import Term, deref, indicator, is_compound
from ..terms.writer import format_term

END_OF_EXAMPLE = "$end_of_example"
SEPARATOR = f":- '{END_OF_EXAMPLE}'."
EVIDENCE = {("evidence", 1), ("evidence", 2)}

_DASHES = r"^[ \t]*-{3,}[ \t]*$"
_DASHES_OR_OPAQUE = re.compile(
    rf"""({_DASHES})|%.*|/\*[\s\S]*?\*/|0'.|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""", re.MULTILINE
)


def with_separators_marked(text: str) -> str | None:
    """The text with a directive for each line of dashes; None if it holds no examples."""
    if "evidence" not in text or not re.search(_DASHES, text, re.MULTILINE):
        return None
    marked = _DASHES_OR_OPAQUE.sub(lambda it: SEPARATOR if it[1] else it[0], text)
    return None if marked == text else marked


def literal(term: Term, truth: bool = True) -> tuple[Term, bool]:
    """A goal with the negations around it taken off, and whether it is then to hold."""
    term = deref(term)
    while is_compound(term, "\\+", 1) or is_compound(term, "not", 1):
        term, truth = deref(term[1]), not truth
    return term, truth


def observed(fact: Term, place: Place | None) -> tuple[Term, bool] | None:
    """What an `evidence` fact says. ProbLog's `none` says nothing."""
    truth = deref(fact[2]) if indicator(fact)[1] == 2 else "true"
    if type(truth) is not str or truth not in ("true", "false", "none"):
        message = f"In {format_term(fact, quoted=True)}, the second argument must be true or false."
        raise explained(("domain_error", "boolean", truth), message, place)
    return None if truth == "none" else literal(fact[1], truth == "true")
