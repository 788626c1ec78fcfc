"""Bayesian networks from BIF text: the same answers as their clauses, and faults by line."""

import pytest
from random_networks import bif_text

from enumeration import Enumeration
from hornbook import Prolog
from hornbook.prolog.loader import Source
from models import Loaded

LAWN = """// A comment; with { braces
network "The lawn" {
  property author = "nobody; really";
}
variable Rain {
  type discrete [ 2 ] { yes, no };
  property position = (10, 20);
}
variable hose { type discrete[3] { 0, 15, 007 }; }
variable Wet-grass {
  type discrete [ 2 ] { <5, >=5.5 };
}
probability ( Rain ) {
  table 0.2, 0.8;
}
probability ( hose | Rain ) {
  (yes) 1.0, 0.0, 0.0;
  (no) 0.33, 0.33, 0.33; /* rounded */
}
probability ( Wet-grass | Rain, hose ) {
  default 0.1 0.9;
  (no, 0) 1 0;
}
"""
WET = "node('Wet-grass', '>=5.5')"


def marginals(model, evidence):
    found = model.ask(f"findall(f(V, S, P), prob(node(V, S), {evidence}, P), X)")
    return {(variable, state): chance for _, variable, state, chance in found if chance}


@pytest.mark.parametrize("route", ["tables", "diagrams"])
def test_names_are_atoms_as_written_and_whole_numbers_are_integers(route):
    wet = 0.2 * 0.9 + 0.8 * 0.6
    assert marginals(Loaded(LAWN, exact=route), WET) == pytest.approx(
        {
            ("Rain", "yes"): 0.18 / wet,
            ("Rain", "no"): 0.48 / wet,
            ("hose", 0): 0.18 / wet,
            ("hose", 15): 0.24 / wet,
            ("hose", "007"): 0.24 / wet,
            ("Wet-grass", ">=5.5"): 1,
        }
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_network_and_its_clauses_agree_with_enumeration_and_under_actions(seed):
    network, clauses = bif_text(seed, 5)
    oracle, written = Enumeration(clauses), Loaded(clauses)
    models = [Loaded(network, exact=route) for route in ("tables", "diagrams")]
    seen = f"node('X4', {next(s for v, s in marginals(written, 'true') if v == 'X4')!r})"
    expected = oracle.probability("node('X1', a)", seen)
    for model in models:
        assert model.ask(f"prob(node('X1', a), {seen}, X)") == pytest.approx(expected)
        for evidence in (seen, "do(\\+ node('X1', a))"):
            assert marginals(model, evidence) == pytest.approx(marginals(written, evidence))
        # To set a variable rules its other states out, where to set an atom says nothing of others.
        alone = "do((node('X2', a), \\+ node('X2', 'B b'), \\+ node('X2', 3)))"
        assert marginals(model, "do(node('X2', a))") == pytest.approx(marginals(written, alone))
        goal = f"viterbi({seen}, X, _)"
        assert model.ask(goal) == pytest.approx(written.ask(goal))
        goal = "findall(P, prob(aggregate_all(count, node(_, a), 2), P), X)"
        assert model.ask(goal) == pytest.approx(written.ask(goal))


@pytest.mark.parametrize("worlds", ["single", "batch"])
def test_a_network_can_be_sampled(worlds):
    estimate = Loaded(LAWN, worlds=worlds).ask(f"mc_lw_sample(node('Rain', yes), {WET}, 2000, X)")
    assert estimate == pytest.approx(3 / 11, abs=4 * (3 / 11 * 8 / 11 / 1000) ** 0.5)


def test_clauses_can_build_on_a_network():
    model = Loaded("")
    rules = "slip:0.5 :- node('Wet-grass', '>=5.5').\nnode(mood, bad) :- slip.\n"
    assert not model.loader.load([Source("lawn", LAWN), Source("more", rules)])
    assert model.ask("prob(node('Rain', yes), node(mood, bad), X)") == pytest.approx(3 / 11)


@pytest.mark.parametrize("numbers", ["0.9 0.2 0.1 0.8", "0.9 0.1 0.2 0.8"])
def test_a_whole_table_is_read_in_the_order_that_adds_up(numbers):
    variables = [f'variable "{name}" {{ type discrete[2] {{ "t" "f" }}; }}' for name in "ab"]
    tables = (
        f'probability ( "a" ) {{ table 0.5 0.5; }} probability ( "b" "a" ) {{ table {numbers}; }}'
    )
    model = Loaded("\n".join([*variables, tables]))
    assert model.ask("prob(node(b, t), node(a, f), X)") == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("(yes) 1.0,", "(yes) 0.5,", 17, "add up to 0.5"),
        ("(yes) 1.0, 0.0,", "(yes) 1.0,", 17, "3 states"),
        ("(yes) 1.0, 0.0,", "(yes) 1.5, -0.5,", 17, "from 0 to 1"),
        ("(yes) 1.0,", "(yes) nan,", 17, "from 0 to 1"),
        ("(yes) 1.0, 0.0, 0.0;", "(yes) 1.0, 0.0, 0.0", 17, "not a number"),
        ("(no, 0)", "(no, 1)", 22, "hose has no state 1"),
        ("(no, 0)", "(no)", 22, "each of 2 parents"),
        ("(no) 0.33", "(yes) 0.33", 18, "already"),
        ("  default 0.1 0.9;\n", "", 20, "no probabilities for (yes, 0)"),
        ("hose | Rain", "hose | Snow", 16, "No variable is named Snow"),
        ("[ 2 ] { yes", "[ 3 ] { yes", 6, "3 states, and 2"),
        ("( Rain ) {\n  table", "( Rain | hose ) {\n  default", 13, "their own causes"),
        ("probability ( Rain ) {\n  table 0.2, 0.8;\n}\n", "", 5, "no probability block"),
        ("(no, 0) 1 0;\n}", "(no, 0) 1 0;", 20, "braces"),
    ],
)
def test_a_fault_names_its_line(old, new, line, words):
    [fault] = Loaded("").loader.load([Source("lawn", LAWN.replace(old, new))])
    assert (fault.severity, fault.place.line) == ("error", line)
    assert words in fault.message


