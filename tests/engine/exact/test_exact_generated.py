"""Generated programs, with and without cycles, against enumeration of their worlds."""

import os
import re
from collections import defaultdict

import pytest

from enumeration import UNDEFINED, Enumeration
from generated import program
from models import Loaded

COUNT = int(os.environ.get("HORNBOOK_PROGRAMS", "6"))  # more for a longer search
KINDS = [{}, {"cycles": True}, {"cycles": True, "negation": True}]
PROGRAMS = [
    pytest.param(seed, kind, id=f"{seed}-{'-'.join(kind) or 'plain'}")
    for kind in KINDS
    for seed in range(COUNT // (2 if kind.get("negation") else 1))
]
FEWER = PROGRAMS[::3]


def close(value):
    return pytest.approx(value, abs=1e-9)


def two_valued(seed, kind):
    while True:
        generated = program(seed, **kind)
        if generated.enumeration.probability("q(_)", "e") != UNDEFINED:
            return generated
        seed += 1000


@pytest.mark.parametrize(("seed", "kind"), PROGRAMS)
def test_probabilities_agree_with_enumeration(seed, kind):
    generated = two_valued(seed, kind)
    model = Loaded(generated.text)
    found = dict(pair[1:] for pair in model.ask("findall(Y-P, prob(q(Y), e, P), X)"))
    shares = generated.enumeration.distribution("q(X)", "X", "e")
    for value in range(3):
        expected = sum(share for answers, share in shares.items() if value in answers)
        assert found.get(value, 0) == close(expected)
    assert model.ask("prob(\\+ e, X)") == close(1 - generated.enumeration.probability("e"))


@pytest.mark.parametrize("seed", range(COUNT // 2))
def test_an_undefined_answer_is_an_error_and_never_a_number(seed):
    generated = program(seed, cycles=True, negation=True)
    answer = Loaded(generated.text).ask(
        "catch(prob((r(_) ; s(_) ; true), X), error(negation_cycle(_), _), X = undefined)"
    )
    assert (answer == "undefined") == (generated.enumeration.probability("r(_)") == UNDEFINED)


@pytest.mark.parametrize("seed", range(COUNT // 2))
def test_exact_means_agree_with_enumeration(seed):
    generated = program(seed)
    shares = generated.enumeration.distribution("q(X)", "X")
    mean = sum(answers[0] * share for answers, share in shares.items() if answers)
    assert Loaded(generated.text).ask("exact_expectation(q(Y), Y, X)") == close(mean)


MARKED = "m(0):0.5 ; m(1):0.3 ; m(2):0.2.\nk:0.35.\n"
TOP = "top :- m(X), q(Y), X = Y, (k ; e).\ntop :- m(1), \\+ k, \\+ e.\n"


@pytest.mark.parametrize(("seed", "kind"), FEWER)
def test_map_agrees_with_enumeration(seed, kind):
    generated = two_valued(seed, kind)
    oracle = Enumeration(MARKED + generated.text + TOP, generated.cyclic)
    joint = defaultdict(float)
    goal = "m(M), (k -> K = k ; K = ''), once(top)"
    for answers, share in oracle.distribution(goal, "M-K").items():
        joint[answers[0][1:] if answers else None] += share
    joint.pop(None, None)
    marked = "".join(f"map_query {line}\n" for line in MARKED.splitlines())
    _, chance, rules = Loaded(marked + generated.text + TOP).ask("map(top, P, R), X = P-R")
    assert chance == close(max(joint.values()))
    assert joint[rules[0][2][1], rules[1][2]] == close(chance)


@pytest.mark.parametrize(("seed", "kind"), FEWER)
def test_sensitivities_agree_with_differences_under_enumeration(seed, kind):
    generated = two_valued(seed, kind)
    goal = "(q(Y), Y > 0)"
    listed = Loaded(generated.text).ask(f"why({goal}, e, _, X)")
    found = {head[2] if type(head[2]) is str else head[2][0]: slope for _, slope, head in listed}
    constants = list(re.finditer(r"^([fgh])(?:\(_\))?:(0\.\d)\.$", generated.text, re.MULTILINE))

    def answer(match, change):
        start, end = match.span(2)
        text = f"{generated.text[:start]}{float(match[2]) + change}{generated.text[end:]}"
        return Enumeration(text, generated.cyclic).probability(goal, "e")

    step = 2e-4  # the five-point difference is then good to about 1e-11
    for match in constants:
        near, far = [answer(match, n * step) - answer(match, -n * step) for n in (1, 2)]
        assert found.get(match[1], 0) == close((8 * near - far) / (12 * step))
    assert all(abs(slope) < 1e3 for slope in found.values())


@pytest.mark.parametrize(("seed", "kind"), FEWER)
def test_all_the_proofs_together_have_the_probability_of_the_query(seed, kind):
    generated = two_valued(seed, kind)
    _, total, proofs = Loaded(generated.text).ask("kbest(e, 1000, P, L), X = P-L")
    chances = [chance for _, chance, _ in proofs]
    assert total == close(generated.enumeration.probability("e"))
    assert Loaded(generated.text).ask("viterbi(e, X, _)") == close(max(chances))
