"""Tabling in a batch, where a table is complete for some worlds and not for others."""

import pytest
from batches import answers_by_world, assert_frequencies, batch_of, term

from hornbook.terms.errors import PrologError
from models import Loaded

GAME = "move(a,b):0.5.\nmove(b,a):0.5.\nmove(b,c):{}.\nwin(X) :- move(X,Y), \\+ win(Y)."


def test_negation_in_a_cycle_is_solved_where_every_world_has_a_two_valued_model():
    answers = answers_by_world(batch_of(GAME.format(1.0)), "member(X,[a,b]), win(X)")
    assert set(map(frozenset, answers)) == {frozenset("b")}


def test_an_undefined_atom_is_an_error_that_shows_the_cycle():
    with pytest.raises(PrologError) as raised:
        batch_of(GAME.format(0.5)).holds(term("win(a)"))
    assert all(goal in str(raised.value) for goal in ("win(a)", "win(b)", "\\\\+"))


def test_findall_over_a_table_that_is_still_open_is_an_error_that_shows_the_cycle():
    text = ":- table p/1, q/1.\na:0.5.\np(0) :- a.\np(N) :- findall(X, q(X), L), length(L,N).\n"
    with pytest.raises(PrologError, match=r"cycle q\(\w+\) -> p\(\w+\) -> q\("):
        answers_by_world(batch_of(text + "q(X) :- p(X)."), "p(X)")


def test_a_table_is_filled_only_for_the_worlds_that_it_lacks():
    text = "a:0.5.\ne(0,1):0.5.\ne(1,0):0.5.\nr(0).\nr(Y) :- r(X), e(X,Y).\n"
    answers = answers_by_world(batch_of(text), "(a, r(1), X = first ; r(1), X = second)")
    assert_frequencies(answers, {(): 0.5, ("second",): 0.25, ("first", "second"): 0.25})


def grid(size):
    return "".join(
        f"e(n{i}{j},n{i + down}{j + 1 - down}):0.7.\n"
        for i in range(size)
        for j in range(size)
        for down in (0, 1)
        if max(i + down, j + 1 - down) < size
    )


def test_a_table_reached_by_many_paths_is_not_filled_once_for_each():
    text = grid(6) + ":- table p/2.\np(X,X).\np(X,Y) :- e(X,Z), p(Z,Y)."
    exact = Loaded(text).ask("prob(p(n00,n55),X)")
    batch = batch_of(text)
    assert_frequencies(batch.holds(term("p(n00,n55)")).tolist(), {True: exact, False: 1 - exact})
    assert batch.steps < 6000


def test_a_table_that_was_put_off_can_still_be_cut():
    text = grid(4) + ":- table p/2, q/0.\np(X,X).\np(X,Y) :- e(X,Z), p(Z,Y).\n"
    text += "q :- p(n00,n33), fail.\nq :- (p(n00,n33) -> true)."
    exact = Loaded(text).ask("prob(p(n00,n33),X)")
    holds = batch_of(text).holds(term("q"))
    assert_frequencies(holds.tolist(), {True: exact, False: 1 - exact})


def test_a_call_that_a_recursion_repeats_is_solved_once():
    text = "s(0):0.5.\ns(T):0.7 :- T > 0, U is T-1, s(U).\ns(T):0.2 :- T > 0, U is T-1, \\+ s(U)."
    batch = batch_of(text)
    assert_frequencies(batch.holds(term("s(50)")).tolist(), {True: 0.4, False: 0.6})
    assert batch.steps < 50 * 30


def test_a_table_may_hold_real_numbers():
    text = ":- table r/2.\nw(_,X):gaussian(X,0,1).\nr(a,X) :- w(a,X).\n"
    text += "r(b,X) :- r(a,X) ; w(b,X).\nr(a,X) :- r(b,X), X > 0."
    answers = answers_by_world(batch_of(text), "r(a,X)")
    assert_frequencies([len(found) for found in answers], {1: 0.5, 2: 0.5})
