import pytest

from hornbook import Prolog

MODEL = """:- set_prolog_flag(prefer_rationals, true).
heads:1r3.
count(X):binomial(X, 4, 1r2).
scaled :- count(X), X * 1r3 =:= 1.
divided :- count(X), Y is X / 2, Y == 3r2.
"""


@pytest.mark.parametrize(
    ("goal", "chance"), [("heads", 1 / 3), ("scaled", 0.25), ("divided", 0.25)]
)
def test_fractions_are_exact_in_every_world(goal, chance):
    prolog = Prolog(MODEL, seed=1)
    assert prolog.once(f"prob({goal}, P)")["P"] == pytest.approx(chance)
    error = (chance * (1 - chance) / 2000) ** 0.5
    assert prolog.once(f"mc_sample({goal}, 2000, P)")["P"] == pytest.approx(chance, abs=4 * error)
