"""Particles on a state that is defined by recursion on time."""

import numpy as np
import pytest
from test_sampling_methods import assert_agrees

from hornbook.worlds.masks.thinning import Thinning
from models import Loaded

BY_HEADS = """
state(0,a):0.5 ; state(0,b):0.5.
state(T,a):0.9 ; state(T,b):0.1 :- T > 0, U is T-1, state(U,a).
state(T,a):0.2 ; state(T,b):0.8 :- T > 0, U is T-1, state(U,b).
seen(T,x):0.8 ; seen(T,y):0.2 :- state(T,a).
seen(T,x):0.3 ; seen(T,y):0.7 :- state(T,b).
"""
BY_LISTS = """
state(0,S):uniform(S,[a,b]).
state(T,S):discrete(S,[a:P,b:Q]) :-
    T > 0, U is T-1, state(U,R), ( R == a -> P = 0.9 ; P = 0.2 ), Q is 1-P.
seen(T,O):discrete(O,[x:P,y:Q]) :- state(T,S), ( S == a -> P = 0.8 ; P = 0.3 ), Q is 1-P.
"""
# A cut guards the base, so only the first answer of a call may be asked for.
BY_CUT = BY_LISTS.replace("state(0,S):uniform(S,[a,b]).", "first(S):uniform(S,[a,b]).").replace(
    "state(T,S):discrete", "state(0,S) :- !, first(S).\nstate(T,S):discrete"
)
MOVES = np.array([[0.9, 0.1], [0.2, 0.8]])
SHOWS = {"x": np.array([0.8, 0.3]), "y": np.array([0.2, 0.7])}


def series(length):
    seen = np.random.default_rng(3).choice(["x", "y"], length).tolist()
    beliefs = [np.array([0.5, 0.5])]
    for sign in seen:
        belief = beliefs[-1] @ MOVES * SHOWS[sign]
        beliefs.append(belief / belief.sum())
    return seen, ",".join(f"seen({t},{sign})" for t, sign in enumerate(seen, 1)), beliefs


@pytest.mark.parametrize("text", [BY_HEADS, BY_LISTS, BY_CUT], ids=["heads", "lists", "cut"])
def test_the_solver_takes_steps_in_proportion_to_the_series(text, monkeypatch):
    looks, review = [], Thinning.review
    monkeypatch.setattr(Thinning, "review", lambda *given: looks.append(1) or review(*given))
    counts = []
    for length in (45, 135):
        _, evidence, beliefs = series(length)
        queries = ",".join(f"state({t},a)" for t in range(1, length + 1))
        looks.clear()
        estimate = Loaded(text).estimate(f"mc_particle_sample([{queries}], [{evidence}], 400, X)")
        assert_agrees(estimate, beliefs[-1][0], 0.25)
        counts.append(len(looks))
    assert counts[1] < 4 * counts[0]


def test_a_query_about_the_past_reads_it_through_the_ancestors():
    seen, evidence, beliefs = series(50)
    later = np.ones(2)
    for sign in reversed(seen[46:]):
        later = MOVES @ (SHOWS[sign] * later)
    smoothed = beliefs[46] * later
    estimate = Loaded(BY_LISTS).estimate(f"mc_particle_sample(state(46,a), [{evidence}], 2000, X)")
    assert_agrees(estimate, smoothed[0] / smoothed.sum(), 0.15)


def test_a_number_drawn_at_the_start_keeps_its_value_to_the_end():
    text = "level(L):gaussian(L,0,1). seen(_,Y):gaussian(Y,L,45) :- level(L)."
    evidence = ",".join(f"seen({t},2.0)" for t in range(45))
    estimate = Loaded(text).estimate(f"mc_particle_expectation(level(L), [{evidence}], 2000, L, X)")
    assert_agrees(estimate, 1.0, 0.5)
