"""What optimising assumes, and what happens when that turns out false."""

import itertools
import os
import random

import pytest

from hornbook.prolog.arithmetic import evaluate
from hornbook.prolog.compiler import profile
from hornbook.prolog.compiler.interpreter import steps as interpreter
from hornbook.terms.errors import PrologError
from hornbook.terms.reader import read_term
from hornbook.terms.term import new_var
from hornbook.terms.walk import variant_key

COUNT = int(os.environ.get("HORNBOOK_PROGRAMS", "40"))


@pytest.fixture(autouse=True)
def optimise_soon(monkeypatch):
    monkeypatch.setattr(profile, "CALLS_BEFORE_COMPILING", 2)


def listing(prolog, indicator):
    prolog.answers(f"python_listing({indicator})")
    return prolog.written.pop()


def outcome(compute):
    try:
        return variant_key(compute())
    except PrologError as error:
        return variant_key(error.term[1])


def expression(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(["A", "B", "A", "B", "0", "2", "-3", "0.5", "0.0", "1.0e300"])
    operator = rng.choice(["+", "-", "*", "/", "+", "-", "*", "//", "mod", ">>"])
    return f"({expression(rng, depth - 1)} {operator} {expression(rng, depth - 1)})"


def test_arithmetic_in_line_gives_the_values_and_errors_of_the_evaluator(session):
    values = [3, -7, 0, 2.5, -0.0, 1e308, float("inf"), 10**400, ("+", 1, 2), "a"]
    for seed in range(COUNT):
        rng = random.Random(seed)
        text = expression(rng, 3)
        machine = session(f"f(A, B, X) :- X is {text}.").machine
        usual = rng.choice(values[:5]), rng.choice(values[:5])
        for a, b in [usual] * 4 + rng.sample(list(itertools.product(values, values)), 20):
            _, first, second, term = read_term(f"t(A, B, {text})").term
            first.ref, second.ref, found = a, b, new_var()
            compiled = outcome(lambda: machine.once(("f", a, b, found)) and found)  # noqa: B023
            assert compiled == outcome(lambda: evaluate(term)), (text, a, b)  # noqa: B023


INSPECTING = [
    "functor(A, X, _)",
    "functor(X, A, B)",
    "functor(A, B, X)",
    "arg(A, B, X)",
    "arg(1, A, X), B = X",
    "A =.. X",
    "X =.. A",
    "compare(X, A, B)",
    "( atom(A) -> X = 1 ; atomic(A) -> X = 2 ; callable(A) -> X = 3 ; X = 4 )",
    "( A == B -> X = 1 ; A @< B -> X = 2 ; A \\= B -> X = 3 ; X = 4 )",
    "A = B, X = A",
    "f(A, 1) = f(f(X), B)",
]


@pytest.mark.parametrize("body", INSPECTING)
def test_code_optimised_for_one_kind_of_argument_is_right_for_the_others(session, body):
    terms = ["1", "1.0", "f", "[]", '"s"', "f(a)", "f(_, 2)", "[f, 1]", "_"]
    rng, goal = random.Random(body), "V = {}, W = {}, catch({}, error(E, _), X = E)"
    plain = session(f":- dynamic p/3.\n:- assertz((p(A, B, X) :- G = ({body}), G)).")
    for usual in rng.sample(list(itertools.product(terms, terms)), 3):
        prolog = session(f"p(A, B, X) :- {body}.")
        for a, b in [usual] * 4 + [(rng.choice(terms), rng.choice(terms)) for _ in range(8)]:
            query = goal.format(a, b, rng.choice(["p(V, W, X)", f"p({a}, {b}, X)"]))
            query += ", numbervars(X, 0, _)"
            assert prolog.answers(query) == plain.answers(query), query


def test_a_miss_repeats_no_effect(session):
    prolog = session("p(X) :- write(a), X == none. p(f(N)) :- write(b), N > 0, write(c).")
    assert prolog.answers("member(N, [1, 2, 3, 4, 5, 1.5, 1+1]), p(f(N))") == ["yes"] * 7
    assert "".join(prolog.written) == "abc" * 7


def test_redefining_a_predicate_reaches_the_clauses_that_inlined_or_specialised_it(session):
    prolog = session("p(X) :- small(Y), member(k(X), [k(Y)]). small(1).")
    assert prolog.answers("between(1, 5, _), p(X)") == ["1"] * 5
    prolog.machine.add_clause(("small", 2))
    assert prolog.answers("p(X)") == ["1", "2"]
    prolog.machine.add_clause(("member", ("k", "own"), new_var()))
    assert prolog.answers("p(X)") == ["own", "own"]


def test_a_specialised_closure_shares_its_variables_between_calls(session):
    prolog = session("same(Xs, V) :- maplist(=(V), Xs). alike(Xs) :- maplist(=(_), Xs).")
    assert prolog.answers("member(X, [1, 1, 1, 1, 1, 2]), alike([1, X]), same([1], X)") == ["1"] * 5


@pytest.mark.parametrize("call", ["half(a, _)", "( half(a, _) ; fail ), true", "\\+ half(a, _)"])
def test_an_error_names_the_predicate_as_it_was_written(session, call):
    prolog = session(f"top :- {call}, other.\nhalf(X, Y) :-\n    Y is X / 2.\nother.")
    with pytest.raises(PrologError) as raised:
        prolog.answers("top")
    assert (raised.value.predicate, raised.value.place.line) == (("half", 2), 3)


def test_a_test_does_not_rule_out_a_clause_whose_head_changes_its_outcome(session):
    prolog = session("p(X, _, 1) :- var(X). p(X, X, 2) :- nonvar(X).")
    assert prolog.answers("p(_, a, X)") == ["1", "2"]


TAK = """
tak(X, Y, Z, A) :- X =< Y, Z = A.
tak(X, Y, Z, A) :- X > Y, X1 is X - 1, tak(X1, Y, Z, A1), Y1 is Y - 1, tak(Y1, Z, X, A2),
    Z1 is Z - 1, tak(Z1, X, Y, A3), tak(A1, A2, A3, A).
run :- tak(9, 6, 3, A), A > 0.
"""


def test_code_that_binds_no_variable_pays_nothing_for_constraints(session):
    plain, constrained = session(TAK), session(TAK + "apart(X, Y) :- dif(X, Y).")
    assert plain.answers("run") == constrained.answers("apart(_, _), run") == ["yes"]
    assert listing(constrained, "tak/4") == listing(plain, "tak/4")
    assert "trail" not in listing(plain, "tak/4")


def test_a_recursion_that_was_compiled_on_its_way_down_is_not_interpreted_on_its_way_up(
    session, monkeypatch
):
    steps, run = [], interpreter.run
    monkeypatch.setattr(interpreter, "run", lambda *args: steps.append(1) or run(*args))
    prolog = session("n([], 0). n([_|T], N) :- n(T, M), N is M + 1.")
    assert prolog.answers("numlist(1, 2000, L), n(L, X)") == ["2000"]
    assert len(steps) < 20


@pytest.mark.parametrize(
    ("goal", "culprit"),
    [("arg(a, f(x), _)", "arg/3"), ("when(_, true)", "when/2"), ("phrase(g, a)", "phrase/2")],
)
def test_an_error_names_no_builtin_that_only_the_engine_calls(session, goal, culprit):
    prolog = session(f"g --> [].\np :- {goal}.")
    assert prolog.answers("catch(p, error(_, context(X, _)), true)") == [culprit]


@pytest.mark.parametrize("change", ["abolish(small/1)", "dynamic(small/1), retractall(small(_))"])
@pytest.mark.parametrize("in_a_clause", [False, True])
def test_a_goal_that_redefines_a_predicate_then_calls_the_new_one(session, change, in_a_clause):
    goal = f"small(_), {change}, assertz(small(2)), small(X)"
    prolog = session("small(1)." + f" p(X) :- {goal}." * in_a_clause)
    assert prolog.answers("p(X)" if in_a_clause else goal) == ["2"]


def test_a_prepared_goal_follows_a_redefinition(session):
    machine = session("small(1).").machine
    holds = machine.prepare(("small", 2))
    assert not holds()
    machine.add_clause(("small", 2))
    assert holds()


def test_a_directive_that_declares_a_predicate_does_not_stop_inlining(session):
    prolog = session(":- dynamic d/1. p(X) :- small(X). small(1).")
    assert prolog.answers("call(user:p, X), G = p(_), findall(_, G, _), python_listing(small/1)")
    assert prolog.written == ["\n"]


@pytest.mark.parametrize(
    ("start", "total"),
    [
        ("1", "7"),
        ("1.0e16", "1.0000000000000004e+16"),
        ("1r2", "13r2"),
        ("+(2)", "8"),
        ("1-5", "2"),
    ],
)
def test_a_chain_of_additions_is_added_from_the_left(session, start, total):
    program = ":- dynamic value/2. value(E, X) :- X is E."
    assert session(program).answers(f"E = {start}+1+1+1+3, value(E, X)") == [total]
