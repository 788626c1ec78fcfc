"""Every sampling method, batched and world by world, against enumeration of worlds.

HORNBOOK_PROGRAMS=200 checks that many programs of each kind in place of a few.
"""

import os

import pytest
from batches import answers_by_world, assert_frequencies, batch_of, regrouped, term

from enumeration import UNDEFINED
from generated import program
from hornbook.terms.errors import PrologError
from models import Loaded


def seeds(count):
    return range(int(os.environ.get("HORNBOOK_PROGRAMS", count)))


def observed(generated):
    batch = batch_of(generated.text)
    batch.observe(term(generated.evidence))
    return batch, generated.enumeration.distribution(generated.goal, "X", generated.evidence)


@pytest.mark.parametrize("seed", seeds(24))
def test_each_world_of_a_batch_has_prologs_answers_in_order(seed):
    batch, expected = observed(program(seed))
    assert_frequencies(answers_by_world(batch, "q(X)"), expected)
    first = answers_by_world(batch, "q(X)", take="first")
    assert_frequencies(first, regrouped(expected, lambda answers: answers[:1]))


@pytest.mark.parametrize("negation", [False, True])
@pytest.mark.parametrize("seed", seeds(5))
def test_cycles_have_their_well_founded_meaning_in_each_world(seed, negation):
    generated = program(seed, cycles=True, negation=negation)
    try:
        batch, expected = observed(generated)
        answers = [frozenset(found) for found in answers_by_world(batch, "q(X)")]
    except PrologError as error:
        assert "its own negation" in str(error)
        assert generated.enumeration.probability("r(_)") == UNDEFINED
        return
    if UNDEFINED not in expected:
        assert_frequencies(answers, regrouped(expected, frozenset))


METHODS = {
    "forward": "mc_sample({query}, {count}, X)",
    "rejection": "mc_rejection_sample({query}, e, {count}, X)",
    "weighting": "mc_lw_sample({query}, e, {count}, X)",
    "particles": "mc_particle_sample({query}, [e], {count}, X)",
    "metropolis": "mc_mh_sample({query}, e, {count}, X)",
    "blocked": "mc_mh_sample({query}, e, {count}, X, [lag(2)])",
    "gibbs": "mc_gibbs_sample({query}, e, {count}, X, [])",
}


@pytest.mark.parametrize("worlds, count", [("batch", 6000), ("single", 800)])
@pytest.mark.parametrize("seed", seeds(4))
def test_every_method_agrees_with_enumeration(seed, worlds, count):
    generated = program(seed)
    chances = {k: generated.enumeration.probability(f"q({k})", "e") for k in range(3)}
    query = f"q({min(chances, key=lambda k: abs(chances[k] - 0.5))})"
    loaded = Loaded(generated.text, seed, worlds=worlds)
    for method, goal in METHODS.items():
        truth = generated.enumeration.probability(query, "true" if method == "forward" else "e")
        estimate = loaded.ask(goal.format(query=query, count=count))
        # Weights and chains are taken to be worth at least a tenth of as many plain samples.
        effective = count if method in ("forward", "rejection") else count / 10
        error = (truth * max(1 - truth, 0) / effective) ** 0.5
        assert estimate == pytest.approx(truth, abs=4 * error + 1e-9), method
