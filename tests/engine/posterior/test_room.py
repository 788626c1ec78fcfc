"""A large fit is let go before the next one grows, whichever program holds it."""

import gc
import weakref

import pytest

from hornbook.inference.posterior import room, tracing
from models import Loaded

MODEL = """
level(M):normal(M, 0, 1).
reading(_, Y):normal(Y, M, 1) :- level(M).
seen(N) :- forall(between(1, N, I), reading(I, I)).
"""


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(room, "LARGE", 50)
    monkeypatch.setattr(room, "_MOST_KEPT", 200)
    monkeypatch.setattr(room, "keepers", weakref.WeakSet())


def fitted(program, rows):
    program.ask(f"posterior(level(M), seen({rows}))")
    return weakref.ref(program.machine.fits[-1].fit.density.trace)


@pytest.mark.parametrize("is_same_program", [True, False])
def test_a_large_fit_is_freed_while_the_next_is_traced(is_same_program, monkeypatch):
    first = Loaded(MODEL)
    second = first if is_same_program else Loaded(MODEL)
    small, large = fitted(first, 3), fitted(first, 1000)
    ways_of, alive = tracing.ways_of, []

    def after_tracing(*arguments):
        alive.append((small() is not None, large() is not None))
        return ways_of(*arguments)

    monkeypatch.setattr(tracing, "ways_of", after_tracing)
    gc.collect()  # so that the large fit is old, and no collection by chance frees it
    fitted(second, 1001)
    assert alive == [(True, False)]


def test_a_small_fit_drops_nothing():
    program = Loaded(MODEL)
    fitted(program, 1000)
    fitted(program, 3)
    assert len(program.machine.fits) == 2
