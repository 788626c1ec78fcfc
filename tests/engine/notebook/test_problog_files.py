"""A ProbLog file gets ProbLog's answer. The expected rows are those that ProbLog 2.3 prints."""

import sqlite3
from contextlib import closing

import pytest
from fronts import Page, ask, background, hornbook, query

from models import Loaded, checks, run_check

AGGREGATE, ASSERT = (f":- use_module(library({name}))." for name in ("aggregate", "assert"))
EITHER = "0.5::u. 0.5::v. either :- u ; v. evidence(either). query(u)."


def rows(text, *cells):
    reply = Page(background("p1", text), *cells).run("p1")
    assert reply.status == "true", reply.items
    return dict(row for table in reply.of("table") for row in table["rows"])


@pytest.mark.parametrize(("text", "check"), checks("right_problog_*.pl"))
def test_a_case_gives_its_known_answer(text, check):
    run_check(Loaded(text), check)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            AGGREGATE
            + " 0.5::s(a,2). 0.4::s(a,3). 0.3::s(b,3). t(G,sum<N>) :- s(G,N). query(t(_,_)).",
            {"t(a,2)": 0.3, "t(a,3)": 0.2, "t(a,5)": 0.2, "t(b,3)": 0.3},
        ),
        (
            AGGREGATE + " 0.5::s(a,3). 0.4::s(b,3). t(sum<N>) :- s(_,N). query(t(_)).",
            {"t(3)": 0.5, "t(6)": 0.2},
        ),
        (
            AGGREGATE + " s(b,3). s(a,4). s(a,4). id(L,L). t(id<N>) :- s(N,_). u(avg<N>) :- s(_,N)."
            " query(t(_)). query(u(_)).",
            {"t([b,a])": 1, "u(3.5)": 1},
        ),
        (
            "e(a,b). e(a,c). e(b,d). e(c,d). p(X,Y) :- e(X,Y). p(X,Y) :- e(X,Z), p(Z,Y)."
            " t(L) :- findall(Y, p(a,Y), L). query(t(_)).",
            {"t([b,c,d,d])": 1},
        ),
        (
            "w(0). w(N) :- N>0, M is N-1, w(M). w(N) :- N>1, M is N-2, w(M)."
            " 0.5::c. a :- w(60), c. query(a).",
            {"a": 0.5},
        ),
        (
            ":- unknown(fail). 0.5::a. b :- a ; c. d :- \\+ c. query(b). query(d). query(z).",
            {"b": 0.5, "d": 1, "z": 0},
        ),
        ("0.5::a. b :- try_call(c). d :- try_call(a). query(b). query(d).", {"b": 0, "d": 0.5}),
        (
            "0.5::a(1). 0.5::b. c :- b, \\+ b. p(X) :- possible(a(X)). q :- possible(c)."
            " query(p(_)). query(q).",
            {"p(1)": 1, "q": 0},
        ),
        ("0.0::a(1). 0.5::a(2). query(a(_)).", {"a(1)": 0, "a(2)": 0.5}),
        ("0.5::a(1); 0.5::a(2). evidence(a(1), false). query(a(_)).", {"a(1)": 0, "a(2)": 1}),
        (
            ASSERT + " :- go. s(0). s(1). go :- assertz(s(2)), retract(s(0)). query(s(_)).",
            {"s(1)": 1, "s(2)": 1},
        ),
        (
            ASSERT + " s(0). 0.5::c. go :- c, assertz(s(1)). a(X) :- go, s(X). query(a(_)).",
            {"a(0)": 0.5, "a(1)": 0.5},
        ),
        (
            ":- use_module(library(cut)). 0.5::c. r(2,c). r(1,b) :- c. q(X) :- cut(r(X))."
            " query(q(_)).",
            {"q(b)": 0.5, "q(c)": 0.5},
        ),
        (
            "t([A,B,C,D,E]) :- A is 4/2, B is -7//2, C is round(2.5), D is integer(2.7),"
            " E is round(3.5). query(t(_)).",
            {"t([2.0,-4,2,2,4])": 1},
        ),
        ("0.5::a(1). 0.5::a(2). evidence(a(_)). evidence(b, none). query(a(1)).", {"a(1)": 1}),
        ("0.5::a(1). q(B,P) :- clause(a(_),B,P). query(q(_,_)).", {"q(true,0.5)": 1}),
        (EITHER + " p(P) :- subquery(u, P). query(p(_)).", {"u": 2 / 3, "p(0.5)": 1}),
    ],
)
def test_a_file_gives_problogs_rows(text, expected):
    assert rows(text) == pytest.approx(expected)


def test_writing_does_not_stop_a_cyclic_program_from_ending():
    text = """e(a,b). e(b,a). 0.5::o(X,Y) :- e(X,Y). query(p(a,a)).
        p(X,Y) :- o(X,Y), debugprint(last, X). p(X,Y) :- o(X,Z), writenl(via, Z), p(Z,Y)."""
    reply = Page(background("p1", text)).run("p1")
    assert reply.of("table")[0]["rows"] == [["p(a,a)", 0.25]]
    assert "last b\n" in reply.text and "via b\n" in reply.text


