import tracemalloc

import pytest

from models import Loaded


@pytest.mark.parametrize(
    ("summary", "result"),
    [
        ("count", "20000"),
        ("sum(N)", "200010000"),
        ("max(N)", "20000"),
        ("min(N)", "1"),
        ("max(N mod 7, at(N))", "max(6,at(6))"),
        ("min(N mod 7, at(N))", "min(0,at(7))"),
    ],
)
def test_a_running_summary_needs_no_room_for_the_answers(session, summary, result):
    prolog = session(f"run(Last, X) :- aggregate_all({summary}, between(1, Last, N), X).")
    prolog.answers("run(2000, X)")  # compiles it
    tracemalloc.start()
    try:
        assert prolog.answers("run(20000, X)") == [result]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * 20000  # a pointer for each answer


COINS = "heads(N):0.5 :- between(1, 3, N)."


@pytest.mark.parametrize(
    ("summary", "result", "chance"),
    [
        ("count", "2", 3 / 8),
        ("sum(N)", "3", 2 / 8),
        ("max(N)", "3", 4 / 8),
        ("min(N)", "_", 7 / 8),
        ("max(N, at(N))", "max(2, at(2))", 2 / 8),
    ],
)
def test_each_world_has_a_summary_of_its_own(summary, result, chance):
    text = f"{COINS} q :- aggregate_all({summary}, heads(N), {result})."
    assert Loaded(text).ask("prob(q, X)") == pytest.approx(chance)
    error = (chance * (1 - chance) / 1000) ** 0.5
    for worlds in ("batch", "single"):
        sampled = Loaded(text, worlds=worlds).ask("mc_sample(q, 1000, X)")
        assert sampled == pytest.approx(chance, abs=5 * error)
