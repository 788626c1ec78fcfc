"""Machines in several threads, where there is no timer signal."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hornbook import Prolog
from hornbook.prolog import watchdog
from hornbook.prolog.registry import Builtin
from hornbook.terms.unify import this_thread

QUEENS = """
queens(N, Qs) :- numlist(1, N, Ns), permutation(Ns, Qs), safe(Qs).
safe([]).
safe([Q|Qs]) :- forall(nth1(D, Qs, R), (Gap is abs(Q - R), dif(Gap, D))), safe(Qs).
"""


def in_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result(60)


@pytest.fixture
def restless_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def test_two_prolog_objects_search_and_draw_at_the_same_time(restless_threads):
    def work(size):
        prolog = Prolog(QUEENS)
        goal = f"set_random(seed({size})), findall(Q-R, (queens({size}, Q), R is random(999)), L)"
        return [list(prolog.query(goal)) for _ in range(3)]

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(work, [5, 6])) == [work(5), work(6)]


def test_one_machine_can_wait_in_the_middle_of_a_proof_for_another(session):
    barrier = threading.Barrier(2, timeout=20)

    def work(items):
        prolog = session()
        prolog.machine.define(Builtin.declare("meet", lambda: barrier.wait() >= 0))
        return prolog.answers(f"T = t(X), member(Y, {items}), T = t(Y), meet")

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(work, ["[a, b]", "[c, d]"])) == [["a", "b"], ["c", "d"]]


def test_a_waiting_query_can_go_on_in_another_thread(session):
    query, names = session("p(f(1)). p(f(2)) :- true. p(f(_)).").start("p(f(X))")
    assert query.next() and names["X"].ref == 1
    assert in_thread(query.next) and names["X"].ref == 2
    assert query.next() and names["X"].ref is None


def test_a_time_limit_acts_in_a_thread(session):
    goal = "catch(call_with_time_limit(0.05, spin), X, true)"
    assert in_thread(lambda: session("spin :- spin.").answers(goal)) == ["time_limit_exceeded"]


@pytest.mark.parametrize("has_proc", [True, False])
def test_the_memory_limit_acts_in_a_thread(session, monkeypatch, tmp_path, has_proc):
    monkeypatch.setattr(watchdog, "MAX_MEMORY_GROWTH", 20 << 20)
    if not has_proc:
        monkeypatch.setattr(watchdog, "_STATM", tmp_path / "absent")
    goal = "catch(grow([]), error(resource_error(memory), context(X, _)), true)"
    assert in_thread(lambda: session("grow(L) :- grow([x|L]).").answers(goal)) == ["grow/1"]


def test_the_trail_is_trimmed_in_a_thread(session):
    sizes = [0]

    def has_shrunk(_):
        sizes[:] = [sizes[-1], len(this_thread.trail)]
        assert sizes[1] < 3_000_000
        return sizes[1] < sizes[0]

    prolog = session("go :- put(f(X)), ( shrunk(X) -> true ; go ). :- dynamic put/1. put(f(1)).")
    prolog.machine.define(Builtin.declare("shrunk(+X)", has_shrunk))
    assert in_thread(lambda: prolog.answers("go")) == ["yes"]
