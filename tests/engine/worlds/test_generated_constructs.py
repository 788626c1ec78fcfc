"""Random programs with constraints, side effects, switches, counts, rare outcomes and hierarchies.

HORNBOOK_PROGRAMS=200 checks that many programs of each kind in place of a few.
"""

import os

import pytest
from batches import assert_frequencies

from generated import counting, hierarchy, program, rare_cause
from models import Loaded

ALL = "findall(V, q(V), L)"


def seeds(count):
    return range(int(os.environ.get("HORNBOOK_PROGRAMS", count)))


def assert_sampled(generated, worlds, count):
    """Each world has Prolog's answers, in order."""
    loaded = Loaded(generated.text, worlds=worlds)
    pairs = loaded.ask(f"mc_rejection_sample_arg(q(V), e, {count}, V, X)")
    results = [tuple(answers) for _, answers, times in pairs for _ in range(times)]
    assert_frequencies(results, generated.enumeration.distribution("q(X)", "X", "e"))


def assert_exact(generated):
    loaded = Loaded(generated.text + f"every(L) :- {ALL}.")
    rows = loaded.ask("findall(L-P, prob(every(L), e, P), X)")
    found = {tuple(answers): share for _, answers, share in rows if share > 0}
    assert found == pytest.approx(generated.enumeration.distribution("q(X)", "X", "e"))


@pytest.mark.parametrize("extra", ["constraints", "switches"])
@pytest.mark.parametrize("seed", seeds(6))
def test_constraints_and_switches_mean_the_same_under_every_method(seed, extra):
    generated = program(seed, extra=extra)
    assert_sampled(generated, "batch", 2000)
    assert_sampled(generated, "single", 300)
    assert_exact(generated)
    truth = generated.enumeration.probability("q(1)")
    assert Loaded(generated.text).ask("prob(q(1), X)") == pytest.approx(truth)


@pytest.mark.parametrize("seed", seeds(4))
def test_what_a_world_stores_is_its_own(seed):
    assert_sampled(program(seed, extra="effects"), "auto", 300)


@pytest.mark.parametrize("seed", seeds(12))
def test_a_count_over_a_recursion_is_prologs_unless_prolog_would_loop(seed):
    generated = counting(seed)
    assert_sampled(generated, "batch", 2000)
    assert_sampled(generated, "single", 200)
    assert_exact(generated)


@pytest.mark.parametrize("worlds", ["batch", "single"])
@pytest.mark.parametrize("seed", seeds(3))
def test_weighting_finds_a_cause_of_one_in_ten_thousand(seed, worlds):
    generated = rare_cause(seed)
    truth = generated.enumeration.probability("q", "e")
    estimate = Loaded(generated.text, seed, worlds=worlds).ask("mc_lw_sample(q, e, 2000, X)")
    # The weights are taken to be worth at least a tenth of as many plain samples.
    assert estimate == pytest.approx(truth, abs=4 * (truth * (1 - truth) / 200) ** 0.5)


@pytest.mark.parametrize("seed", seeds(2))
def test_a_chain_moves_the_parent_of_a_hierarchy(seed):
    text, mean, deviation = hierarchy(seed)
    estimate = Loaded(text, seed).ask("mc_mh_expectation(mu(M), e, 10000, M, X, [mix(500)])")
    # The chain is taken to be worth at least a hundredth of as many plain samples.
    assert estimate == pytest.approx(mean, abs=4 * deviation / 100**0.5)
