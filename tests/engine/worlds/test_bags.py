"""All-solutions goals under exact inference."""

from math import comb

import pytest

from models import Loaded

BIRTHDAYS = """
born(_,D):uniform(D,L) :- numlist(1,{days},L).
shared(N) :- findall(D, (between(1,N,I), born(I,D)), L), sort(L,S), length(S,K), K < N.
"""


def test_problogs_all_gives_one_list_for_a_set_of_answers():
    model = Loaded("0.5::a(3).\n0.5::a(1).\n0.5::a(3).\nm(L) :- all(X,a(X),L).")
    found = {tuple(items): p for _, items, p in model.ask("findall(L-P, prob(m(L),P), X)")}
    assert found == pytest.approx({(3, 1): 0.375, (3,): 0.375, (1,): 0.125})


def test_the_outcomes_of_one_variable_take_one_place_in_a_list():
    model = Loaded(BIRTHDAYS.format(days=30), node_limit=20_000)
    assert model.ask("prob(shared(2),X)") == pytest.approx(1 / 30)


def test_counting_answers_does_not_list_every_subset():
    model = Loaded("f(_):0.5.", node_limit=20_000)
    chance = model.ask("prob(aggregate_all(count, (between(1,20,I), f(I)), 10), X)")
    assert chance == pytest.approx(comb(20, 10) / 2**20)


def test_too_many_lists_meet_the_limit():
    model = Loaded(BIRTHDAYS.format(days=10), node_limit=5000)
    assert "Sampling can answer it" in model.error("prob(shared(9),X)").message
