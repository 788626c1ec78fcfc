"""A batch's worlds over time: weights, copies, a chain's steps, and handing a world over."""

import numpy as np
import pytest
from batches import answers_by_world, batch_of, term
from scipy.stats import norm

from hornbook.inference.populations.one_by_one import SingleWorlds
from hornbook.terms.walk import resolve
from hornbook.worlds.series.batch import Series
from hornbook.worlds.steering.addresses import Addresses
from hornbook.worlds.steering.laws import Steering, no_pull
from hornbook.worlds.steering.traces import Offer
from models import Loaded

NAMED = """
k(X):uniform(X,[1,2,3]).
v(_,X):gaussian(X,0,1).
state(K,A,B) :- k(K), v(K,A), v(0,B).
"""


def remembered(size=300):
    batch = batch_of(NAMED, size)
    batch.observe(term("state(_,_,_)"))
    return batch, states(batch)


def states(batch):
    return [found[0][1:] for found in answers_by_world(batch, "state(K,A,B)", "s(K,A,B)")]


def test_what_evidence_draws_is_kept_and_what_a_query_draws_is_not():
    batch, before = remembered()
    assert states(batch) == before
    assert answers_by_world(batch, "v(9,X)") != answers_by_world(batch, "v(9,X)")


def test_copies_of_a_world_share_its_past_and_not_its_future():
    batch = Series(Loaded(NAMED).machine, 5, np.random.default_rng(1))
    batch.observe(term("state(_,_,_)"))
    before = states(batch)
    batch.resample(np.array([3, 3, 2, 4, 0]))
    batch.resample(np.array([0, 1, 1, 3, 4]))
    assert states(batch) == [before[row] for row in (3, 3, 3, 4, 0)]
    assert len(set(answers_by_world(batch, "v(9,X)"))) == 5


def test_a_replayed_world_keeps_what_it_is_offered_and_a_child_outlives_its_parents_move():
    text, goal = "m(M):gaussian(M,0,1). c(C):gaussian(C,M,4) :- m(M).", term("c(_)")

    def run(offer):
        batch = batch_of(text, 50)
        batch.observe(goal, Steering(no_pull), offer)
        pairs = answers_by_world(batch, "m(M), c(C)", "p(M,C)")
        return batch, np.array([found[0][1:] for found in pairs]).T

    first, (parent, child) = run(Offer.nothing(Addresses(), 50))
    shifts, carries = np.zeros((3, 50)), np.arange(50) < 20
    shifts[1] = 0.5
    second, after = run(Offer.whole(first.trace)._replace(shifts=shifts, carries=carries))
    assert after == pytest.approx(np.array([parent + 0.5, child + 0.5 * carries]))
    joint = [norm.logpdf(m) + norm.logpdf(c, m, 2) for m, c in (after, (parent, child))]
    assert second.weights.ratios == pytest.approx(joint[0] - joint[1])


@pytest.mark.parametrize("spread", [0, 0.3])
@pytest.mark.parametrize("pull", [0.9, 0.0, -0.6])
@pytest.mark.parametrize(
    "evidence, mass",
    [
        ("c(1)", 0.2),
        ("\\+ c(1)", 0.8),
        ("c(0) ; c(1)", 0.3),
        ("u(P), flip(P)", 0.5),
        ("d(a)", 0.5),
        ("c(K), d(_), n(K)", 0.1 * 0.25 + 0.2 * 0.5),
        ("m([1,1])", 0.48),
    ],
)
def test_weights_average_to_the_chance_of_the_evidence_whatever_the_steering(
    evidence, mass, pull, spread
):
    text = """
        c(0):0.1 ; c(1):0.2.
        u(P):uniform_dens(P,0,1).
        flip(P):P.
        d(X):discrete(X,[a:0.2,b:0.5,a:0.3]).
        n(X):binomial(X,2,0.5).
        m(X):multinomial(X,2,[0.4,0.6]).
    """
    batch = batch_of(text, 8000)
    spreads = dict.fromkeys(range(6), spread) if spread else {}
    met = batch.observe(term(evidence), Steering(lambda *_: pull, spreads))
    weights = np.where(met, np.exp(batch.log_weights), 0)
    assert weights.mean() == pytest.approx(mass, abs=5 * weights.std() / 8000**0.5)


def test_a_density_through_a_constraint_is_divided_by_each_worlds_own_slope():
    text = "k(X):uniform(X,[2,4]).\ns(X):uniform_dens(X,0,1).\ny(Y) :- k(K), {Y =:= K*S}, s(S)."
    batch = batch_of(text, 8000)
    met = batch.observe(term("y(1.5)"), Steering(lambda *_: 0.9))
    assert set(batch.orders[met]) == {1}
    weights = np.exp(batch.log_weights) * met
    assert weights.mean() == pytest.approx(3 / 8, abs=5 * weights.std() / 8000**0.5)


TREES = """
grow(_):0.42.
leaf(_,X):discrete(X,[1:0.5,2:0.5]).
size(P,N) :- grow(P), !, size(l(P),A), size(r(P),B), N is A+B.
size(P,N) :- leaf(P,N).
"""


def test_a_world_that_is_handed_over_keeps_all_that_it_drew():
    batch = batch_of(NAMED + TREES, 600, hand_over=True)
    batch.observe(term("state(_,_,_)"))
    before = states(batch)
    batch.holds(term("size(top,_)"))
    assert 0 < len(batch.handed) == 600 - batch.live.sum()
    singles = SingleWorlds(batch.machine)
    for world in batch.handed:
        singles.enter(world.values)
        assert batch.machine.once(state := term("state(K,A,B)"))
        assert resolve(state)[1:] == before[world.row]


def test_the_long_tail_that_is_handed_over_still_counts():
    estimate = Loaded(TREES, worlds="batch").ask("mc_expectation(size(top,N),4000,N,X)")
    leaves, variance = 0.58 / 0.16, 0.42 * 0.58 / 0.16**3
    error = ((1.5**2 * variance + 0.25 * leaves) / 4000) ** 0.5
    assert estimate == pytest.approx(1.5 * leaves, abs=4 * error)
