"""Control in a batch: each world must see what Prolog would do in it."""

import pytest
from batches import answers_by_world, assert_as_enumerated, assert_frequencies, batch_of, term

from hornbook.terms.errors import PrologError
from hornbook.worlds import calls
from hornbook.worlds.local.calls import LocalCall
from hornbook.worlds.sets import Unbatchable
from hornbook.worlds.terms import first_varying
from models import Loaded

CHOICES = """
a:0.5.
b:0.4.
f(_):0.5.
c(0):0.3 ; c(1):0.3 ; c(2):0.3.
d(K,x):0.5 ; d(K,y):0.5.
"""


@pytest.mark.parametrize(
    "clauses",
    [
        "p(1) :- a, !.\np(2) :- b.\np(3).",
        "p(X) :- member(X,[1,2,3]), f(X), !.",
        "p(X) :- member(X,[1,2,3]), (f(X) -> ! ; a).",
        "p(X) :- (member(X,[1,2]), f(X) *-> true ; X = none).",
        "p(X) :- (a ; b), (X = 1 ; X = 1).",
        "p(X) :- c(N), findall(Y-D, (member(Y,[0,1,2]), Y >= N, d(Y,D)), X).",
        "p(X) :- c(X), \\+ (c(Y), f(Y), \\+ a).",
        "p(X) :- c(X), forall((member(Y,[0,1]), Y < X), f(Y)).",
        "p(X) :- c(K), d(K,A), d(1,B), X = A-B.",
        "p(X) :- d(1,B), c(K), d(K,A), X = A-B.",
        "p(X) :- c(K), f(K), J is 2 - K, (f(J) -> X = both ; X = one).",
        "p(X) :- (f(1) -> A = 1 ; A = 1.0), (f(A) -> X = yes(A) ; X = no).",
        "p(X) :- catch((c(N), (a -> throw(t(N)) ; X = N)), t(M), X = caught(M)).",
        "p(X) :- catch(catch((c(N), throw(t(N))), t(1), X = inner), t(X), true).",
        "q(1) :- a.\nq(2) :- throw(oops).\np(X) :- catch((q(X), (b ; X > 1), !), oops, X = 0).",
        "r(0,[]).\nr(N,[D|L]) :- N > 0, M is N-1, (d(N,D) ; a, D = z), r(M,L).\np(X) :- r(2,X), b.",
        "w(0,S,S).\nw(N,S,X) :- N > 0, f(N), M is N-1, T is S+1, w(M,T,X).\n"
        "w(N,S,X) :- N > 0, a, M is N-1, w(M,S,X).\np(X) :- w(3,0,X).",
    ],
)
def test_answers_come_in_prologs_order_with_its_duplicates(clauses):
    assert_as_enumerated(CHOICES + clauses + "\n", "p(X)")


def test_an_alternative_that_never_ends_is_left_alone_if_no_world_needs_it():
    text = CHOICES + "q(1) :- a.\nq(2) :- \\+ a.\nq(X) :- q2(X).\nq2(X) :- repeat, X = 3, fail."
    answers = answers_by_world(batch_of(text), "q(X), X > 0", take="first")
    assert_frequencies(answers, {(1,): 0.5, (2,): 0.5})


def test_a_goal_with_very_many_answers_is_searched_only_as_far_as_needed():
    text = CHOICES + "q(X) :- between(1, 1000000000, X), f(X)."
    batch = batch_of(text)
    answers = answers_by_world(batch, "q(Y), X is min(Y, 3)", take="first")
    assert_frequencies(answers, {(1,): 0.5, (2,): 0.25, (3,): 0.25})
    assert batch.steps < 3000


