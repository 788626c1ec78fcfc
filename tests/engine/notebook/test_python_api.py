from fractions import Fraction

import numpy as np
import pytest
from fronts import Page, background, program, python, query

from hornbook import Compound, HornbookError, Prolog, Unbound


@pytest.mark.parametrize(
    "value",
    [
        2**80,
        0.5,
        "it's",
        [],
        [1, [2, "a"]],
        (1, "a", [2]),
        {"k": [1]},
        Compound("f", 1, [Unbound()]),
    ],
)
def test_a_value_comes_back_as_it_went(value):
    assert Prolog().once("Y = X", X=value) == {"Y": value}


def test_text_is_never_read_as_prolog():
    assert Prolog().once("atom_length(X, N)", X="a), halt, (b") == {"N": 12}


def test_deep_and_long_terms_cross_both_ways():
    prolog = Prolog("nest(0, a) :- !. nest(N, f(T)) :- M is N - 1, nest(M, T).")
    deep = prolog.once("nest(20000, T)")["T"]
    assert prolog.once("nest(20000, T)", T=deep)
    assert prolog.once("reverse(L, R)", L=range(20000))["R"][0] == 19999


def test_a_cyclic_answer_is_refused():
    with pytest.raises(HornbookError, match="cyclic"):
        Prolog().once("X = f(X)")


def test_facts_replace_the_last_ones_and_take_numpy_values():
    prolog = Prolog("total(S) :- aggregate_all(sum(B), pair(_, B), S).")
    prolog.facts("pair", np.array([[1, 2], [3, 4]], dtype=np.int32))
    assert prolog.once("total(S)") == {"S": 6}
    prolog.facts("pair", [(np.str_("a"), np.float32(0.5)), (np.bool_(True), np.int8(1))])
    assert prolog.query("pair(A, B), atom(A), number(B)") == [
        {"A": "a", "B": 0.5},
        {"A": "true", "B": 1},
    ]
    prolog.facts("pair", [])
    assert prolog.once("pair(_, _)") is None


def test_new_facts_reach_tabled_predicates():
    prolog = Prolog(":- table t/1. t(X) :- n(X).")
    for number in (1, 2):
        prolog.facts("n", [number])
        assert prolog.query("t(X)") == [{"X": number}]


def test_a_programs_clauses_join_the_facts():
    prolog = Prolog("n(0).")
    prolog.facts("n", [1])
    assert sorted(answer["X"] for answer in prolog.query("n(X)")) == [0, 1]


@pytest.mark.parametrize(
    ("name", "rows", "words"),
    [
        ("p", [(1, 2), (3,)], "Row 2"),
        ("p", [(object(),)], "cannot become"),
        ("p", [], "no rows"),
        ("is", [(1, 2)], "built in"),
    ],
)
def test_bad_rows_are_refused_and_the_old_facts_stay(name, rows, words):
    prolog = Prolog()
    prolog.facts("kept", [1])
    with pytest.raises((ValueError, TypeError, HornbookError), match=words):
        prolog.facts(name, rows)
    assert prolog.once("kept(1)")


def test_a_text_with_an_error_adds_nothing():
    prolog = Prolog("a.")
    with pytest.raises(HornbookError, match="line 2"):
        prolog.consult("b.\nc :- .")
    assert prolog.once("a, \\+ current_predicate(b/0)")


def test_loading_a_file_again_replaces_it(tmp_path):
    prolog, path = Prolog(), tmp_path / "n.pl"
    for number in (1, 2):
        path.write_text(f"n({number}).")
        prolog.load(path)
    assert prolog.query("n(X)") == [{"X": 2}]


def test_a_seed_repeats_a_script_but_not_each_query():
    def draws():
        prolog = Prolog(seed=3)
        return [prolog.once("random(X)")["X"] for _ in range(2)]

    first, second = draws()
    assert draws() == [first, second]
    assert first != second


def test_a_doubtful_estimate_warns():
    with pytest.warns(UserWarning, match="few samples"):
        answer = Prolog("u(X):uniform_dens(X, 0, 1).").once("mc_expectation(u(X), 5, X, E)")
    assert answer.estimate["samples"] == 5


