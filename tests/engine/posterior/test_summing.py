"""Hidden choices summed out and drawn back, on generated programs, against enumeration."""

import math
import os

import pytest

from generated import program
from hornbook.inference.posterior.progress import Progress
from hornbook.inference.posterior.tracing import density_of
from models import Loaded

COUNT = int(os.environ.get("HORNBOOK_PROGRAMS", "4"))
DRAWS = 4000


@pytest.mark.parametrize("seed", range(COUNT))
def test_the_sum_and_the_draws_agree_with_enumeration(seed):
    generated = program(seed)
    model = Loaded(generated.text)
    for goal in ("e", "(\\+ q(0), (q(1) ; \\+ e), (e ; q(2)))", "(e, \\+ q(1), q(_))"):
        if expected := generated.enumeration.probability(goal):
            evidence = model.loader.read_query(goal, "query").term
            with model.machine.running():
                density = density_of(model.machine, evidence, Progress(lambda _: None))
            assert math.exp(density.log) == pytest.approx(expected, abs=1e-9)
    shares = generated.enumeration.distribution("q(X)", "X", "e")
    draws = model.ask(f"posterior_sample(findall(Y, q(Y), L), e, {DRAWS}, L, X)")
    for value in range(3):
        p = sum(share for answers, share in shares.items() if value in answers)
        found = sum(value in draw for draw in draws) / DRAWS
        assert found == pytest.approx(p, abs=4.5 * abs(p * (1 - p) / DRAWS) ** 0.5 + 1e-9)