@pytest.mark.parametrize(
    "loop",
    [
        "side(N,1) :- f(N).\nside(N,0) :- \\+ f(N).\n"
        "sum(N,S,X) :- N > 0, side(N,V), T is S+V, M is N-1, sum(M,T,X).",
        "sum(N,S,X) :- N > 0, (f(N) -> T is S+1 ; T = S), M is N-1, sum(M,T,X).",
        "sum(N,S,X) :- N > 0, M is N-1, (f(N) -> T is S+1, sum(M,T,X) ; sum(M,S,X)).",
        "sum(N,S,X) :- N > 0, f(N), T is S+1, M is N-1, sum(M,T,X).\n"
        "sum(N,S,X) :- N > 0, \\+ f(N), M is N-1, sum(M,S,X).",
        "sum(N,S,X) :- N > 0, M is N-1, sum(M,S,Y), (f(N) -> X is Y+1 ; X = Y).",
    ],
)
def test_worlds_that_part_at_each_turn_of_a_loop_meet_again(loop):
    batch = batch_of(f"f(_):0.5.\nsum(0,S,S).\n{loop}")
    totals = [total for (total,) in answers_by_world(batch, "sum(60,0,X)")]
    assert sum(totals) / len(totals) == pytest.approx(30, abs=5 * (15 / len(totals)) ** 0.5)
    assert batch.steps < 60 * 40


def test_deep_recursion_does_not_use_pythons_stack():
    text = "a:0.5.\ndown(0,0) :- a.\ndown(N,X) :- N > 0, M is N-1, down(M,Y), X is Y+1."
    answers = answers_by_world(batch_of(text, 200), "down(8000,X)", take="first")
    assert_frequencies(answers, {(8000,): 0.5, (): 0.5})


def test_a_runaway_recursion_leaves_the_batch_and_ends_exact_inference(monkeypatch):
    monkeypatch.setattr(LocalCall, "deepest", 100)
    monkeypatch.setattr(calls.Call, "deepest", 200)
    text = "a:0.5.\nloop(N) :- a, M is N+1, loop(M), a."
    with pytest.raises(Unbatchable):
        batch_of(text).holds(term("loop(0)"))
    assert "too deep in loop/1" in Loaded(text).error("prob(loop(0),X)").message


def test_a_long_list_is_not_searched_for_varying_values_at_every_turn(monkeypatch):
    searches = []
    monkeypatch.setattr(calls, "first_varying", lambda t: searches.append(t) or first_varying(t))
    text = CHOICES + "add([],K,K).\nadd([_|T],K,N) :- add(T,K,M), N is M+1."
    answers = answers_by_world(batch_of(text), "c(K), numlist(1,1000,L), add(L,K,X)", take="first")
    assert set(answers) == {(1000,), (1001,), (1002,), ()}
    assert len(searches) < 100


def test_an_uncaught_error_has_the_users_line_and_one_worlds_values():
    text = "c(0):0.5 ; c(1):0.5.\np :- c(N),\n  N > 0,\n  atom_length(f(N), _)."
    with pytest.raises(PrologError) as raised:
        batch_of(text).holds(term("p"))
    assert raised.value.place.line == 4
    assert "f(1)" in str(raised.value)


def test_exact_inference_catches_the_error_that_prolog_would_meet_first():
    text = CHOICES + "r(1) :- a.\nr(2).\nr(1).\np(X) :- catch((r(Y), throw(t(Y))), t(X), true)."
    assert Loaded(text).ask("prob((p(Y), Y == 1),X)") == pytest.approx(0.5)


def test_a_side_effect_is_refused_rather_than_done_once_for_all_worlds():
    with pytest.raises(Unbatchable):
        batch_of("a:0.5.\np :- a, assertz(seen).").holds(term("p"))
    with pytest.raises(Unbatchable):
        batch_of("a:0.5.\np(G) :- a, call(G).").holds(term("p(assertz(seen))"))


def test_library_predicates_call_random_goals_in_each_world():
    goal = "maplist([K,D]>>d(K,D), [1,2], L), aggregate_all(count, member(x,L), X)"
    answers = answers_by_world(batch_of(CHOICES), goal)
    assert_frequencies(answers, {(0,): 0.25, (1,): 0.5, (2,): 0.25})
    answers = answers_by_world(batch_of(CHOICES), "setof(D, K^(member(K,[1,2]), d(K,D)), X)")
    assert_frequencies(answers, {(("x",),): 0.25, (("y",),): 0.25, (("x", "y"),): 0.5})


def test_a_coroutine_wakes_in_each_world_with_that_worlds_value():
    answers = answers_by_world(batch_of(CHOICES), "dif(N,1), freeze(N, X is N*10), c(N)")
    assert_frequencies(answers, {(0,): 0.3, (20,): 0.3, (): 0.4})
