"""The probabilities that a program's `t(_)` clauses have now: none yet, trial ones, or fitted."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ..prolog.clauses import Clause
from ..prolog.database import make_clause
from ..terms.errors import explained
from ..terms.place import Origin
from ..terms.term import Term, make_list, new_var
from .annotated import PARAMETERS, Annotated

if TYPE_CHECKING:
    from ..prolog.machine import Machine

UNLEARNT = (
    "This clause's probability is still to be learnt. Fit it first, as in"
    " `learn, prob(Goal, P)`, or use the fitted program."
)
_UNSEEN = "No example showed this instance of the clause, so no probability was learnt for it."


def refusal(number: int, message: str) -> Term:
    error = explained(("existence_error", "probability", number), message).term
    return (":-", (PARAMETERS, number, new_var(), new_var()), ("throw", error))


def trial_values(tunables: Mapping[int, Annotated]) -> list[Clause]:
    """Probabilities that rule nothing out, under which to find every proof."""
    clauses = []
    for number, clause in tunables.items():
        fixed = sum(chance.value for chance in clause.chances if not chance.is_tunable)
        share = max(1 - fixed, 0) / (sum(chance.is_tunable for chance in clause.chances) + 1)
        values = [share if chance.is_tunable else chance.value for chance in clause.chances]
        clauses.append(make_clause((PARAMETERS, number, new_var(), make_list(values))))
    return clauses


def fitted_values(
    tunables: Mapping[int, Annotated], found: Sequence[tuple[int, Sequence[Term], Sequence[float]]]
) -> list[Clause]:
    """`found` holds a clause's number, values for its arguments, and its probabilities."""
    clauses = []
    for number, values, probabilities in found:
        chances = new_var()
        head = (PARAMETERS, number, make_list(values), chances)
        body = (",", "!", ("=", chances, make_list(probabilities)))
        clauses.append(make_clause((":-", head, body)))
    for number, clause in tunables.items():
        if clause.arguments:
            origin = Origin(clause.place) if clause.place else None
            clauses.append(make_clause(refusal(number, _UNSEEN), origin))
    return clauses


def put_values(machine: "Machine", clauses: Sequence[Clause]) -> list[Clause]:
    """Give these in place of the present ones, which are returned."""
    before = machine.predicates.get((PARAMETERS, 3))
    kept = before.clauses if before else []
    machine.replace_clauses(PARAMETERS, 3, clauses)
    return kept
