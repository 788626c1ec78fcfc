import json

import pytest
from fronts import Page, ask, background, program, python, query

COIN = "heads:0.3.\nflat(X):uniform_dens(X, 0, 1)."


def test_a_query_sees_background_cells_and_the_nearest_program_above():
    page = Page(
        program("far", "n(far)."),
        background("top", ":- discontiguous n/1. n(top)."),
        program("near", "n(near)."),
        query("q1", "findall(X, n(X), L)."),
        background("later", "n(later)."),
        background("not_yet", "n(not_yet).", below=True),
        query("q2", "findall(X, n(X), L)."),
    )
    assert page.run("q1").answers == [{"L": "[top,near,later]"}]
    assert page.run("q2").answers == [{"L": "[top,later,not_yet]"}]


def test_an_operator_spans_cells():
    page = Page(
        background("p1", ":- op(700, xfx, likes)."),
        background("p2", "ann likes tea."),
        query("q1", "X likes Y, Z = (X likes Y)"),
    )
    assert page.run("q1").answers == [{"X": "ann", "Y": "tea", "Z": "(ann likes tea)"}]


@pytest.mark.parametrize(
    ("change", "sign"),
    [
        ("assertz(n(2))", "n(2)"),
        ("retract(n(1))", "\\+ n(1)"),
        ("op(700, xfx, likes)", "current_op(_, _, likes)"),
        ("nb_setval(k, 1)", "nb_current(k, _)"),
        ("assertz(n(2)), throw(oops)", "n(2)"),
    ],
)
def test_nothing_that_a_query_changes_outlives_it(change, sign):
    page = Page(background("p1", ":- dynamic n/1. n(1)."), query("q1", change), query("q2", sign))
    page.run("q1")
    assert page.run("q2").status == "false"


def test_an_unchanged_scope_is_loaded_once():
    page = Page(background("p1", ":- get_time(T), assertz(at(T))."), query("q1", "at(T)"))
    first = page.run("q1").answers
    assert page.run("q1", seed=2).answers == first
    page.cells[0]["text"] += " edited."
    assert page.run("q1").answers != first


def test_a_seed_fixes_the_digits_whatever_ran_before():
    cells = background("p1", ":- X is random_float, assertz(r(X))."), query("q1", "r(X), random(Y)")
    page = Page(*cells)
    other = page.run("q1", seed=2).answers
    assert page.run("q1").answers == page.run("q1").answers == Page(*cells).run("q1").answers
    assert page.run("q1").answers != other


def test_a_programs_own_seed_wins():
    text = ":- set_random(seed(5))."
    assert ask("random(X)", text, seed=1).answers == ask("random(X)", text, seed=2).answers


def test_a_fresh_seed_is_reported_and_repeats_the_run():
    first = ask("random(X)", seed=None)
    assert ask("random(X)", seed=first.done["seed"]).answers == first.answers


@pytest.mark.parametrize("interrupted", [False, True])
def test_more_answers_follow_on_even_after_another_cell_ran(interrupted):
    page = Page(query("q1", "between(1, 3, X), write(X)"), query("q2", "member(Y, [a, b])"))
    first = page.run("q1", limit=2)
    assert (first.answers, first.done["more"]) == ([{"X": "1"}, {"X": "2"}], True)
    if interrupted:
        page.run("q2")
    rest = page.run("q1", limit=5, skip=2)
    assert (rest.answers, rest.text, rest.done["more"]) == ([{"X": "3"}], "3", False)


def test_an_answer_names_its_variables_and_hides_those_with_an_underscore():
    assert ask("X = f(Y, _, _H), Z = Y, _H = 1").answers == [{"X": "f(Z,_,1)", "Y": "Z"}]
    assert ask("length(_L, 1), X = _L-_L").answers == [{"X": "[_A]-[_A]"}]


def test_pending_constraints_are_shown():
    assert ask("dif(X, a)").of("answer")[0]["residuals"] == ["dif(X,a)"]


@pytest.mark.parametrize(
    ("text", "goal", "line", "words"),
    [
        ("ok.\nbad :- (.\n", "bad", 2, "Syntax error"),
        ("ok.\n\nbad :-\n  missing(1).", "bad", 4, "missing/1"),
        ("ok.\nbad(X):gaussian(X, 0, -1).", "mc_expectation(bad(X), 10, X, E)", 2, "variance"),
    ],
)
def test_a_fault_is_given_with_its_cell_and_line_and_the_next_query_works(text, goal, line, words):
    page = Page(background("p1", text), query("q1", goal), query("q2", "ok"))
    reply = page.run("q1")
    found = reply.of("diagnostic")[0]
    assert reply.status == "error"
    assert (found["place"]["cell"], found["place"]["line"]) == ("p1", line)
    assert words in found["message"]
    assert page.run("q2").status == "true"


def test_an_unknown_predicate_names_the_cell_that_the_query_cannot_see():
    page = Page(program("p1", "heads:0.5."), program("p2", "other."), query("q1", "heads"))
    assert "defined in cell p1" in page.run("q1").of("diagnostic")[0]["message"]


def test_so_does_a_builtin_that_the_unseen_cell_would_have_replaced():
    page = Page(program("p1", "value(a, 1)."), program("p2", "other."), query("q1", "value(a, X)"))
    assert "value/2 is defined in cell p1" in page.run("q1").of("diagnostic")[0]["message"]


