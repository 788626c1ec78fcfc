import pytest

from hornbook.terms.errors import PrologError

PROGRAM = """
t(1). t(2). t(3).
first(X) :- t(X), !.
first(9).
nested(X) :- t(X), ( X > 1 -> ! ; true ).
nested(9).
either(X) :- ( t(X), X > 1, ! ; X = 0 ).
either(9).
after(X-Y) :- ( t(X), ! ; X = 0 ), t(Y).
twice(X-Y) :- t(X), !, t(Y), Y > 1, !.
local(X) :- ( t(X), ! -> true ; X = 0 ).
local(9).
opaque(X) :- G = !, t(X), G.
sign(N, X) :- N < 0, X = negative.
sign(0, zero).
sign(N, X) :- N > 0, X = positive.
aliased(1, Y) :- Y > 0.
aliased(0, Y) :- Y =< 0.
swap(0, a, b).
swap(N, X, Y) :- N > 0, M is N - 1, swap(M, Y, X).
rebinds(X, Y) :- X = 1, Y = X, Y > 1.
rebinds(2, _).
split([], L, L).
split([H|T], L, [H|R]) :- split(T, L, R).
"""


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("first(X)", "1"),
        ("nested(X)", "1 2"),
        ("either(X)", "2"),
        ("after(X)", "1-1 1-2 1-3"),
        ("twice(X)", "1-2"),
        ("local(X)", "1 9"),
        ("opaque(X)", "1 2 3"),
        ("t(X), \\+ (t(Y), !, Y = X)", "2 3"),
        ("( t(X) *-> true ; X = 0 )", "1 2 3"),
        ("( t(4) *-> X = 1 ; X = 0 )", "0"),
        ("G = (t(X), X > 1, !), G", "2"),
        ("aliased(X, X)", "1 0"),
        ("rebinds(X, _)", "2"),
        ("swap(3, A, B), X = A-B", "b-a"),
        ("split(A, B, [1,2]), X = A/B", "[]/[1,2] [1]/[2] [1,2]/[]"),
        ("findall(A-B, (t(A), t(B), A < B), X, [end])", "[1-2,1-3,2-3,end]"),
        ("catch((t(X), X > 1, throw(found(X))), found(X), true)", "2"),
        ("catch(t(X), _, true), X > 1", "2 3"),
        ("catch(catch(throw(a), b, X = inner), a, X = outer)", "outer"),
        ("call(split([1]), [2], X)", "[1,2]"),
        ("call(lists:append([1]), [2], X)", "[1,2]"),
        ("setup_call_cleanup(true, t(_), assertz(done)), !, findall(y, done, X)", "[y]"),
    ],
)
def test_a_goal_has_prologs_answers_in_prologs_order(session, goal, expected):
    assert session(PROGRAM).answers(goal) == expected.split()


@pytest.mark.parametrize(
    "goal", ["sign(-2, _)", "sign(0, _)", "sign(-0.5, _)", "split([1,2], [], _)", "t(2)"]
)
def test_heads_and_guards_leave_no_useless_choice(session, goal):
    assert not session(PROGRAM).leaves_choice(goal)


def test_a_waiting_query_survives_others(session):
    prolog = session(PROGRAM)
    waiting, names = prolog.start("t(X), t(Y), Y > 2")
    seen = []
    while waiting.next():
        assert prolog.answers("t(X)") == ["1", "2", "3"]
        seen.append(prolog.machine.once(("<", names["X"], 3)))
    assert seen == [True, True, False]


def test_an_error_names_the_line_of_its_goal(session):
    prolog = session("p(X) :-\n  Y is X + 1,\n  Z is Y / 0,\n  q(Z).")
    with pytest.raises(PrologError) as raised:
        prolog.answers("p(1)")
    assert raised.value.place[:2] == ("program", 3)
    assert raised.value.predicate == ("p", 1)


def test_a_users_definition_does_not_change_the_library(session):
    prolog = session("append(_, _, mine). between(_, _, mine).")
    assert prolog.answers("append([], [], X)") == ["mine"]
    assert prolog.answers("between(1, 2, X)") == ["mine"]
    assert prolog.answers("append([[1], [2]], X)") == ["[1,2]"]


@pytest.mark.parametrize(
    "body",
    [
        ", ".join(f"X{n + 1} is X{n} + 1" for n in range(300)),
        ", ".join(f"step(X{n}, X{n + 1})" for n in range(300)),
        ", ".join(f"step(X{n}, X{n + 1})" for n in range(300)) + ", !",
        "X300 is X0" + " + 1" * 300,
        "( " + " ; ".join(f"X0 =:= {300 - n} -> X300 = {n}" for n in range(301)) + " )",
        "( " + " ; ".join(f"X0 = {300 - n}, X300 = {n}" for n in range(301)) + " )",
        "\\+ " * 60 + "X0 = 0, X300 = 300",
        "L = [" + ", ".join(f"f(X0, _Y{n})" for n in range(300)) + "], length(L, X300)",
    ],
    ids=["steps", "choices", "guard", "sum", "elses", "branches", "negations", "term"],
)
def test_a_very_long_clause_compiles(session, body):
    prolog = session(f"step(X, Y) :- Y is X + 1. step(X, X). p(X0, X300) :- {body}. p(_, no).")
    assert prolog.answers("once(p(0, X))") == ["300"]


def test_a_lambda_sees_its_captured_variable_change_after_it_is_compiled(session):
    goal = """F = [A, B]>>(var(K) -> B = A ; B is A * K), numlist(1, 200, L),
        ( true ; K = 2 ; K = 3 ), maplist(F, L, M), sum_list(M, X)"""
    assert session().answers(goal) == ["20100", "40200", "60300"]


@pytest.mark.parametrize("body", ["(var(_) ; !, fail)", "(!, fail ; true), true, fail"])
def test_a_cut_before_fail_inside_a_branch(session, body):
    answers = session(f"p(1) :- t(_), {body}. p(2). t(1). t(2).").answers("p(X)")
    assert answers == (["1"] if body.startswith("(var") else [])


@pytest.mark.parametrize(
    "goal",
    [
        'term_string(G, "dif(Y, a), Y = a"), call(G)',
        "G =.. [dif, Y, a], call(G), Y = a",
        "call(dif, Y, a), Y = a",
    ],
)
def test_a_constraint_that_is_built_at_run_time_wakes(session, goal):
    assert session().answers(goal) == []


def test_a_predicate_of_the_user_that_is_named_like_a_constraint_turns_no_waking_on(session):
    prolog = session("p :- when(a, b). when(a, b).")
    assert prolog.answers("p, when(X, _)") == ["a"]
    assert not prolog.machine.linker.coroutining
