"""Giving a ProbLog file's evidence to a query that names none.

The program gets a clause of its own for each predicate that asks without evidence. Libraries do
not see such clauses, so `subquery/2` stays unconditional, as it is in ProbLog.
"""

from ...prolog.database import make_clause
from ...prolog.machine import Machine
from ...terms.term import (
    NIL,
    Term,
    conjunction,
    deref,
    indicator,
    is_compound,
    most_general,
    new_var,
)

_DEFAULT_SAMPLES = 10_000
# By name: the arities that name no evidence, and the predicate that takes it after the query.
_CONDITIONAL = {
    "prob": ((2,), "prob"),
    "prob_ind": ((2,), "prob_ind"),
    "prob_meta": ((2,), "prob_meta"),
    "log_prob": ((2,), "log_prob"),
    "why": ((1,), "why"),
    "mc_prob": ((2, 3), "mc_rejection_sample"),
    "mc_sample": ((3, 4, 5), "mc_rejection_sample"),
    "mc_sample_arg": ((4, 5), "mc_rejection_sample_arg"),
    "mc_sample_arg_first": ((4, 5), "mc_rejection_sample_arg_first"),
    "mc_sample_arg_one": ((4, 5), "mc_rejection_sample_arg_one"),
    "mc_sample_arg_raw": ((4,), "mc_rejection_sample_arg_raw"),
    "mc_expectation": ((4,), "mc_rejection_expectation"),
    "mc_gibbs_sample": ((3, 4), "mc_gibbs_sample"),
    "mc_gibbs_sample_arg": ((4, 5), "mc_gibbs_sample_arg"),
    "mc_gibbs_expectation": ((4, 5), "mc_gibbs_expectation"),
}
# By name and arity: what takes the evidence as a part of its query, in problog.pl.
_JOINT = (("map", 3), ("viterbi", 3), ("kbest", 3), ("kbest", 4), ("map_bdd_dot_string", 6))
_WITHOUT_A_CONDITIONAL_FORM = (
    *(("abd_prob", 3), ("abd_bdd_dot_string", 4), ("abd_bdd_dot_string", 6)),
    *(("importance", 2), ("cut_sets", 3)),
)


def states_evidence(machine: Machine) -> bool:
    """Whether evidence/1,2 speak of the program's own atoms, as a helper of that name would not."""
    found = [machine.predicates.get(("evidence", arity)) for arity in (1, 2)]
    atoms = [deref(clause.head[1]) for each in found if each for clause in each.clauses]
    atoms = [deref(atom[1]) if is_compound(atom, "\\+", 1) else atom for atom in atoms]
    return any(indicator(atom) in machine.predicates for atom in atoms)


def condition_queries(machine: Machine) -> None:
    if not any(("evidence", arity) in machine.predicates for arity in (1, 2)):
        return
    checks = []
    for name, (arities, target) in _CONDITIONAL.items():
        for arity in arities:
            asked, evidence = most_general(name, arity), new_var()
            found, given = (
                ("$file_evidence", asked[1], evidence),
                _given(asked, evidence, arities, target),
            )
            if _define(machine, (name, arity), [(asked, [found, _builtin(given)])]):
                exact = new_var()
                check = _builtin(("check_exactly", given, exact))
                checks.append((("check_exactly", asked, exact), ["!", found, check]))
    other = most_general("check_exactly", 2)
    _define(machine, ("check_exactly", 2), [*checks, (other, [_builtin(other)])])
    for key in _JOINT:
        asked = most_general(*key)
        _define(machine, key, [(asked, [_builtin(("given_evidence", asked))])])
    for key in _WITHOUT_A_CONDITIONAL_FORM:
        asked, query = most_general(*key), new_var()
        alone = ("$without_file_evidence", asked, query)
        _define(machine, key, [(asked, [alone, _builtin((key[0], query, *asked[2:]))])])


def _given(asked: Term, evidence: Term, arities: tuple[int, ...], target: str) -> Term:
    name, query, *rest = asked
    if name == "mc_prob":
        rest.insert(0, _DEFAULT_SAMPLES)
    if "gibbs" in name and len(asked) - 1 == arities[0]:
        rest.append(NIL)  # its conditional form always has options
    return (target, query, evidence, *rest)


def _builtin(goal: Term) -> Term:
    return (":", "problog", goal)


def _define(machine: Machine, key: tuple[str, int], clauses: list[tuple[Term, list[Term]]]) -> bool:
    if key in machine.predicates:
        return False
    machine.replace_clauses(*key, [make_clause((":-", h, conjunction(b))) for h, b in clauses])
    return True