def test_an_unknown_predicate_names_the_python_cell_that_has_not_run():
    page = Page(python("py1", "prolog.facts('edge', [(1, 2)])"), query("q1", "edge(A, B)"))
    assert "py1" in page.run("q1").of("diagnostic")[0]["message"]


def test_a_program_cell_shows_only_its_own_diagnostics():
    page = Page(background("p1", "a(X)."), background("p2", "b :- ."))
    first, second = page.run("p1"), page.run("p2")
    assert (first.status, [d["severity"] for d in first.items]) == ("true", ["warning"])
    assert (second.status, [d["severity"] for d in second.items]) == ("error", ["error"])


def test_a_directives_output_goes_with_its_own_cell_on_every_run():
    page = Page(background("p1", ":- write(one)."), background("p2", ":- write(user_error, two)."))
    assert [page.run(name).text for name in ("p1", "p2", "p1")] == ["one", "two", "one"]
    assert page.run("p2").items[0]["stream"] == "error"


def test_checking_reads_with_the_scopes_operators_and_runs_nothing():
    page = Page(
        background("p1", ":- op(700, xfx, likes).\n:- repeat, fail.\nbad :- )."),
        query("q1", "a likes b"),
        query("q2", "a loves b"),
    )

    def lines(cell):
        found = page.request(type="check", cell=cell).done["result"]["diagnostics"]
        return [each["place"]["line"] for each in found]

    assert (lines("p1"), lines("q1"), lines("q2")) == ([3], [], [1])


def test_the_scope_request_describes_the_users_predicates():
    page = Page(background("p1", "% Twice X.\ndouble(X, Y) :- Y is 2 * X."), query("q1", ""))
    [found] = page.request(type="scope", cell="q1").done["result"]["predicates"]
    assert (found["signature"], found["doc"]) == ("double(X, Y)", "Twice X.")


def test_long_output_and_long_bindings_are_cut_and_the_rest_can_be_fetched():
    page = Page(query("q1", "numlist(1, 3000, L), forall(member(X, L), writeln(X))"))
    reply = page.run("q1")

    def rest(item):
        return page.request(type="rest", id=item["cut"]["id"]).done["result"]["text"]

    assert reply.text.count("\n") == 500
    assert reply.text + rest(reply.of("text")[-1]) == "".join(f"{n}\n" for n in range(1, 3001))
    assert json.loads(rest(reply.binding)) == list(range(1, 3001))
    assert page.request(type="rest", id=0).status == "error"


def test_a_cyclic_answer_is_shown():
    assert ask("X = [a|X]", ":- use_rendering(table).").status == "true"


def test_stop_ends_the_run_and_keeps_the_session():
    stop = "@prolog.predicate(test=True)\ndef stop():\n    raise KeyboardInterrupt\nkept = 1"
    page = Page(python("py1", stop), query("q1", "write(hi), stop"), python("py2", "kept"))
    page.run("py1")
    reply = page.run("q1")
    assert (reply.status, reply.text) == ("stopped", "hi")
    assert page.run("py2").text == "1\n"


def test_an_estimate_can_be_checked_exactly_and_an_exact_answer_explained():
    page = Page(background("p1", COIN), query("q1", "mc_sample(heads, 1000, P)"))
    [estimate] = page.run("q1").reports
    assert "95% interval" in estimate["summary"]
    [check] = [action for action in estimate["actions"] if action["kind"] == "exact"]
    exact = page.run("q1", goal=check["goal"])
    assert exact.answers == [{"Exact": "0.3"}]
    why, _ = page.run("q1", goal="prob(heads, P)").reports[0]["actions"]
    [explanation] = [r for r in page.run("q1", goal=why["goal"]).reports if "explanations" in r]
    assert explanation["explanations"][0]["choices"][0]["place"]["line"] == 1


@pytest.mark.parametrize(
    ("goal", "exact"),
    [
        ("mc_expectation(n(X), 100, X, E)", 1.0),
        ("mc_lw_expectation(n(X), true, 100, X, E)", 2.0),
        ("mc_rejection_expectation(n(X), \\+ n(1), 100, X, E)", 3.0),
    ],
)
def test_checking_a_mean_treats_failed_worlds_as_the_sampler_did(goal, exact):
    text = "n(1):0.25 ; n(3):0.25."
    [check] = ask(goal, text).reports[0]["actions"]
    assert float(ask(check["goal"], text).answers[0]["Exact"]) == pytest.approx(exact)


def test_a_continuous_model_offers_no_exact_check():
    [estimate] = ask("mc_sample((flat(X), X < 0.5), 100, P)", COIN).reports
    assert "actions" not in estimate


def test_a_loop_over_estimates_does_not_flood_the_page():
    reports = ask("forall(between(1, 25, _), mc_sample(heads, 5, _))", COIN).reports
    assert len(reports) == 21
    assert reports[-1]["message"].startswith("5 more")


def test_a_problog_program_shows_a_table():
    [table] = Page(program("p1", "0.25::a. b :- \\+ a. query(a). query(b).")).run("p1").items
    assert table["rows"] == [["a", 0.25], ["b", 0.75]]


@pytest.mark.parametrize("request_", [{"type": "dance"}, {"type": "run", "cell": "nowhere"}])
def test_a_bad_request_still_ends_with_done(request_):
    assert Page().request(**request_).status == "error"
