"""Uneven weights are mended with more worlds, where that costs less than tempering."""

from math import exp, log

import numpy as np
import pytest
from test_sampling_methods import BOTH_WAYS, assert_agrees, normal

from hornbook.inference.drivers import starts, weighing
from hornbook.inference.estimates.samples import Samples, sifted
from models import Loaded

FAR_READING = "level(M):gaussian(M,0,9). reading(Y):gaussian(Y,M,0.25) :- level(M)."


@BOTH_WAYS
def test_each_sample_is_picked_from_several_worlds(worlds):
    program = Loaded(FAR_READING, worlds=worlds)
    estimate = program.estimate("mc_lw_expectation(level(M), reading(5), 400, M, X)")
    assert "picked by weight" in estimate["notes"][0]
    assert estimate["samples"] == 400
    assert estimate["effectiveSamples"] > 80
    assert_agrees(estimate, 5 * 9 / 9.25, 0.25)


def test_the_raw_weights_still_estimate_the_evidence():
    pairs = Loaded(FAR_READING).ask("mc_lw_sample_arg_log(level(M), reading(5), 1000, M, X)")
    weights = np.exp([log_weight for _, _, log_weight in pairs])
    assert len(weights) == 1000
    assert weights.mean() == pytest.approx(normal(5, 0, 9.25), abs=4.5 * weights.std() / 1000**0.5)


def test_hopeless_weights_go_straight_to_tempering(monkeypatch):
    monkeypatch.setattr(weighing, "sifted", lambda *_: pytest.fail("it was sifted"))
    estimate = Loaded(FAR_READING.replace("0.25", "1.0e-7")).estimate(
        "mc_lw_expectation(level(M), reading(5), 1000, M, X)"
    )
    assert "tempering" in estimate["notes"][0]
    assert_agrees(estimate, 5, 0.01)


def test_a_row_wins_by_its_weight_among_those_of_the_lowest_order():
    count = 4000
    rows = Samples(np.tile([0, 1, 2], count), ["a", "b", "c"])
    rows = rows.weighted(np.tile([log(3), 0, 9], count), np.tile([1, 1, 2], count))
    kept = sifted([rows.rows(slice(7)), rows.rows(slice(7, None))], 3, np.random.default_rng(1))
    drawn = [kept.table[code] for code in kept.codes]
    assert set(drawn) == {"a", "b"}
    assert drawn.count("a") / count == pytest.approx(0.75, abs=4.5 * (0.75 * 0.25 / count) ** 0.5)
    assert [exp(weight) for weight in kept.log_weights] == pytest.approx([4] * count)
    assert set(kept.orders) == {1}


@pytest.mark.parametrize("seed", range(3))
def test_chains_wait_for_evidence_that_is_only_somewhat_rare(seed, monkeypatch):
    monkeypatch.setattr(starts, "tempered_start", lambda *_: pytest.fail("it was tempered"))
    text = (
        "die(_,V):uniform(V,[1,2,3,4,5,6]). total(T) :- die(1,A), die(2,B), die(3,C), T is A+B+C."
    )
    program = Loaded(text, seed, worlds="single")
    assert program.ask("mc_mh_sample(die(1,6), total(18), 100, X, [mix(10)])") == 1
