"""What lives between runs: Python's facts, variables and random numbers, and who reads them."""

import pytest
from fronts import Page, ask, background, python, query

from hornbook import Prolog


def run_all(page):
    return {cell["name"]: page.run(cell["name"]) for cell in page.cells}


def uses(reply):
    return reply.done["reads"], reply.done["writes"]


def test_a_query_sees_the_facts_of_the_nearest_python_cell_above_it():
    page = Page(
        query("q0", "n(X)"),
        python("py1", "prolog.facts('n', [1])"),
        query("q1", "n(X)"),
        python("py2", "prolog.facts('n', [2])"),
        query("q2", "n(X)"),
    )
    run_all(page)
    assert [page.run(name).answers[0]["X"] for name in ("q0", "q1", "q2")] == ["1", "1", "2"]


def test_facts_go_with_their_cell_and_with_the_line_that_gave_them():
    page = Page(python("py1", "prolog.facts('n', [1])"), query("q1", "n(X)"))
    assert run_all(page)["q1"].status == "true"
    page.cells[0]["text"] = "pass"
    assert run_all(page)["q1"].status == "error"
    page.cells[0]["text"] = "prolog.facts('n', [1])"
    run_all(page)
    del page.cells[0]
    reply = page.run("q1")
    assert (reply.status, reply.done["reads"]) == ("error", ["predicate n"])


def test_a_query_reads_only_the_supplies_that_it_can_reach():
    source = """
rate = 2
feed = prolog.facts
feed('a', [1]); feed('b', [2]); feed('c', [3])
@prolog.predicate
def scaled(x): return x * rate
"""
    text = ":- dynamic kept/1.\n:- forall(c(X), assertz(kept(X))).\ntop(Y) :- a(X), scaled(X, Y)."
    page = Page(python("py1", source), background("p1", text), query("q1", "top(Y)"))
    replies = run_all(page)
    assert "predicate b" in replies["py1"].done["writes"]
    assert uses(replies["q1"])[0] == [
        "predicate a",
        "predicate c",
        "predicate scaled",
        "variable rate",
    ]


@pytest.mark.parametrize(
    ("source", "reads", "writes"),
    [
        ("len(rows)  # total", ["rows"], []),
        ("rows.append(3)", ["rows"], ["rows"]),
        ("table['k'][0] = 9", ["table"], ["table"]),
        ("array[1] = 5", ["array"], ["array"]),
        ("grow()", ["grow", "rows"], ["rows"]),
        ("box.size()", ["box", "total"], []),
        ("total = 0\nfor rows in [1]: total += rows", [], ["rows", "total"]),
        ("if not rows: total = 0\ntotal", ["rows", "total"], []),
        ("[x + total for x in (1, 2)]", ["total"], []),
        ("globals()['made'] = 1", [], ["made"]),
        ("absent", ["absent"], []),
    ],
)
def test_a_python_cell_reports_the_variables_that_it_reads_and_writes(source, reads, writes):
    setup = """
import numpy
rows, table, array, total = [1], {'k': [0]}, numpy.zeros(2), 7
def grow(): rows.append(0)
class Box:
    def size(self): return total
box = Box()
"""
    reply = run_all(Page(python("py1", setup), python("py2", source)))["py2"]
    assert uses(reply) == tuple([f"variable {name}" for name in each] for each in (reads, writes))


def test_a_python_cell_reports_the_cells_that_it_loads():
    data = {"name": "d", "kind": "data", "text": "n\n1"}
    cells = [
        data,
        background("p1", "a."),
        python("py1", "data['d']"),
        python("py2", "prolog.once('a')"),
    ]
    replies = run_all(Page(*cells))
    assert [replies[name].done["reads"] for name in ("py1", "py2")] == [
        ["cell d"],
        ["cell d", "cell p1"],
    ]


def test_pythons_random_numbers_repeat_on_every_run_and_differ_between_cells():
    draw = "import random, numpy\nprint(random.random(), numpy.random.rand())"
    page = Page(python("py1", draw), python("py2", draw))
    first, second = ([reply.text for reply in run_all(page).values()] for _ in range(2))
    assert first == second
    assert not set(first[0].split()) & set(first[1].split())
    assert page.run("py2").text == first[1]
    assert page.run("py1", seed=2).text != first[0]


def test_consulting_a_predicate_again_is_remarked_and_a_name_replaces():
    prolog = Prolog()
    for chance in (0.2, 0.4):
        prolog.consult(f"heads:{chance}.", name="coin")
        assert prolog.once("prob(heads, P)")["P"] == pytest.approx(chance)
    with pytest.warns(UserWarning, match="heads/0 has clauses already"):
        prolog.consult("heads:0.5.")


@pytest.mark.parametrize(
    ("call", "cell", "line", "words"),
    [
        ("prolog.once('nope')", "py1", 2, "Unknown predicate nope/0"),
        ("prolog.consult('a.\\nb(.')", "py1", 2, "In text 1, line 2"),
        ("prolog.once('bad')", "p1", 1, "Asked from py1, line 2"),
    ],
)
def test_a_prolog_error_names_the_python_line(call, cell, line, words):
    page = Page(background("p1", "bad :- _ is foo + 1."), python("py1", f"x = 1\n{call}"))
    [error] = page.run("py1").of("diagnostic")
    assert (error["place"]["cell"], error["place"]["line"]) == (cell, line)
    assert words in error["message"]


@pytest.mark.parametrize(
    "lost",
    [
        "wet :- sprinkler,, on.",
        "wet :- sprinkler\nother.",
        "0.3::wet :- f(sprinkler.",
        "dry:0.6 ; wet:0.7 :- sprinkler.",
        "wet :- 'sprinkler.",
    ],
)
def test_a_query_that_needs_an_unread_clause_gives_the_error_and_no_number(lost):
    text = f"rain:0.2.\nsprinkler:0.5.\nslip :- wet.\nwet :- rain.\n{lost}\nlast."
    reply = ask("prob(slip, P)", text)
    assert (reply.status, reply.answers) == ("error", [])
    assert reply.items[-1]["place"]["line"] in (5, 6)
    assert ask("prob(rain, P)", text).answers == [{"P": "0.2"}]


@pytest.mark.parametrize(
    ("text", "change", "undo"),
    [
        (":- dynamic p/1.\na:P :- p(P).", "assertz(p(0.9))", "retract(p(_))"),
        ("values(c, [h, t]).\na :- msw(c, h).", "set_sw(c, [0.9, 0.1])", "set_sw(c, [0.1, 0.9])"),
    ],
)
def test_the_buttons_answer_for_the_program_as_the_query_had_it(text, change, undo):
    goal = f"{change}, prob(a, _), mc_sample(a, 100, _), {undo}"
    page = Page(background("p1", text), query("q1", goal))
    why, check = (report["actions"][0]["goal"] for report in page.run("q1").reports)
    assert page.run("q1", goal=why).reports[0]["value"] == pytest.approx(0.9)
    assert float(page.run("q1", goal=check).answers[0]["Exact"]) == pytest.approx(0.9)
    assert page.run("q1").status == "true"
