"""Why? with evidence, the ground network of a query, and the ways to write a question."""

import pytest

from models import Loaded

ALARM = """
burglary:0.001. earthquake:0.002.
alarm:0.95 :- burglary, earthquake.
alarm:0.94 :- burglary, \\+ earthquake.
alarm:0.29 :- \\+ burglary, earthquake.
alarm:0.001 :- \\+ burglary, \\+ earthquake.
calls(john):0.9 :- alarm.
calls(john):0.05 :- \\+ alarm.
calls(mary):0.7 :- alarm.
calls(mary):0.01 :- \\+ alarm.
"""
CALLS = "(calls(john), calls(mary))"


def report_of(model, goal, kind):
    model.ask(goal)
    return [report for report in model.reports if report["type"] == kind][-1]


@pytest.mark.parametrize("route", ["tables", "diagrams"])
def test_a_diagnosis_has_its_chain_of_causes_and_its_telling_observation(route):
    model = Loaded(ALARM, exact=route)
    why = report_of(model, f"why(burglary, {CALLS})", "explanation")
    assert why["prior"] == pytest.approx(0.001)
    assert [(seen["text"], seen["without"]) for seen in why["observations"]] == [
        ("calls(mary)", pytest.approx(model.ask("prob(burglary, calls(john), X)"))),
        ("calls(john)", pytest.approx(model.ask("prob(burglary, calls(mary), X)"))),
    ]
    story = why["stories"][0]
    assert [choice["text"].split(" :-")[0] for choice in story["choices"]] == [
        "burglary",
        "not earthquake",
        "alarm",
        "calls(john)",
        "calls(mary)",
    ]
    expected = 0.001 * 0.998 * 0.94 * 0.9 * 0.7 / model.ask(f"prob({CALLS}, X)")
    assert story["holds"] and story["probability"] == pytest.approx(expected)
    assert not why["stories"][-1]["holds"]


def test_a_ground_network_has_the_atoms_that_a_query_rests_on():
    model = Loaded(ALARM + "mood(calm):0.6 ; mood(tense):0.4 :- calls(john).\nother:0.5.\n")
    drawn = report_of(model, "network(mood(_), alarm)", "network")
    nodes = drawn["nodes"]
    assert {node["name"]: sorted(nodes[p]["name"] for p in node["parents"]) for node in nodes} == {
        "burglary": [],
        "earthquake": [],
        "alarm": ["burglary", "earthquake"],
        "calls(john)": ["alarm"],
        "mood(_)": ["calls(john)"],
    }
    chances = {goal: p for node in nodes for _, goal, p in node["states"]}
    assert chances["mood(tense)"] == pytest.approx(0.36)
    again = report_of(model, f"{drawn['opening']}[\\+burglary])", "network")
    assert [node["name"] for node in again["nodes"]] == [node["name"] for node in nodes]
    assert again["evidence"][0] in chances


def test_a_cyclic_model_is_drawn_with_its_cycle():
    model = Loaded("a:0.2. b:0.3.\na:0.5 :- b.\nb:0.5 :- a.\n")
    nodes = report_of(model, "network(a, true)", "network")["nodes"]
    assert [node["parents"] for node in nodes] == [[1], [0]]


@pytest.mark.parametrize(
    "question",
    [
        "burglary, [calls(john), calls(mary)]",
        f"burglary | {CALLS}",
        "burglary | calls(john), calls(mary)",
    ],
)
def test_evidence_may_be_a_list_or_follow_a_bar(question):
    assert Loaded(ALARM).ask(f"prob({question}, X)") == pytest.approx(0.2841718353643929)


def test_a_bar_is_never_taken_for_or():
    assert "given" in Loaded(ALARM).error("viterbi(burglary | alarm, X, _)").message


def test_each_variable_of_a_nested_query_gets_its_own_value():
    found = Loaded(ALARM).ask(
        "prob((calls(A), member(f(g(B), C), [f(g(1), 2)])), _), X = [A, B, C]"
    )
    assert found == ["john", 1, 2]


def test_observations_as_separate_arguments_are_told_how_to_be_joined():
    message = Loaded(ALARM).error("prob(burglary, calls(john), calls(mary), X)").message
    assert "prob(q, (e1, e2), P)" in message


def test_proofs_said_to_be_exclusive_must_not_add_up_to_more_than_one():
    model = Loaded(":- set_pitaind(or, exc).\na:0.7. b:0.6.\nq :- a ; b.\n")
    assert "add up to 1.3" in model.error("prob_ind(q, X)").message


CROSSED = """
cause(_):0.1. ill(_):0.5.
sign(I, _):0.3 :- cause(I).
sign(_, J):0.4 :- ill(J).
seen :- forall((between(1, 25, I), between(1, 25, J)), sign(I, J)).
"""
SPREADING = """
cause(_):0.1.
ill(I) :- cause(I).
ill(I):0.2 :- between(1, 30, J), ill(J).
seen :- ill(2).
"""


@pytest.mark.parametrize("text", [CROSSED, SPREADING], ids=["crossed", "spreading"])
def test_a_query_that_is_too_wide_is_told_its_width_and_what_to_ask(text):
    message = Loaded(text, node_limit=100_000).error("prob(cause(1), seen, X)").message
    assert "width is at least" in message and "posterior_prob(cause(1), seen, P)" in message