def test_a_function_serves_as_a_predicate_and_may_query_in_turn():
    prolog = Prolog("n(2).")

    @prolog.predicate
    def scaled(x):
        return x * prolog.once("n(N)")["N"] if x else None

    assert prolog.query("member(X, [0, 1, 2]), scaled(X, Y)") == [
        {"X": 1, "Y": 2},
        {"X": 2, "Y": 4},
    ]


def test_a_functions_exception_can_be_caught_in_prolog():
    prolog = Prolog()
    prolog.predicate(lambda x: 1 / x, name="inverse")
    caught = prolog.once("catch(inverse(0, _), error(python_error(E), _), true)")
    assert caught == {"E": "ZeroDivisionError"}


def test_a_function_works_inside_a_model():
    prolog = Prolog("n(1):0.25 ; n(2):0.75. big :- n(X), square(X, 4).", seed=1)
    prolog.predicate(lambda x: x * x, name="square", pure=True)
    assert prolog.once("prob(big, P)") == {"P": 0.75}
    assert prolog.once("mc_sample(big, 2000, P)")["P"] == pytest.approx(0.75, abs=0.05)


def test_a_python_cell_has_the_scope_of_a_query_and_its_facts_reach_every_query():
    page = Page(
        query("q1", "seen(X)"),
        program("p1", "local(7)."),
        python("py1", "prolog.facts('seen', prolog.query('local(X)'))"),
    )
    assert page.run("py1").status == "true"
    assert page.run("q1").answers == [{"X": "7"}]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("print('a')\n1 + 1", "a\n2\n"),
        ("1 + 1;", ""),
        ("import asyncio\nawait asyncio.sleep(0, 'done')", "'done'\n"),
        ("prolog.once('write(hi)');", "hi"),
    ],
)
def test_a_python_cell_shows_its_output_and_last_value(source, shown):
    assert Page(python("py1", source)).run("py1").text == shown


def test_answers_show_as_a_table_and_a_chart_as_a_chart():
    source = "show(prolog.query('member(X, [1, f(a)])'))\nChart().line([1, 2], [3, float('nan')])"
    table, chart = Page(python("py1", source)).run("py1").items
    assert (table["columns"], table["rows"]) == (["X"], [[1], ["f(a)"]])
    assert chart["series"][0]["y"] == [3, None]


@pytest.mark.parametrize("source", ["x = 1\nprolog.facts('p', [])", "x = 1\n1 +", "x = 1\nexit(3)"])
def test_a_traceback_holds_only_the_users_lines(source):
    reply = Page(python("py1", source)).run("py1")
    [trace] = reply.items
    assert (reply.status, trace["place"]["line"]) == ("error", 2)
    assert trace["text"].count("File ") == 1


def test_a_sampled_answer_is_shown_with_its_error():
    page = Page(background("p1", "a:0.5."), python("py1", "prolog.once('mc_sample(a, 100, P)')"))
    assert [item["type"] for item in page.run("py1").items] == ["text", "estimate"]


def test_a_frame_gives_facts_and_a_table_with_its_gaps_missing():
    pytest.importorskip("pandas")
    source = """import pandas
frame = pandas.DataFrame({"n": [1, 2], "x": [0.5, None]})
prolog.facts("row", frame)
frame"""
    page = Page(python("py1", source), query("q1", "row(2, X)"))
    assert page.run("py1").items[0]["rows"] == [[0, 1, 0.5], [1, 2, None]]
    assert page.run("q1").answers == [{"X": "missing"}]


def test_a_prolog_fault_in_a_python_cell_is_no_traceback():
    page = Page(background("p1", "\na :- missing."), python("py1", "prolog.query('a')"))
    [found] = page.run("py1").items
    assert (found["type"], found["place"]["cell"], found["place"]["line"]) == (
        "diagnostic",
        "p1",
        2,
    )


def test_fractions_stay_exact_both_ways():
    answer = Prolog().once("Y is X * 2, integer(Whole)", X=Fraction(1, 3), Whole=Fraction(4, 2))
    assert answer == {"Y": Fraction(2, 3)}


def test_a_variable_that_is_shared_stays_shared_through_python():
    prolog = Prolog()
    answer = prolog.once("T = f(X, g(X), _), U = h(X)")
    assert repr(answer["T"]) == "f(_A,g(_A),_B)"
    assert prolog.once("T = f(1, g(Y), 2), U = h(Z)", T=answer["T"], U=answer["U"]) == {
        "Y": 1,
        "Z": 1,
    }
