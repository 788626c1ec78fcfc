"""Tabling that nobody declared never shows, and worlds share no state."""

import random

import pytest

from models import Loaded, checks, run_check

CASES = [
    *("right_constraint_on_drawn_values.pl", "right_type_of_drawn_value.pl"),
    *("right_tabl*.pl", "right_worlds_*.pl", "right_prism_*.pl"),
]
# A random clause that calls p/2 is what puts a guard on it.
GUARD = "coin:0.5.\nuses :- coin, p(_,_).\n"
PATH = "p(X,Y) :- e(X,Y).\np(X,Y) :- e(X,Z), p(Z,Y).\n"


@pytest.mark.parametrize("worlds", ["auto", "single"])
@pytest.mark.parametrize(("text", "check"), [c for pattern in CASES for c in checks(pattern)])
def test_a_given_case_has_its_value(text, check, worlds):
    run_check(Loaded(text, worlds=worlds), check)


@pytest.mark.parametrize("seed", range(12))
def test_where_prolog_ends_the_answers_are_prologs(seed):
    rng = random.Random(seed)
    edges = [f"e({a},{b})." for a in range(6) for b in range(a + 1, 6) if rng.random() < 0.6]
    clauses = ["p(X,Y) :- e(X,Y).", "p(X,Y) :- e(X,Z), p(Z,Y)."]
    clauses += rng.sample(
        [
            "p(X,n(N)) :- e(X,Z), findall(Y, p(Z,Y), L), length(L,N).",
            "p(X,none) :- e(X,Z), \\+ p(Z,5).",
            "p(X,f(Y,_)) :- e(X,Z), (p(Z,Y) -> true).",
            "p(X,Y) :- e(X,Z), p(Z,5), p(Z,Y).",
        ],
        rng.randrange(3),
    )
    text = "\n".join([*rng.sample(edges, len(edges)), *rng.sample(clauses, len(clauses))]) + "\n"
    plain, guarded = Loaded(text), Loaded(text + GUARD)
    assert guarded.machine.predicates["p", 2].tabled
    for goal in ("once(p(0,Y))", "limit(3,p(1,Y))", "p(0,Y)", "p(Y,5)", "p(2,Y), p(2,Y)"):
        asked = f"findall(Y, (({goal}), numbervars(Y,0,_)), X)"
        assert guarded.ask(asked) == plain.ask(asked), goal


@pytest.mark.parametrize(
    ("text", "goal", "expected"),
    [
        (
            PATH + "e(a,b). e(a,c). e(b,d). e(c,d). e(d,e). e(e,d).",
            "aggregate_all(count,p(a,_),X)",
            4,
        ),
        (PATH + "e(a,b). e(b,a). e(b,c).", "findall(Y,p(a,Y),X)", ["b", "a", "c"]),
        ("p(_,1).\np(K,N) :- p(K,M), N is M*2.", "findall(N,limit(4,p(k,N)),X)", [1, 2, 4, 8]),
        ("p(N,N).\np(N,N).\np(N,M) :- K is N*2, p(K,M).", "findall(N,limit(2,p(1.0,N)),X)", [1, 1]),
        (PATH + "e(a,b).\ne(b,_) :- throw(late).", "once(p(a,X))", "b"),
        (PATH + "e(a,b).\ne(b,Y) :- dif(Y,c).", "findall(x,(p(b,Y), !, Y = c),X)", []),
        (PATH + "e(a,b). e(a,c).", "dif(X,b), p(a,X)", "c"),
        (PATH + "e(a,b).", "findall(x,predicate_property(p(_,_),tabled),X)", []),
    ],
)
def test_a_guarded_call_is_lazy_and_gives_each_answer_once_only_if_it_loops(text, goal, expected):
    assert Loaded(text + "\n" + GUARD).ask(goal) == expected


@pytest.mark.parametrize("worlds", ["batch", "single"])
def test_duplicates_that_nothing_counts_cost_nothing(worlds):
    ladder = "".join(f"e({i},{i + 1}). e({i},{i + 2}).\n" for i in range(60))
    loaded = Loaded(ladder + PATH + GUARD + "q :- p(0,Y), Y > 60, coin.", worlds=worlds)
    assert loaded.ask("prob(q, X)") == 0.5
    assert loaded.ask("mc_sample(q, 100, X)") == pytest.approx(0.5, abs=4 * 0.05)


def test_the_first_answer_of_a_cyclic_call_is_prologs():
    text = "e(a,b):0.5.\ne(a,c).\ne(b,a).\ne(c,a).\n" + PATH + "q(Y) :- p(a,Y), Y \\== c, !."
    assert Loaded(text).ask("findall(Y-P, prob(q(Y),P), X)") == [("-", "b", 0.5), ("-", "a", 0.5)]


@pytest.mark.parametrize(
    "body",
    [
        "(coin -> retract(fact(1)) ; true), \\+ fact(1)",
        "(coin -> assertz(made(1)) ; true), catch(made(1), _, fail)",
        "(coin -> assertz((fact(2) :- fact(1))) ; true), fact(2)",
        "(coin -> nb_setval(total, 1) ; true), nb_getval(total, 1)",
        "(coin -> flag(n, N, N + 1) ; true), flag(n, 1, 1)",
        "coin, gensym(a, a1)",
        "(coin -> assertz(fact(3)) ; true), kept(3)",
        "G = assertz(fact(4)), (coin -> call(G) ; true), fact(4)",
    ],
)
def test_a_world_starts_from_the_state_that_the_query_found(body):
    text = ":- dynamic fact/1.\n:- table kept/1.\nfact(1).\nkept(X) :- fact(X).\ncoin:0.5.\n"
    loaded = Loaded(text + f"q :- {body}.")
    estimate = loaded.ask("nb_setval(total, 0), mc_sample(q, 200, X)")
    assert estimate == pytest.approx(0.5, abs=4 * 0.5 / 200**0.5)
    assert loaded.ask("findall(F, kept(F), L), nb_getval(total, T), X = [T|L]") == [0, 1]
