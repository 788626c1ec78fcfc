import random

import pytest

from hornbook.terms.errors import PrologError

SHAPES = {
    "left": "path(X, Y) :- path(X, Z), edge(Z, Y).",
    "right": "path(X, Y) :- edge(X, Z), path(Z, Y).",
    "double": "path(X, Y) :- path(X, Z), path(Z, Y).",
    "mutual": "path(X, Y) :- via(X, Z), edge(Z, Y). :- table via/2. via(X, Y) :- path(X, Y).",
    "through a plain predicate": "path(X, Y) :- hop(X, Z), edge(Z, Y). hop(X, Y) :- path(X, Y).",
}


def random_graph(seed):
    generator = random.Random(seed)
    return {
        (generator.randrange(7), generator.randrange(7)): generator.randint(1, 9) for _ in range(11)
    }


def distances(edges):
    best = dict(edges)
    for k in range(7):
        for i in range(7):
            for j in range(7):
                if (i, k) in best and (k, j) in best:
                    best[i, j] = min(best.get((i, j), 999), best[i, k] + best[k, j])
    return best


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(4))
def test_reachability_is_the_transitive_closure(session, shape, seed):
    edges = random_graph(seed)
    facts = " ".join(f"edge({a}, {b})." for a, b in edges)
    prolog = session(f":- table path/2. path(X, Y) :- edge(X, Y). {SHAPES[shape]} {facts}")
    expected = sorted(f"{a}-{b}" for a, b in distances(edges))
    for bound in (
        "between(0, 6, A), between(0, 6, B)",
        "between(0, 6, A)",
        "between(0, 6, B)",
        "true",
    ):
        assert sorted(prolog.answers(f"{bound}, path(A, B), X = A-B")) == expected
    assert sorted(prolog.answers("X = A-B, path(A, B)")) == expected


@pytest.mark.parametrize("mode", ["min", "lattice(least/3)"])
@pytest.mark.parametrize("seed", range(4))
def test_a_moded_table_keeps_the_shortest_distance(session, mode, seed):
    edges = random_graph(seed)
    prolog = session(f"""
        :- table far(_, _, {mode}).
        far(X, Y, D) :- edge(X, Y, D).
        far(X, Y, D) :- edge(X, Z, A), far(Z, Y, B), D is A + B.
        least(A, B, C) :- C is min(A, B).
        {" ".join(f"edge({a}, {b}, {d})." for (a, b), d in edges.items())}""")
    expected = sorted(f"{a}-{b}-{d}" for (a, b), d in distances(edges).items())
    assert sorted(prolog.answers("far(A, B, D), X = A-B-D")) == expected
    assert sorted(prolog.answers("X = A-B-D, far(A, B, D)")) == expected


def test_answers_with_variables_are_fresh_each_time(session):
    prolog = session(":- table p/1. p(f(_)).")
    assert prolog.answers("p(A), p(B), A = f(1), B = f(2), X = A-B") == ["f(1)-f(2)"]


def test_negating_an_open_table_names_the_cycle(session):
    prolog = session(":- table p/0, q/0. p :- q. q :- \\+ p.")
    with pytest.raises(PrologError, match="p/0 -> q/0 -> p/0"):
        prolog.answers("p")


def test_an_exception_leaves_no_partial_table(session):
    prolog = session(":- table p/1. :- dynamic ok/0. p(1). p(2) :- ( ok -> true ; throw(no) ).")
    assert prolog.answers("catch(p(_), no, assertz(ok)), p(X)") == ["1", "2"]


def test_a_catch_still_holds_when_its_goal_resumes_with_a_new_answer(session):
    prolog = session(
        ":- table p/1. p(X) :- catch((p(Y), Y == 0, X is 1 / Y), _, X = caught). p(0)."
    )
    assert prolog.answers("p(X)") == ["0", "caught"]


def test_a_call_shares_its_table_however_its_variables_reach_it(session):
    prolog = session(
        ":- table p/3. p(A, f(A), 1) :- write(run). p(b, g, 2). q(A, N) :- p(A, _, N)."
    )
    assert prolog.answers("p(A, B, N), q(_, N), ( A = a ; true ), X = A-B-N, ground(X)") == [
        "a-f(a)-1",
        "b-g-2",
    ]
    prolog.written.clear()
    assert prolog.answers("G = p(_, _, X), G") == ["1", "2"]
    assert prolog.written == []