@pytest.mark.parametrize(
    "goal",
    [
        "prob(u, P)",
        "maplist(prob, [u], [P])",
        "log_prob(u, _L), P is exp(_L)",
        "mc_sample(u, 4000, P)",
        "mc_expectation((u -> _X = 1 ; _X = 0), 4000, _X, P)",
        "mc_sample_arg_first(u, 4000, x, [x-_N|_]), P is _N / 4000",
        "mc_sample_arg_one(u, 4000, x, [x-_N|_], []), P is _N / 4000",
        "mc_sample_arg_raw(u, 4000, x, _L), aggregate_all(count, member(x, _L), _N), P is _N/4000",
        "check_exactly(mc_sample(u, 10, _), P)",
    ],
)
def test_a_query_that_names_no_evidence_is_given_the_files_and_told(goal):
    reply = ask(goal, EITHER)
    assert float(reply.answers[0]["P"]) == pytest.approx(2 / 3, abs=0.03)  # 4 standard errors
    assert "given the file's: either" in reply.of("diagnostic")[0]["message"]


def test_evidence_counts_without_a_query_fact_but_a_helper_of_that_name_does_not():
    assert ask("prob(u, P)", "0.5::u. evidence(u).").answers == [{"P": "1.0"}]
    assert ask("prob(u, P)", "0.5::u. evidence(N) :- N > 0, u.").answers == [{"P": "0.5"}]


def test_a_query_that_names_evidence_gets_only_that():
    assert ask("prob(u, true, P), prob(u | true, Q)", EITHER).answers == [{"P": "0.5", "Q": "0.5"}]


def test_plain_prolog_with_a_query_rule_of_its_own_keeps_prologs_meaning():
    assert ask("query(X)", "query(X) :- once(member(Y, [4, 6])), X is Y / 2.", limit=5).answers == [
        {"X": "2"}
    ]


def test_a_decision_file_runs_by_itself(tmp_path):
    (file := tmp_path / "a.pl").write_text(
        "?::umbrella. ?::coat. 0.3::rain. dry :- rain, umbrella. dry :- \\+ rain.\n"
        "utility(dry, 60). utility(umbrella, -2). utility(coat, -20).\n"
    )
    assert hornbook(file).out == "umbrella: 1\ncoat: 0\nSCORE: 58.0\n"
    assert rows(file.read_text(), query("q1", "dt_solve(S, V)")) == {}


def test_a_program_loads_tables_from_beside_it_or_from_a_data_cell(tmp_path):
    people = "name,p\nann,0.5\nbo,0.25\n"
    text = ":- use_module(library(db)). :- {}. P::ill(N) :- person(N, P). query(ill(_))."
    (tmp_path / "people.csv").write_text(people)
    with closing(sqlite3.connect(tmp_path / "people.db")) as database:
        database.executescript(
            "CREATE TABLE person (name, p); INSERT INTO person VALUES ('ann', 0.5), ('bo', 0.25)"
        )
    for load in ("csv_load('people.csv', person)", "sqlite_load('people.db')"):
        (tmp_path / "a.pl").write_text(text.format(load))
        assert hornbook(tmp_path / "a.pl").out == "ill(ann): 0.5\nill(bo): 0.25\n"
    cell = {"name": "data1", "kind": "data", "predicate": "people", "text": people}
    found = rows(text.format("csv_load('people.csv', person)"), cell)
    assert found == {"ill(ann)": 0.5, "ill(bo)": 0.25}


def test_a_fraction_needs_no_zero_before_its_point():
    text = ".5::a. .05::b(1);.25::b(2). P::c :- P is 2 * .1. query(a). query(b(_)). query(c)."
    assert rows(text) == pytest.approx({"a": 0.5, "b(1)": 0.05, "b(2)": 0.25, "c": 0.2})


SEEN = "map_query 0.3::u. map_query 0.4::v. 0.5::w. e :- u ; v. evidence(e). query(u)."


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("map(true, P, _)", 0.7 * 0.4 / 0.58),
        ("map_bdd_dot_string(u, _, _, _, P, _)", 0.3 * 0.6 / 0.58),
        ("viterbi(w, P, _)", 0.5 * 0.4 / 0.58),
        ("viterbi(w | u, P, _)", 0.5),
        ("kbest(u, 1, [P-_])", 0.3 / 0.58),
        ("kbest(u | true, 1, [P-_])", 0.3),
        ("kbest(w, 2, P, _)", 0.5),
        ("cut_sets(u | true, 1, [P-_])", 0.3),
    ],
)
def test_what_is_likeliest_is_so_given_the_files_evidence(goal, expected):
    assert float(ask(goal, SEEN).answers[0]["P"]) == pytest.approx(expected)


@pytest.mark.parametrize("goal", ["importance(u, _)", "cut_sets(u, 1, _)", "abd_prob(u, _, _)"])
def test_what_cannot_take_the_files_evidence_says_how_to_ask_without_it(goal):
    assert "write (u | true)" in str(ask(goal, SEEN).items)


def test_decisions_are_taken_after_the_files_evidence_is_seen():
    text = """?::umbrella. 0.1::rain. 0.9::cloud :- rain. 0.1::cloud :- \\+ rain.
        wet :- rain, \\+ umbrella. utility(wet, -10). utility(umbrella, -2). """
    for evidence, strategy, value in [
        ("", "[]", -1),
        ("evidence(cloud).", "[[umbrella]]", -2),
        ("evidence(cloud, false).", "[]", -10 * 0.01 / 0.82),
    ]:
        [answer] = ask("dt_solve(S, V)", text + evidence).answers
        assert (answer["S"], float(answer["V"])) == (strategy, pytest.approx(value))
    refused = ask("dt_solve(S, V)", text + "evidence(wet).")
    assert "depends on the decision umbrella" in str(refused.items)
