"""Numbers as a model's author writes them: `0.5`, `1/3` or `1r3`."""

from fractions import Fraction

from ...prolog.arithmetic import evaluate
from ...terms.errors import PrologError
from ...terms.term import Term, deref, is_compound
from ..display.charts import number


def figure(term: Term) -> float | None:
    """None for any other term. Only a quotient is worked out, so `2024-1` stays a term."""
    term = deref(term)
    if is_compound(term, "/", 2) and all(number(deref(part)) is not None for part in term[1:]):
        try:
            term = evaluate(term)
        except PrologError:
            return None
    return number(float(term) if type(term) is Fraction else term)
