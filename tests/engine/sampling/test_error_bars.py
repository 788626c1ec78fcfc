"""What comes with an estimate: intervals that cover, doubts, progress, and Stop."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

from hornbook.inference.drivers import run
from hornbook.inference.estimates.diagnostics import student_quantile, wilson_interval
from hornbook.inference.estimates.means import Mean
from hornbook.inference.estimates.samples import Samples
from models import Loaded

MODEL = """
worn:0.2. damp:0.3.
squeak :- worn.
squeak :- damp.
level(M):gaussian(M, 0, 4).
noise(_, M, Y):gaussian(Y, M, 1).
reading(I, Y) :- level(M), noise(I, M, Y).
"""
RUNS = 100


@pytest.mark.parametrize(
    ("goal", "truth"),
    [
        ("mc_sample(worn, 300, X)", 0.2),
        ("mc_expectation(level(M), 300, M, X)", 0),
        ("mc_lw_expectation(level(M), reading(1,2.0), 300, M, X)", 1.6),
        ("mc_particle_expectation(level(M), [reading(1,1.5), reading(2,2.5)], 300, M, X)", 16 / 9),
        ("mc_mh_sample(worn, squeak, 1000, X)", 5 / 11),
    ],
)
def test_the_interval_covers_the_truth_about_95_times_in_100(goal, truth):
    program = Loaded(MODEL)
    estimates = [program.estimate(goal) for _ in range(RUNS)]
    low, high = np.array([estimate["interval"] for estimate in estimates]).T
    assert ((low <= truth) & (truth <= high)).sum() >= stats.binom(RUNS, 0.95).ppf(0.001)
    # Nor is it wider than the estimates' own scatter calls for.
    scatter = np.std([estimate["value"] for estimate in estimates])
    assert np.mean(high - low) / 3.92 == pytest.approx(scatter, rel=4 / (2 * RUNS) ** 0.5)


def test_quantiles_and_intervals_match_scipy():
    for freedom in (1, 2, 3, 4, 5, 9, 30, 1000):
        assert student_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=2e-3)
    for successes in (0, 3, 50):
        expected = stats.binomtest(successes, 50).proportion_ci(method="wilson")
        assert wilson_interval(successes / 50, 50) == pytest.approx(tuple(expected))


def test_merged_means_equal_the_mean_of_all_even_when_weights_underflow():
    rng = np.random.default_rng(1)
    numbers, log_weights = 1e9 + rng.normal(size=(90, 2)), rng.normal(-5000, 3, 90)
    orders = np.r_[np.ones(10, int), np.zeros(80, int)]
    samples = Samples(np.arange(90), [], log_weights, orders)
    first, second, third, whole = (
        Mean.of(numbers[rows], samples.rows(rows))
        for rows in (slice(10), slice(10, 40), slice(40, 90), slice(90))
    )
    merged = first.merged(second).merged(third)
    assert merged.value == pytest.approx(whole.value, abs=1e-6)
    assert merged.squared_error == pytest.approx(whole.squared_error, rel=1e-5)
    assert merged.effective_samples == pytest.approx(whole.effective_samples)


def test_each_method_reports_its_own_diagnostics_and_no_doubt_on_an_easy_model():
    program = Loaded(MODEL)
    rejection = program.estimate("mc_rejection_sample(worn, squeak, 2000, X)")
    assert rejection["samples"] / rejection["tries"] == pytest.approx(0.44, abs=0.04)
    weighting = program.estimate("mc_lw_expectation(level(M), reading(1,2.0), 2000, M, X)")
    assert 500 < weighting["effectiveSamples"] < 1500
    chain = program.estimate("mc_mh_sample(worn, squeak, 4000, X)")
    assert 0.3 < chain["acceptance"] < 0.9
    assert 200 < chain["effectiveSamples"] < 3000
    assert chain["rHat"] == pytest.approx(1, abs=0.03)
    assert rejection["warnings"] == weighting["warnings"] == chain["warnings"] == []


def test_sampled_values_come_with_an_interval_too():
    program = Loaded(MODEL + "colour(red):0.7 ; colour(blue):0.3.")
    [note] = program.estimate("mc_sample_arg(level(M), 500, M, X)")["notes"]
    assert note.startswith("The mean of the values is") and "95% interval" in note
    [note] = program.estimate("mc_sample_arg_first(colour(C), 500, C, X)")["notes"]
    assert note.startswith("The most frequent value, red, has probability 0.")


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        # A draw from outside the model rules out tempering.
        ("mc_lw_expectation(level(M), (reading(1,40.0), random(_)), 300, M, X)", "of the weight"),
        ("mc_particle_expectation(level(M), [(reading(1,40.0), random(_))], 300, M, X)", "few anc"),
        ("mc_sample((level(M), M > 20), 1000, X)", "succeeded in none"),
        ("mc_expectation((level(M), V is exp(4*M)), 1000, V, X)", "heavy tail"),
        ("mc_sample((level(M), M > 5.7), 1000, X)", "succeeded in only"),
    ],
)
def test_a_sentence_says_when_not_to_trust_the_number(goal, words):
    [warning] = Loaded(MODEL).estimate(goal)["warnings"]
    assert words in warning
    assert "Take " in warning


@pytest.mark.parametrize(
    "goal",
    [
        "mc_sample(worn, 1000000000, X)",
        "mc_sample((worn, random(_)), 1000000000, X)",
        "mc_mh_sample(worn, (damp ; true), 1000000000, X)",
    ],
)
def test_progress_carries_the_estimate_so_far_and_stop_keeps_it(goal, monkeypatch):
    monkeypatch.setattr(run, "_SECONDS_BETWEEN_REPORTS", 0)
    program, seen = Loaded(MODEL), []

    def stop_soon(report):
        seen.append(report)
        if report["type"] == "progress" and report["done"] >= 2000:
            raise KeyboardInterrupt

    program.machine.reporter = stop_soon
    with pytest.raises(KeyboardInterrupt):
        program.ask(goal)
    *_, progress, estimate = seen
    assert progress["total"] == 10**9
    assert estimate["partial"]
    assert estimate["samples"] == progress["done"] == progress["estimate"]["samples"]
    assert estimate["value"] == pytest.approx(0.2, abs=0.05)
    assert program.ask("mc_sample(true, 10, X)") == 1


@pytest.mark.parametrize(
    "goal",
    ["mc_expectation(level(M), {}, M, X)", "mc_lw_expectation(level(M), reading(1,2), {}, M, X)"],
)
def test_ten_million_samples_need_no_more_memory_than_a_few_batches(goal):
    program, peaks = Loaded(MODEL), []
    for count in (10**6, 10**7 if "lw" not in goal else 4 * 10**6):
        tracemalloc.start()
        program.ask(goal.format(count))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.25 * peaks[0]
