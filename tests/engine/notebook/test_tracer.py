"""The tracer, proof trees, and the pictures of boards and trees."""

import re

import pytest
from fronts import Page, ask, background, hornbook, query

FAMILY = """parent(ann, bob).
parent(bob, cy).
ancestor(X, Y) :- parent(X, Y).
ancestor(X, Y) :-
    parent(X, Z),
    ancestor(Z, Y).
"""


def ports(reply):
    return [f"{s[0]} {s[1]} {s[3]}" for item in reply.of("trace") for s in item["steps"]]


def test_a_terminal_prints_the_ports(tmp_path):
    (tmp_path / "family.pl").write_text(FAMILY)
    result = hornbook(tmp_path / "family.pl", "-g", "trace, ancestor(ann, cy)")
    assert [line.strip() for line in (result.err + result.out).splitlines()][:7] == [
        "Call: (1) ancestor(ann, cy)",
        "Call: (2) parent(ann, cy)",
        "Fail: (2) parent(ann, cy)",
        "Redo: (1) ancestor(ann, cy)",
        "Call: (2) parent(ann, _1)",
        "Exit: (2) parent(ann, bob)",
        "Call: (2) ancestor(bob, cy)",
    ]


def test_each_step_has_its_place_and_an_answer_has_its_proof():
    [trace] = ask("trace, ancestor(ann, cy)", FAMILY).of("trace")
    lines = [None if s[5] is None else trace["places"][s[5]][0]["line"] for s in trace["steps"]]
    assert lines == [None, 3, 3, 4, 5, 1, 6, 3, 2, 3, 4]
    assert re.findall(r">([^<]+)</text>", trace["proof"]["source"]) == [
        "ancestor(ann, cy)",
        "parent(ann, bob)",
        "ancestor(bob, cy)",
        "parent(bob, cy)",
    ]


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("trace, \\+ p(3)", ["Call 1 p(3)", "Fail 1 p(3)"]),
        ("trace, p(1), notrace, p(2)", ["Call 1 p(1)", "Exit 1 p(1)"]),
        (
            "trace, maplist(p, [X])",
            ["Call 1 maplist(p, [X])", "Call 2 p(X)", "Exit 2 p(1)", "Exit 1 maplist(p, [1])"],
        ),
        ("trace, throw(x)", ["Call 1 throw(x)", "Exception 1 throw(x)"]),
        ("inside(X)", ["Call 1 1>1", "Fail 1 1>1", "Call 1 2>1", "Exit 1 2>1"]),
    ],
)
def test_ports(goal, expected):
    assert ports(ask(goal, "p(1). p(2).\ninside(X) :- p(X), trace, X > 1, !.")) == expected


@pytest.mark.parametrize(
    "goal",
    [
        "p(X), !",
        "(p(X) *-> X > 1 ; X = none)",
        "dif(X, 1), p(X)",
        "X in 2..5, p(X)",
        "G = (p(X), !), (G ; X = 9)",
        "catch((p(X), X > 1, throw(X)), B, X = B)",
        "bagof(Y, Z^(p(Y), p(Z)), X)",
        "phrase(pair(X), [a]) ; phrase(([a], pair(X)), [a, a])",
        "path(a, X)",
        "call(user:p, X) ; maplist(lists:member(X), [[7]])",
        "catch(maplist(_, [1]), error(X, _), true)",
        "foldl([A, B, C]>>(p(A), C is A + B), [_, _], 0, X)",
    ],
)
def test_tracing_changes_no_answer(goal):
    text = """:- use_module(library(clpfd)).\n:- table path/2.\np(1). p(2). p(3).
    path(X, Y) :- path(X, Z), edge(Z, Y).\npath(X, Y) :- edge(X, Y).\nedge(a, b). edge(b, a).
    pair(X) --> [a], {p(X)}."""
    plain, traced = (ask(f"{start}({goal})", text, limit=20) for start in ("", "trace, "))
    assert [a["X"] for a in traced.answers] == [a["X"] for a in plain.answers] != []


def test_a_goal_that_never_ends_still_shows_its_first_steps():
    reply = ask("catch(call_with_time_limit(0.3, (trace, loop)), _, true)", "loop :- loop.")
    [trace] = reply.of("trace")
    assert (len(trace["steps"]), trace["ending"]) == (1000, "more")


def test_a_later_stretch_is_found_by_running_again():
    text = "down(0) :- done.\ndown(N) :- N > 0, M is N - 1, down(M).\ndone."
    page = Page(background("p1", text), query("q1", "write(once), trace, down(400)."))
    [first] = page.run("q1").of("trace")

    def start_of(after, targets):
        reply = page.run("q1", goal=f"'$trace_from'({after}, [{targets}], ({first['query']}))")
        [trace] = reply.of("trace")
        assert reply.text == ""
        return trace["first"], trace["steps"][0][0], trace["steps"][0][3]

    assert start_of(1000, "any") == (1001, "Call", "down(200)")
    assert start_of(1000, "predicate('done/0')") == (2002, "Call", "done")
    assert start_of(1000, "line(p1, 3)") == (2003, "Exit", "done")
    assert start_of(1000, "call(1)") == start_of(1000, "") == (2404, "Exit", "down(400)")


def test_a_program_may_have_a_trace_of_its_own():
    assert ask("trace, X = 1", "trace :- write(mine).").text == "mine"


def labels(goal, text=""):
    return re.findall(r">([^<]+)</text>", ask(goal, text).binding["picture"]["source"])


def test_a_proof_tree_holds_only_what_backtracking_has_left():
    assert labels("proof_tree((parent(X, _), \\+ parent(X, bob), X = bob), P)", FAMILY)[1:] == [
        "parent(bob, cy)",
        "bob=bob",
    ]


def test_boards_and_trees_are_drawn_on_request():
    assert "picture" not in ask("X = [2,4,1,3]").binding
    assert labels("X = [2,4,1,3]", ":- use_rendering(chess).") == ["♛"] * 4
    assert "picture" not in ask("X = [2,5]", ":- use_rendering(chess).").binding
    grid = "X = [[1,_,_,_],[_,2,_,_],[_,_,_,_],[_,_,_,4]]"
    assert labels(grid, ":- use_rendering(sudoku).") == ["1", "2", "4"]
    tree = ":- use_rendering(svgtree, [list(false)])."
    assert labels("X = s(np(<), [a])", tree) == ["s", "np", "[a]", "&lt;"]
    filtered = ":- use_rendering(svgtree, [filter(f)]).\nf(top, root, [a, b])."
    assert labels("X = top", filtered) == ["root", "a", "b"]


def test_a_boolean_constraint_is_drawn_as_its_diagram():
    reply = ask("sat(P+Q)", ":- use_module(library(clpb)).\n:- use_rendering(bdd).")
    assert re.findall(r'label="(\w)"', reply.of("graphviz")[0]["source"]) == ["Q", "P"]


def test_a_trace_left_in_a_model_does_not_stop_inference():
    assert ask("prob(q, P)", "h:0.25.\nq :- trace, h.").answers == [{"P": "0.25"}]
