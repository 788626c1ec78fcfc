"""Values that vary among worlds must give what the engine gives in each world."""

import pytest
from batches import answers_by_world, assert_frequencies, batch_of, term

from enumeration import plain
from hornbook.prolog.functions import FUNCTIONS
from hornbook.terms.term import new_var
from hornbook.terms.walk import resolve
from hornbook.worlds.sets import Crowded

VALUES = """
small(_,X):uniform(X,[-7,-2,-1,0,1,2,3,6]).
large(_,X):uniform(X,[3,46341,2147483648,4294967297,9007199254740992,-3037000500]).
real(_,X):uniform(X,[-2.5,-1.0,-0.5,0.0,0.5,1.5,2.0,1.0e308]).
name(_,X):uniform(X,[a,b,pi,cat]).
"""


def typed(value):
    if type(value) is tuple:
        return tuple(map(typed, value))
    return pytest.approx(value, rel=1e-12) if type(value) is float else (value,)


def exact(value):
    if type(value) is tuple:
        return tuple(map(exact, value))
    return value if type(value) is float else (value,)


def assert_as_in_single_worlds(first, second, goal):
    guarded = f"findall(R, catch(({goal}), error(R,_), true), Rs)"
    batch = batch_of(VALUES, 120)
    rows = answers_by_world(batch, f"{first}(1,A), {second}(2,B), {guarded}", "t(A,B,Rs)")
    for ((_, a, b, results),) in set(rows):
        found = new_var()
        assert batch.machine.once(
            ("=", term(f"t(A,B,Rs,{guarded})"), ("t", a, b, found, call := new_var()))
        )
        assert batch.machine.once(call)
        assert exact(results) == typed(plain(resolve(found))), (goal, a, b)


@pytest.mark.parametrize(
    "name", sorted(n for n, arity in FUNCTIONS if arity == 1 and n != "random")
)
def test_functions_of_one_number_agree_with_the_engine(name):
    name = name.replace("\\", "\\\\")
    assert_as_in_single_worlds("small", "real", f"(X = A ; X = B), R is '{name}'(X)")


@pytest.mark.parametrize("name", ["+", "-", "*", "/", "//", "mod", "rem", "div", "min", "max"])
def test_functions_of_two_numbers_agree_with_the_engine(name):
    for first, second in (("small", "small"), ("large", "large"), ("small", "real")):
        assert_as_in_single_worlds(first, second, f"R is {name}(A,B)")


@pytest.mark.parametrize(
    "first, second, goal",
    [
        ("small", "small", "R is A ** B"),
        ("real", "small", "R is A ** B"),
        ("real", "real", "R is A * B / A"),
        ("large", "large", "R is A * B * A - B"),
        ("small", "small", "R is (A / B) * 2"),
        ("small", "small", "R is 1.0 - A / B"),
        ("small", "small", "R is floor(A / B) + (A / B) mod 2"),
        ("small", "large", "R is A + 100000000000000000000"),
        ("large", "real", "(A < B ; A =:= 9007199254740993 ; B > 10 ** 400), R = yes"),
        ("small", "real", "(A = B, R = same ; A =:= B, R = equal)"),
        ("name", "small", "R is A + B"),
        ("name", "small", "atom_concat(A, B, R)"),
        ("name", "small", "compare(R, f(A), f(B))"),
        ("real", "small", "msort([B, 1, A], R)"),
        ("name", "small", "between(1, B, R)"),
        ("name", "small", "arg(B, f(A, B, c), R)"),
        ("name", "small", "T =.. [A, B], T =.. [_, 1], R = T"),
        ("name", "small", "functor(R, A, B)"),
        ("name", "small", "length(R, B)"),
        ("name", "real", "(atom(A), R = 1 ; float(B), R = 2 ; integer(B) ; is_list(A), R = 3)"),
        ("name", "small", "nth0(B, [x, A, B], R)"),
        ("name", "name", "copy_term(f(A, _), f(B, R))"),
    ],
)
def test_arithmetic_and_builtins_agree_with_the_engine(first, second, goal):
    assert_as_in_single_worlds(first, second, goal)


def test_arithmetic_is_not_checked_in_worlds_that_have_failed():
    answers = answers_by_world(batch_of(VALUES), "small(1,N), N =\\= 0, X is sign(42 // N)")
    assert_frequencies(answers, {(1,): 4 / 8, (-1,): 3 / 8, (): 1 / 8})


def test_a_name_means_one_variable_however_many_others_came_between():
    text = """
        step(_,X):uniform(X,[1,2,3]).
        value(_,_,X):gaussian(X,0,1).
        walk(0,_,[]) :- !.
        walk(N,K,[K-V|Seen]) :- step(N,D), F is K/1.0, value(K,F,V), J is (K+D) mod 40,
            M is N-1, walk(M,J,Seen).
    """
    for (seen,) in answers_by_world(batch_of(text, 150), "walk(90,0,X)"):
        pairs = {pair[1:] for pair in seen}
        assert len(pairs) == len({key for key, _ in pairs}) == len({value for _, value in pairs})


def test_a_batch_that_outgrows_its_memory_says_so(monkeypatch):
    monkeypatch.setattr("hornbook.worlds.masks.thinning._MOST_BYTES", 100_000)
    text = "g(_,X):gaussian(X,0,1).\np(0) :- !.\np(N) :- g(N,_), M is N-1, p(M)."
    with pytest.raises(Crowded):
        batch_of(text, hand_over=True).holds(term("p(50)"))