def test_python_loads_a_file_saved_on_windows(tmp_path):
    file = tmp_path / "lawn.bif"
    file.write_bytes(LAWN.replace("\n", "\r\n").encode("utf-8-sig"))
    prolog = Prolog()
    prolog.load(file)
    assert prolog.once(f"prob({WET}, P)")["P"] == pytest.approx(0.66)


def test_the_drawing_has_every_state_and_a_goal_that_draws_it_again():
    model = Loaded(LAWN)
    model.ask(f"network([{WET}])")
    [first] = [report for report in model.reports if report["type"] == "network"]
    assert [(node["name"], node["parents"]) for node in first["nodes"]] == [
        ("Rain", []),
        ("hose", [0]),
        ("Wet-grass", [0, 1]),
    ]
    assert first["nodes"][0]["states"][0] == ["yes", "node('Rain',yes)", pytest.approx(3 / 11)]
    assert first["evidence"] == [first["nodes"][2]["states"][1][1]]
    model.ask(f"{first['opening']}[])")
    assert model.reports[-1]["nodes"][0]["states"][0][2] == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("goal", "words"),
    [("node(rain, yes)", "Did you mean 'Rain'?"), ("\\+ node(hose, 7)", "are 0, 15, '007'")],
)
def test_a_name_that_the_network_lacks_is_pointed_out(goal, words):
    model = Loaded(LAWN)
    model.ask(f"prob({goal}, X)")
    assert words in model.reports[0]["message"]


def test_a_row_of_a_table_is_an_event_with_its_parents_states():
    events = [row[0] for row in Loaded(LAWN).ask(f"importance({WET}, X)")]
    assert ("node", "hose", 15) in events and sum(event[0] == ":-" for event in events) == 3
