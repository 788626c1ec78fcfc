import sys

import pytest

from hornbook.prolog import watchdog
from hornbook.prolog.registry import Builtin
from hornbook.terms import unify
from hornbook.terms.errors import PrologError

LOOPS = {
    "self": "go(0) :- !, probe. go(N) :- M is N - 1, go(M).",
    "guarded first": "go(N) :- N > 0, M is N - 1, go(M). go(0) :- probe.",
    "mutual": "go(0) :- !, probe. go(N) :- on(N). on(N) :- M is N - 1, go(M).",
    "through call": "go(0) :- !, probe. go(N) :- M is N - 1, call(go, M).",
    "disjunction": "go(N) :- ( N = 0, probe ; N > 0, M is N - 1, go(M) ).",
    "dynamic": ":- dynamic go/1. go(0) :- !, probe. go(N) :- M is N - 1, go(M).",
    "last solution": "go(0) :- !, probe. go(N) :- member(D, [0, 1]), D > 0, M is N - D, go(M).",
    "swapped outputs": "go(N) :- s(N, A, B), A \\== B. s(0, a, b) :- !, probe. "
    "s(N, A, B) :- M is N - 1, s(M, B, A).",
}


def frames():
    frame, count = sys._getframe(), 0
    while frame:
        frame, count = frame.f_back, count + 1
    return count


@pytest.mark.parametrize("loop", LOOPS)
def test_a_last_call_does_not_grow_the_stack(session, loop):
    prolog, depths = session(LOOPS[loop]), []
    prolog.machine.define(Builtin.declare("probe", lambda: not depths.append(frames())))
    assert prolog.answers("go(20000)") == ["yes"]
    assert depths[0] < 2000


def test_the_trail_drops_what_no_one_can_see(session):
    prolog, sizes = (
        session("go(0) :- !, probe. go(N) :- T = f(X), copy_term(f(N), T), M is X - 1, go(M)."),
        [],
    )

    def probe():
        sizes.append(len(unify.this_thread.trail))
        unify.compact_trail()
        sizes.append(len(unify.this_thread.trail))
        return True

    prolog.machine.define(Builtin.declare("probe", probe))
    assert prolog.answers("T = t(X), member(V, [1, 2]), T = t(V), go(5000)") == ["1", "2"]
    assert sizes[0] > 5000 > 100 > sizes[1]


def test_recursion_goes_a_million_deep(session):
    prolog = session("n([], 0). n([_|T], N) :- n(T, M), N is M + 1.")
    assert prolog.answers("numlist(1, 1000000, L), n(L, X)") == ["1000000"]


def test_runaway_recursion_is_an_error_that_names_the_predicate(session, monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_FRAMES", 50_000)
    prolog = session("down(N) :- down(M), N is M + 1.")
    goal = "catch(down(_), error(resource_error(_), context(X, _)), true)"
    assert prolog.answers(goal) == ["down/1"]
    with pytest.raises(PrologError, match="too deep in down/1"):
        prolog.answers("down(_)")


def test_runaway_memory_is_an_error_that_names_the_predicate(session, monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_MEMORY_GROWTH", 30 << 20)
    prolog = session("grow(L) :- grow([x|L]).")
    goal = "catch(grow([]), error(resource_error(memory), context(X, _)), true)"
    assert prolog.answers(goal) == ["grow/1"]


def test_a_time_limit_ends_a_loop(session):
    goal = "catch(call_with_time_limit(0.05, spin), X, true)"
    assert session("spin :- spin.").answers(goal) == ["time_limit_exceeded"]


@pytest.mark.parametrize(
    "goal",
    ["A = B", "A == B", "ground(A)", "\\+ is_list(L)", "compare(=, A, B)", "L = [1, 1|L]"],
)
def test_cyclic_terms_unify_and_compare(session, goal):
    assert session().answers(f"A = f(A, A), B = f(B, B), L = [1|L], {goal}") == ["yes"]


@pytest.mark.parametrize("goal", ["assertz(p(A))", "findall(L, true, _)", "msort([A, L], _)", "G"])
def test_a_cyclic_term_where_none_can_go_is_an_error(session, goal):
    setup = "A = f(A, A), L = [1|L], G = (true, G)"
    answers = session().answers(f"{setup}, catch({goal}, error(X, _), true)")
    assert answers == ["representation_error(acyclic_term)"]
