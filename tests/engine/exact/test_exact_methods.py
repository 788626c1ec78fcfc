from math import log

import pytest
from pytest import approx

from hornbook.inference.exact import can_be_exact
from models import Loaded

GARDEN = """
rain:0.3.
sprinkler:0.5 :- \\+ rain.
wet:0.9 :- rain.
wet:0.8 :- sprinkler.
"""
DIE = "die(_, N):uniform(N, [1, 2, 3, 4]).\n"


@pytest.mark.parametrize(
    ("text", "goal", "expected"),
    [
        (GARDEN, "prob(wet, X)", 0.55),
        (GARDEN, "prob(rain, wet, X)", 0.27 / 0.55),
        (GARDEN, "prob((wet, \\+ rain), X)", 0.28),
        (GARDEN, "prob(rain, do(wet), X)", 0.3),
        (GARDEN, "prob(wet, (do(sprinkler), rain), X)", 0.98),
        (GARDEN, "prob(wet, do(\\+ rain), _), prob(wet, X)", 0.55),
        (GARDEN, "prob_ind(wet, X)", 0.55),
        (GARDEN, "prob(wet, rain, X, [bar(C)]), is_dict(C)", 0.9),
        (GARDEN + "coat:0.5 :- prob(wet, P), P > 0.5.", "prob(coat, X)", 0.5),
        (DIE + "top(N) :- die(a, N), N > 2, !.\ntop(0).", "prob(top(Y), X), Y == 0", 0.5),
        (
            DIE,
            "prob((findall(N, (member(D, [a, b]), die(D, N)), [A, B]), A + B =:= 5), _), X = 1",
            1,
        ),
        (DIE, "prob(aggregate_all(count, (member(D, [a, b, c]), die(D, 1)), 2), X)", 9 / 64),
        (DIE, "prob(die(a, 2), do(die(a, 1)), X)", 0),
        (DIE, "prob(die(a, 7), X)", 0),
        (DIE, "exact_expectation(die(a, N), (die(a, M), M > 2), N, X)", 3.5),
        (DIE, "exact_prob((die(a, N), N > 1), true, X)", 0.75),
        ("hits(N):binomial(N, 3, 0.5).", "prob(hits(2), X)", 0.375),
        ("a:0.5.\nb :- a, \\+ a, X is 1 / 0, X > 0.", "prob(b, X)", 0),
        ("a:0.5.\nb :- a, write(seen).", "prob(b, X)", 0.5),
        ("a:0.0.\nb :- a, b(1).", "prob(b, X)", 0),
    ],
)
def test_a_query_has_its_exact_value(text, goal, expected):
    assert Loaded(text).ask(goal) == approx(expected, abs=1e-12)


def test_an_open_query_gives_each_answer_with_its_own_report():
    model = Loaded("sky(clear):0.6 ; sky(grey):0.3.")
    assert model.ask("findall(S-P, prob(sky(S), P), X)") == [
        ("-", "clear", 0.6),
        ("-", "grey", 0.3),
    ]
    assert [report["query"] for report in model.reports] == ["sky(clear)", "sky(grey)"]


SPECKS = """
old:0.25.
speck(_):0.01.
smudged:0.9 :- old.
smudged:0.1 :- \\+ old.
specks(0).
specks(N) :- N > 0, speck(N), M is N - 1, specks(M).
"""


def test_evidence_too_unlikely_for_a_float_still_conditions():
    assert Loaded(SPECKS).ask("prob(old, (smudged, specks(200)), X)") == approx(0.75, abs=1e-12)


def test_a_probability_too_small_for_a_float_is_shown_and_has_a_logarithm():
    model = Loaded(SPECKS)
    assert model.ask("log_prob(specks(200), X)") == approx(200 * log(0.01))
    model.ask("prob(specks(200), X)")
    assert "e-400" in model.reports[-2]["message"]


def test_a_depth_bound_gives_a_lower_bound_and_says_so():
    model = Loaded("""
        :- set_pita(depth_bound, true).
        :- set_pita(depth, 3).
        heads(_):0.5.
        first(N) :- heads(N).
        first(N) :- \\+ heads(N), M is N + 1, first(M).
    """)
    assert model.ask("prob(first(0), X)") == 0.875
    assert "depth 3" in model.reports[0]["message"]
    assert model.ask("set_pita(depth, 4), prob(first(0), X)") == 0.9375
    assert model.ask("prob(first(0), do(\\+ heads(0)), X)") == 0.875


GAME = """
win :- red, green.
win :- blue, yellow.
{0} 0.4::red.
{0} 0.9::green.
{0} 0.5::blue.
{0} 0.6::yellow.
"""


def test_the_likeliest_world_differs_from_the_likeliest_proof():
    _, chance, rules = Loaded(GAME.format("map_query")).ask("map(win, P, R), X = P-R")
    assert (chance, [rule[2] for rule in rules]) == (approx(0.162), ["", "green", "blue", "yellow"])
    _, chance, rules = Loaded(GAME.format("")).ask("viterbi(win, P, R), X = P-R")
    assert (chance, [rule[2] for rule in rules]) == (approx(0.36), ["red", "green"])
    assert rules[0] == ("rule", 0, "red", [(":", "red", 0.4), (":", "", 0.6)], [])


