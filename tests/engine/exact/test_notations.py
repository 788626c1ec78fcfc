import pytest
from pytest import approx

from hornbook.inference.exact import problog_rows
from hornbook.model.analysis import analysis_of
from hornbook.prolog.loader import Source
from hornbook.terms.errors import PrologError
from hornbook.terms.writer import format_term
from models import Loaded

SWITCH = "values(coin, [h, t]).\n:- set_sw(coin, [0.6, 0.4]).\ntwo :- msw(coin, h), msw(coin, h).\n"


@pytest.mark.parametrize(
    ("text", "goal", "expected"),
    [
        ("a:1/4 ; b:1/2.", "(a ; b)", 0.75),
        ("a:1/4 ; b:1/2.", "(a, b)", 0),
        ("0.25::a ; 0.5::b <- not c.\n0.5::c.", "b", 0.25),
        ("a:0.95 ; '':0.05.", "a", 0.95),
        ("P::a(P).", "(a(0.5), a(0.4))", 0.2),
        ("a(_):0.5.", "(a(1), a(1.0))", 0.25),
        ("a:0.5 :- member(_, [1, 2]).", "a", 0.75),
        (":- set_pita(single_var, true).\na:0.5 :- member(_, [1, 2]).", "a", 0.5),
        ("a:0.5 :- \\+ b(_), findall(X, b(X), _).\nb(1) :- fail.", "a", 0.5),
        ("t(x, _):0.5 ; t(y, _):0.5.", "(t(x, 1), t(y, 1))", 0),
        ("c(h):0.3 ; c(t):0.7 :- true, !.\nc(edge).", "(c(Y), Y \\== h)", 0.7),
        ("f(Y):discrete(Y, [a:0.2, b:0.8]).", "f(b)", 0.8),
        ("f(Y):finite(Y, [a:0.2, b:0.8]).", "f(a)", 0.2),
        (SWITCH, "two", 0.36),
        (":- set_pita(prism_memoization, true).\n" + SWITCH, "two", 0.6),
        ("values(die, [1, 2, 3, 4]).", "msw(die, 3)", 0.25),
        ("c ~ finite([0.9:on, 0.1:off]).\nd ~ uniform([1, 2]) := c ~= on.", "d ~= 1", 0.45),
        ("c ~ uniform([1, 2]).\nd ~ val(V) := c ~= N, V is 2 * N.\ne := d(4).", "e", 0.5),
        ("0.5::a.\n0.4::b.\n0.5::\\+a :- b.", "a", 0.4),
        ("0.4::b.\na.\n\\+a :- b.", "a", 0.6),
        ("0.5::a(1).\n0.5::a(2).\nq :- all(x, a(_), [x]).", "q", 0.75),
        ("q :- select_weighted(id, [1, 3], [a, b], b, [a]).", "q", 0.75),
        ("q :- select_weighted(id, [(1, a), (3, b)], a, _).", "q", 0.25),
        ("0.5::a.\n0.5::b.\nc :- a ; b.\nP::q :- subquery(a, P, [c]).", "q", 2 / 3),
        (":- begin_lpad.\na:0.5 :- db(b).\n:- end_lpad.\nb.", "a", 0.5),
        (":- pita.\n:- begin_lpad.\n:- action a/0.\na:0.5.\n:- end_lpad.", "a", 0.5),
    ],
)
def test_a_notation_has_its_meaning(text, goal, expected):
    model = Loaded(text)
    assert model.ask(f"exact_prob({goal}, true, X)") == approx(expected, abs=1e-12)
    assert not model.reports


def test_an_unbound_key_is_one_variable_and_a_warning():
    model = Loaded("\na(_):0.5.")
    assert model.ask("exact_prob((a(_), a(_)), true, X)") == 0.5
    assert [report["place"].line for report in model.reports] == [2]


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("p(X, Y) :- X = action, Y = 1.", "p(action, 1)"),
        ("m:p(1).", "p(1)"),
        ("size(_, N) => N = 1.", "size(a, 1)"),
        ("abducible(rain).", "abducible(rain)"),
        (":- op(1200, xfx, <-).\nwet <- rain.", "(wet <- rain)"),
        (":- op(700, xfx, ::).\n0.5 :: a.", "(0.5 :: a)"),
        ("x := 1.", "x := 1"),
        ("map(_, [], []).", "map(f, [], [])"),
        (
            "e(1, 2). e(1, 2).\np(X, X).\np(X, Z) :- e(X, Y), p(Y, Z).",
            "findall(Y, p(1, Y), [1, 2, 2])",
        ),
    ],
)
def test_plain_prolog_keeps_its_meaning(text, goal):
    assert Loaded(text).ask(goal) == "true"


