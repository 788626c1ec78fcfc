"""A constraint that no clause spells out wakes on time. The answers are SWI-Prolog's."""

import pytest

# Each leaves dif(X, Y) in force: a program, and a goal.
POSTINGS = {
    "univ": ("", "G =.. [dif, X, Y], call(G)"),
    "functor": ("", "functor(G, dif, 2), arg(1, G, X), arg(2, G, Y), G"),
    "closure": ("", "call(dif, X, Y)"),
    "maplist": ("", "maplist(dif, [X], [Y])"),
    "lambda": ("", "call([N, A, B]>>call(N, A, B), dif, X, Y)"),
    "text": ("", "term_to_atom(t(X, Y, G), 't(A, B, dif(A, B))'), G"),
    "pieces": ("", "atom_concat(d, if, N), call(N, X, Y)"),
    "format": ("", "format(atom(N), 'd~w', [if]), catch(call(N, X, Y), _, fail)"),
    "asserted": ("", "term_to_atom(C, 'c(A, B) :- dif(A, B)'), assertz(C), c(X, Y)"),
    "asserted_body": ("", "G =.. [dif, A, B], assertz((c(A, B) :- G)), c(X, Y)"),
    "fact": ("rule(A, B, dif(A, B)).", "rule(X, Y, G), once(G)"),
    "name_in_fact": ("kind(dif). post(A, B) :- kind(K), call(K, A, B).", "post(X, Y)"),
    "freeze": ("", "G =.. [freeze, Y, X \\== Y], G"),
    "grammar": ("", "G =.. [dif, X, Y], phrase(({G}, []), [])"),
}
USES = {
    "condition": "( X = a, Y = a -> R = wrong ; R = right )",
    "negation": "( \\+ f(X, Y) = f(a, a) -> R = right ; R = wrong )",
    "not_unifiable": "( f(X, Y) \\= f(a, a) -> R = right ; R = wrong )",
    "cut": "X = a, member(Y-R, [a-wrong, b-right]), !",
    "findall": "X = a, findall(S, (Y = a, S = wrong ; Y = b, S = right), [R|_])",
}


@pytest.mark.parametrize("posting", POSTINGS)
@pytest.mark.parametrize("use", USES)
def test_it_wakes_in_the_query_the_clause_and_the_caller(session, posting, use):
    (program, post), body = POSTINGS[posting], USES[use]
    for rules, goal in [
        ("", f"findall(R, ({post}, {body}), [X])"),
        (f"p(R) :- {post}, {body}.", "p(X)"),
        (f"q(X, Y) :- {post}. p(R) :- q(X, Y), {body}.", "p(X)"),
    ]:
        prolog = session(f":- dynamic c/2. {program} {rules}")
        assert prolog.answers(goal) == ["right"]


def test_it_wakes_in_a_loop_that_was_compiled_before_it_came(session):
    program = """
        goal(N, X, G) :- ( N < 200 -> G = true ; atom_concat(d, if, F), G =.. [F, X, a] ).
        binds(N) :- goal(N, X, G), call(G), X = a, !.
    """
    assert session(program).answers("aggregate_all(count, (between(1, 300, N), binds(N)), X)") == [
        "199"
    ]


def test_it_wakes_when_it_comes_from_a_file_that_the_query_consults(session, tmp_path):
    (path := tmp_path / "more.pl").write_text("apart(X, Y) :- dif(X, Y).")
    goal = f"consult('{path.as_posix()}'), apart(A, B), ( A = a, B = a -> X = 0 ; X = 1 )"
    assert session().answers(goal) == ["1"]


@pytest.mark.parametrize(
    "program",
    [
        "p :- q(G), call(G). q(true).",
        "p :- atom_concat(a, b, _), maplist(atom, [dif, in]).",
        "p :- q(G), call(G). q(sum(1, 2, _)). sum(A, B, C) :- C is A + B.",
        ":- use_module(library(lists)). p :- q(G), G. q(true).",
    ],
)
def test_a_program_that_cannot_build_one_has_no_checks(session, program):
    prolog = session(program)
    assert prolog.answers("p") != []
    assert not prolog.machine.linker.wakes