def test_the_best_proofs_bound_the_probability_from_below():
    model = Loaded(GAME.format(""))
    assert model.ask("kbest(win, 1, X, _)") == approx(0.36)
    assert model.ask("kbest(win, 5, X, [_, _])") == approx(0.552)


def test_a_proof_pays_once_for_a_choice_that_it_uses_twice():
    model = Loaded("a:0.5.\nb:0.9.\nc:0.4.\nx :- a, b.\ny :- b, a.\nq :- x, y.\nq :- c.")
    assert model.ask("viterbi(q, X, _)") == approx(0.45)


def test_viterbi_decodes_a_long_chain_and_instantiates_its_query():
    model = Loaded("""
        stay(_):0.6.
        at(0, up).
        at(T, S) :- T > 0, U is T - 1, at(U, R), (stay(T) -> S = R ; flip(R, S)).
        flip(up, down).
        flip(down, up).
    """)
    assert model.ask("viterbi(at(120, S), P, _), X = S-P") == ("-", "up", approx(0.6**120))


ALARM = """
rings :- faulty, power.
rings :- smoke, battery.
faulty:0.3.
smoke:0.6.
abducible power.
abducible battery.
abducible irrelevant.
"""


@pytest.mark.parametrize(
    ("constraint", "chance", "explanations"),
    [
        ("", 0.72, [["power", "battery"]]),
        (":- power, battery.", 0.6, [["battery"]]),
        ("0.1 :- power, battery.", 0.648, [["power", "battery"]]),
    ],
)
def test_abduction_finds_the_least_that_does_best(constraint, chance, explanations):
    found = Loaded(ALARM + constraint).ask("abd_prob(rings, P, E), X = P-E")
    assert found == ("-", approx(chance), explanations)


def test_a_decision_is_taken_only_if_it_pays():
    model = Loaded("""
        0.3::rain.
        ? :: umbrella.
        ?::hat.
        dry :- umbrella ; \\+ rain.
        dry => 60.
        utility(umbrella, -2).
        utility(hat, -1).
    """)
    assert model.ask("dt_solve(S, V), X = S-V") == ("-", [["umbrella"]], approx(58))


def test_many_independent_decisions_are_not_tried_in_every_combination():
    model = Loaded("""
        ? :: bet(N) :- between(1, 60, N).
        luck(N):P :- P is N / 61.
        wins(N) :- bet(N), luck(N).
        utility(bet(N), -1) :- between(1, 60, N).
        utility(wins(N), 2) :- between(1, 60, N).
    """)
    assert model.ask("dt_solve(X, _)") == [[("bet", n)] for n in range(31, 61)]


def test_why_gives_explanations_and_sensitivities_with_their_lines():
    model = Loaded(GARDEN)
    model.ask("why(wet)")
    [report] = model.reports
    best, second = report["explanations"]
    assert (report["value"], best["probability"], second["probability"]) == approx(
        (0.55, 0.28, 0.27)
    )
    assert [(choice["text"], choice["place"].line) for choice in best["choices"]] == [
        ("not rain", 2),
        ("sprinkler :- \\+rain", 3),
        ("wet :- sprinkler", 5),
    ]
    slopes = [(entry["place"].line, entry["derivative"]) for entry in report["sensitivities"]]
    assert slopes == [(3, approx(0.56)), (2, approx(0.5)), (5, approx(0.35)), (4, approx(0.3))]


def test_why_leaves_out_what_the_evidence_rules_out():
    [(_, chance, rules)] = Loaded(GARDEN).ask("why(wet, rain, X, _)")
    assert (chance, [rule[2] for rule in rules]) == (approx(0.9), ["rain", "wet"])


def test_check_exactly_gives_both_numbers():
    model = Loaded(GARDEN + DIE)
    _, sampled, exact = model.ask("check_exactly(mc_lw_sample(rain, wet, 2000, P), E), X = P-E")
    assert (sampled, exact) == (approx(0.49, abs=0.06), approx(0.27 / 0.55))
    assert model.ask("check_exactly(mc_expectation(die(a, N), 10, N, _), X)") == 2.5


def test_only_models_with_finite_choices_and_no_state_can_be_exact():
    machine = Loaded(
        GARDEN + "g(X):gaussian(X, 0, 1).\ntall :- g(_).\nlog :- wet, assertz(x)."
    ).machine
    assert [can_be_exact(machine, goal) for goal in ("wet", "tall", "log")] == [True, False, False]


def test_a_drawing_names_the_heads_and_keeps_their_quotes_as_text():
    model = Loaded("""'a"b':0.5.\nc(1):0.2 ; c(2):0.3.\nq :- 'a"b' ; c(1).""")
    _, text, variables = model.ask("bdd_dot_string(q, dot(D), V), atom_string(A, D), X = A-V")
    assert text.startswith("digraph {") and "'a\\\"b'" in text and "c(2)\\nnone\\n0.8" in text
    assert variables == [[0, 0, []], [1, 1, []]]