@pytest.mark.parametrize(
    ("recursion", "tabled"),
    [
        ("p(X) :- p(Y), e(Y, X).", True),
        ("p(X) :- e(X, Y), p(Y).", True),
        ("p(X) :- Y is X + 1, p(Y).\np(X) :- Y is X - 1, p(Y).", True),
        ("p(X) :- Y is X - 1, q(Y).\nq(X) :- p(X).", False),
        ("p(X) :- w(X, _, _).\nw(X, X, []).\nw(X, Z, [Y|P]) :- w(X, Y, P), e(Y, Z), p(Z).", True),
        ("p(L) :- eat(L, R), p(R).\neat([_|T], T).", False),
        ("p(L) :- eat(L, R), p(R).\neat([_|T], T).\neat(T, T).", True),
        ("p(N) :- p(M), N is M + 1.", False),
        ("p(N) :- p(M), M < 9, N is M + 1.", True),
        ("p([_|T]) :- p(T).", False),
        ("p(X) :- p(next(X)).", False),
        ("p(X) :- e(X, Y), !, p(Y).", False),
        ("p(X) :- e(X, Y), write(Y), p(Y).", False),
    ],
)
def test_a_recursion_is_tabled_only_if_a_call_may_meet_itself(recursion, tabled):
    machine = Loaded(f"e(_, _):0.5.\np(0) :- e(0, 0).\n{recursion}").machine
    assert machine.predicates["p", 1].tabled == tabled


def test_the_analysis_sees_through_meta_calls_but_not_into_nested_queries():
    machine = Loaded("""
        a(_):0.5.
        mapped :- maplist(a, [1]).
        lambda :- foldl([X, _, _]>>a(X), [1], 0, _).
        nested :- prob(a(1), _).
        plain :- maplist(succ, [1], _).
    """).machine
    names = ["mapped", "lambda", "nested", "plain"]
    assert [analysis_of(machine).of_goal(name).random for name in names] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("library", "pattern"),
    [
        ("pita", "clause(t(a, B, _, _), (get_var_n(_, _, _, _, Ps, _), equality(_, _, N, _)))"),
        (
            "mc",
            "clause(t(a, B), sample_head(_, _, _, Pairs, N)), findall(Q, member(_:Q, Pairs), Ps)",
        ),
    ],
)
def test_a_program_can_read_its_clauses_in_cplints_shapes(library, pattern):
    model = Loaded(f"""
        :- {library}.
        :- begin_lpad.
        t(a, b):0.25 ; t(a, c):0.5.
        :- end_lpad.
        edges(Edges) :- findall(B-P, ({pattern}, nth0(N, Ps, P)), Edges).
    """)
    assert model.ask("edges(X)") == [("-", "b", 0.25), ("-", "c", 0.5)]


def rows(model):
    return {format_term(atom): round(p, 9) for atom, p in problog_rows(model.machine)}


def test_a_problog_file_answers_its_queries_given_its_evidence():
    model = Loaded("""
        0.5::heads(C) :- coin(C).
        coin(a). coin(b). coin(c).
        some :- heads(_).
        never :- heads(a), \\+ heads(a).
        evidence(some).
        evidence(heads(C), false) :- C = c.
        query(heads(_)).
        query(never).
        query(heads(C)) :- C = a.
    """)
    two_thirds = round(2 / 3, 9)
    assert rows(model) == {
        "heads(a)": two_thirds,
        "heads(b)": two_thirds,
        "heads(c)": 0,
        "never": 0,
    }


def test_a_problog_file_may_consult_another_and_recurse_on_the_left(tmp_path):
    (tmp_path / "roads.pl").write_text("road(a, b).\nroad(X, Y) :- road(Y, X).\n0.5::open.\n")
    model = Loaded("")
    text = ":- consult(roads).\ntrip :- road(b, a), open.\nquery(trip).\n"
    assert model.loader.load([Source(str(tmp_path / "main.pl"), text)]) == []
    assert rows(model) == {"trip": 0.5}


def test_query_is_an_ordinary_predicate_beside_a_preamble():
    assert problog_rows(Loaded(":- use_module(library(pita)).\na:0.5.\nquery(a).").machine) is None


def test_problogs_other_libraries_are_named_as_missing():
    text = ":- use_module(library(scope)).\n0.5::a.\nquery(a).\n"
    [problem] = Loaded("").loader.load([Source("model", text)])
    assert "ProbLog's library(scope)" in problem.message and problem.place.line == 1


@pytest.mark.parametrize(
    "text",
    [
        "0.5::a.\nquery(a).\nquery(b).",
        "0.5::a.\nevidence(a).\nevidence(a, false).\nquery(a).",
        "0.5::a.\nquery(a).\nevidence(a, yes).",
    ],
)
def test_an_error_in_a_problog_file_names_its_query_or_evidence(text):
    with pytest.raises(PrologError) as raised:
        rows(Loaded(text))
    assert raised.value.place.line == 3
