"""Evidence that cannot be met gets its cause, and advice that works."""

import re

import pytest
from fitting import is_near, report

from hornbook import HornbookError, Prolog

FEW_TRIES = ":- set_mc(max_tries, 2000).\n"
UNTRACED = """m(M):normal(M, 0, 1).
y(_, Y):normal(Y, M, 1) :- m(M).
row(1, 0.5). row(3, 1.0).
row(2, GAP).
odd :- m(M), number_codes(M, _).
"""
TWO_DRAWS = "m(A):normal(A, 0, 1).\nb(B):normal(B, 0, 1).\n"


def error(model, goal="posterior(m(M), seen)"):
    with pytest.raises(HornbookError) as raised:
        Prolog(FEW_TRIES + model).once(goal)
    return raised.value


@pytest.mark.parametrize("gap", ["missing", "1.5NaN"])
def test_a_gap_in_untraced_evidence_is_named_with_a_way_out(gap):
    model = UNTRACED.replace("GAP", gap)
    found = error(model + "seen :- odd, forall(row(I, Y), y(I, Y)).")
    assert f"a gap, as in row(2,{gap})" in str(found)
    assert found.diagnostic.place.line == 5
    advice = re.search(r"forall.*\)", str(found))[0]
    assert is_near(
        report(f"{model}seen :- odd, {advice}.", "posterior(m(M), seen)")["rows"][0], 0.5
    )


@pytest.mark.parametrize("goal", ["posterior_prob(m(_), E, _)", "log_evidence(E, _)"])
def test_a_gap_in_the_query_itself_is_named(goal):
    goal = goal.replace("E", "(odd, y(1, missing))")
    assert "a gap, as in y(1,missing)" in str(error(UNTRACED.replace("GAP", "0"), goal))


def test_a_gap_for_a_discrete_choice_is_named():
    model = "m(M):beta(M, 1, 1).\nc(_, C):discrete(C, [a:M, b:N]) :- m(M), N is 1 - M.\n"
    assert "a gap, as in c(2,missing)" in str(error(model + "seen :- c(1, a), c(2, missing)."))


def test_a_test_for_gaps_is_not_blamed():
    found = str(error(TWO_DRAWS + "seen :- m(A), A \\== missing, b(B), A*A + B*B =:= 1."))
    assert "gap" not in found
    assert re.search(r"column \d+: The evidence seen was never met.*cannot be solved", found)


@pytest.mark.parametrize(
    "equations",
    ["A + B =:= 1, A - B =:= 0.2", "1.0 is A + B, 0.2 is A*B", "{A + B = 1, A - B = 0.2}"],
)
def test_simultaneous_equations_get_what_to_write(equations):
    found = error(f"{TWO_DRAWS}seen :- m(A), b(B), {equations}.")
    advice = re.search(r"\{.*b\(B\)", str(found))[0].replace("a(A)", "m(A)")
    answer = Prolog(f"{TWO_DRAWS}seen :- {advice}.").once("posterior_mean(m(M), seen, M, Mean)")
    assert answer["Mean"] == pytest.approx(0.6)
