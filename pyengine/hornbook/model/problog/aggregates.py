"""ProbLog's aggregating heads: `total(Group, sum<N>) :- Body`."""

from ...terms.errors import explained
from ...terms.term import Term, deref, is_compound, make_list, new_var
from ...terms.walk import subterms

# With this, `sum<N>` reads as `>(sum<N)`. It is tried only on a clause that has a syntax error.
CLOSING_OPERATOR = (999, "xf", ">")


def expanded(clause: Term) -> Term:
    """The clause with its aggregate, if its head ends in one, as a call of `aggregate/5`."""
    head = deref(clause[1]) if is_compound(clause, ":-", 2) else None
    if type(head) is tuple and _is_aggregate(last := deref(head[-1])):
        _, function, value = deref(last[1])
        group, result = make_list(head[1:-1]), new_var()
        body = ("aggregate", function, value, group, clause[2], (",", group, result))
        clause = (":-", (*head[:-1], result), body)
    if any(map(_is_aggregate, subterms(clause))):
        message = (
            "An aggregate such as sum<N> must be the last argument of a rule's one, certain head."
        )
        raise explained(("domain_error", "aggregate", new_var()), message)
    return clause


def _is_aggregate(term: Term) -> bool:
    return is_compound(term, ">", 1) and is_compound(deref(term[1]), "<", 2)
