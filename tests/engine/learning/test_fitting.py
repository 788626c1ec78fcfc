"""Fitted probabilities: against closed forms, against the truth behind simulated data, and
against the likelihood that exact inference gives them."""

import itertools
import math
import random
import re

import pytest
from learners import ask, clauses_of, learnt, models

from hornbook import HornbookError, Prolog
from hornbook.cli import main
from hornbook.learning.derived import Program
from hornbook.learning.fitting.climb import Climb
from hornbook.notebook.cells import Cell
from hornbook.notebook.display.stream import Display
from hornbook.notebook.session import Session

ALARM = """
t(_)::burglary.
t(_)::storm.
t(_)::alarm :- burglary.
t(0.5)::alarm :- storm.
person(ann). person(bob).
t(_)::calls(X) :- person(X), alarm.
0.05::calls(X) :- person(X).
"""
TRUTH = [0.3, 0.4, 0.9, 0.5, 0.8]


def alarm_rows(count, missing):
    """`alarm` is never seen, and each other value is missing at random."""
    source, rows = random.Random(4), []

    def toss(chance):
        return source.random() < chance

    for _ in range(count):
        burglary, storm = toss(0.3), toss(0.4)
        alarm = (burglary and toss(0.9)) or (storm and toss(0.5))
        calls = {f"calls({who})": (alarm and toss(0.8)) or toss(0.05) for who in ("ann", "bob")}
        row = {"burglary": burglary, "storm": storm, **calls}
        rows.append({atom: None if toss(missing) else value for atom, value in row.items()})
    return rows


def as_list(rows):
    def literals(row):
        return [atom if seen else f"\\+{atom}" for atom, seen in row.items() if seen is not None]

    return "[" + ", ".join("[" + ", ".join(literals(row)) + "]" for row in rows) + "]"


def numbers(text):
    return [float(number) for number in re.findall(r"([\d.e-]+)::", text)]


def test_hidden_atoms_and_gaps_give_the_truth_within_its_stated_errors():
    report = learnt(ask(ALARM, f"learn({as_list(alarm_rows(3000, 0.25))})"))
    for clause, truth in zip(report["clauses"], TRUTH, strict=True):
        assert abs(numbers(clause["text"])[0] - truth) < 3.5 * clause["errors"][0] < 0.12
    assert len(report["history"]) > 3 and report["history"] == sorted(report["history"])


def test_the_fit_is_a_maximum_of_the_likelihood_that_exact_inference_gives():
    rows = as_list(alarm_rows(25, 0.3))
    report = learnt(ask(ALARM, f"learn({rows})"))

    def likelihood(text):
        goal = (
            f"aggregate_all(sum(log(P)), (member(E, {rows}), prob(forall(member(G, E), G), P)), L)"
        )
        return ask(text, goal)["L"]

    top = likelihood(report["text"])
    assert top == pytest.approx(report["logLikelihood"], abs=1e-4)
    for clause in report["clauses"]:
        (value,), rest = numbers(clause["text"]), clause["text"].split("::")[1]
        moved = value + (0.03 if value < 0.5 else -0.03)
        assert likelihood(report["text"].replace(clause["text"], f"{moved}::{rest}")) < top


def test_the_command_prints_the_fitted_program_for_examples_or_a_table(tmp_path, capsys):
    (tmp_path / "m.pl").write_text("t(_)::a.\nt(0.2)::b.\nc :-\n  a.\nc :- b.\nquery(c).\n")
    seen = [("false", "false"), ("true", "true"), ("true", "false"), ("true", "false")]
    blocks = [f"evidence(c, {c}).\nevidence(a, {a}).\n" for c, a in seen]
    (tmp_path / "e.ev").write_bytes("-----\n".join(blocks).replace("\n", "\r\n").encode())
    rows = "".join(f"{n},{c.upper()},{a},\n" for n, (c, a) in enumerate(seen))
    (tmp_path / "rows.csv").write_text(f"id,C,a,b\n{rows}")
    for examples in ("e.ev", "rows.csv"):
        assert main(["run", str(tmp_path / "m.pl"), str(tmp_path / examples)]) == 0
        expected = "0.25::a.\n0.666667::b.\nc :- a.\nc :- b.\nquery(c).\n"
        assert capsys.readouterr().out == expected


def test_python_gives_a_list_and_the_result_lasts_for_one_query():
    prolog = Prolog("t(_)::weather(sun); t(_)::weather(rain); 0.2::weather(snow).")
    text = prolog.learn([{"weather": "sun"}] * 3 + [{"weather(rain)": True}, {"weather": None}])
    assert text == "0.6::weather(sun); 0.2::weather(rain); 0.2::weather(snow)."
    goal = "learn([count(weather(sun), 1), count(weather(rain), 7)]), prob(weather(sun), P)"
    assert prolog.once(goal)["P"] == pytest.approx(0.1)
    with pytest.raises(HornbookError, match="still to be learnt"):
        prolog.once("prob(weather(sun), P)")


def test_variables_of_t_get_a_probability_for_each_value():
    program = "coin(a). coin(b).\nt(_, C)::heads(C, _) :- coin(C)."
    goal = "learn([[heads(a, 1), heads(a, 2), \\+heads(b, 1)], [\\+heads(a, 1), heads(b, 1)]])"
    assert clauses_of(ask(program, goal)) == [
        "0.666667::heads(a,_) :- coin(a).",
        "0.5::heads(b,_) :- coin(b).",
    ]


@pytest.mark.parametrize(
    ("examples", "fitted"),
    [
        ("count(a, 3), \\+a", [0.75, 0.25]),
        ("count(a, 2), b, [\\+a, \\+b]", [0.5, 0.25]),
    ],
)
def test_heads_add_up_to_one_unless_an_example_shows_none(examples, fitted):
    text = learnt(ask("t(_)::a; t(_)::b.", f"learn([{examples}])"))["text"]
    assert numbers(text) == pytest.approx(fitted, abs=1e-5)


def test_room_for_no_head_is_made_where_the_examples_only_make_it_likely():
    program = "0.9::c.\nt(_)::a; t(_)::b :- c."
    goal = "learn([count(a, 180), count(b, 270), count([\\+a, \\+b], 550)])"
    assert numbers(clauses_of(ask(program, goal))[0]) == pytest.approx([0.2, 0.3], abs=1e-4)


def test_smoothing_adds_counts_and_what_the_examples_leave_open_is_said():
    answer = ask("t(_)::a. t(0.3)::b.", "set_learning(smoothing, 1), learn([count(a, 3)])")
    assert clauses_of(answer) == ["0.8::a.", "0.3::b."]
    assert "No example bears on 1 choice" in learnt(answer)["notes"][0]
    tied = ask("t(_)::a. t(_)::b. c :- a, b.", "learn([count(c, 300), count(\\+c, 700)])")
    assert math.prod(numbers(learnt(tied)["text"])) == pytest.approx(0.3, abs=1e-4)
    assert "do not determine 2 choices" in learnt(tied)["notes"][0]


@pytest.mark.parametrize(
    ("program", "goal", "words"),
    [
        ("t(_)::a. b :- a.", "learn([a, b, [a, \\+b]])", r"Example 3 cannot happen.*a.*\\\+b"),
        ("t(_)::a.\nb :- a.", "learn", "There are no examples"),
        ("t(_)::a. x(X):gaussian(X, 0, 1) :- a.", "learn([x(_)])", r"have\. Learning needs exact"),
        ("a.", "learn([a])", "nothing to learn"),
        ("t(_)::a.", "learn([count(a, -1)])", "Example 1 has the weight -1"),
        ("t(0.7)::a; t(0.6)::b.", "true", "add up to 1.3"),
        ("t(_, X)::a.", "true", "must appear in the clause"),
    ],
)
def test_faults_are_named(program, goal, words):
    with pytest.raises(HornbookError, match=words):
        ask(program, goal)


HMM = """
values(start, [s0, s1]). values(next(_), [s0, s1]). values(emit(_), [a, b]).
sequence(Symbols) :- msw(start, State), from(State, Symbols).
from(State, [Symbol]) :- msw(emit(State), Symbol).
from(State, [Symbol, Then|Rest]) :-
    msw(emit(State), Symbol), msw(next(State), Next), from(Next, [Then|Rest]).
"""


def test_prism_learns_a_hidden_markov_model():
    source, goals = random.Random(2), []
    for _ in range(300):
        state, symbols = source.random() < 0.5, []
        for _ in range(7):
            symbols.append("ab"[state ^ (source.random() < 0.1)])
            state ^= source.random() < 0.15
        goals.append(f"sequence([{','.join(symbols)}])")
    goal = f"fix_sw(start, [0.5, 0.5]), learn([{','.join(goals)}])"
    answer = ask(HMM, goal + ", get_sw(next(s0), [_, _, [Stay, _]]), get_sw(emit(s0), _, _, Emit)")
    assert answer["Stay"] == pytest.approx(0.85, abs=0.07)
    assert min(answer["Emit"]) == pytest.approx(0.1, abs=0.06)
    assert learnt(answer)["history"] == sorted(learnt(answer)["history"])
    assert len(clauses_of(answer)) == 4


@pytest.mark.parametrize("extra", ["", ", count(\\+word([b]), 0)"])
def test_a_cycle_of_switches_and_the_general_route_count_alike(extra):
    program = """
    values(letter, [a, b]).
    word([]). word([L|Ls]) :- msw(letter, L), word(Ls).
    values(step, [again, stop]).
    walk :- msw(step, S), ( S == again -> walk ; true )."""
    goals = "word([a, a, b]), count(word([a]), 2)" + (extra or ", walk")
    answer = ask(program, f"learn([{goals}]), get_sw(letter, _, _, P)")
    assert answer["P"] == pytest.approx([0.8, 0.2])


def test_a_table_with_gaps_fits_a_network(tmp_path):
    (tmp_path / "net.bif").write_text("""network n {}
    variable Rain { type discrete [2] { yes, no }; }
    variable Wet { type discrete [2] { yes, no }; }
    probability (Rain) { table 1, 0; }
    probability (Wet | Rain) { (yes) 0.5, 0.5; (no) 0.5, 0.5; }""")
    rows = ["yes,yes,3", "yes,no,1", "no,no,4", "yes,,4", "no,?,6", "no,NA,6"]
    (tmp_path / "rows.csv").write_text("\n".join(["Rain,Wet,count", *rows]))
    prolog = Prolog()
    prolog.load(tmp_path / "net.bif")
    prolog.load(tmp_path / "rows.csv")
    question = "prob(node('Wet', yes), P)"
    assert prolog.once(f"learn(rows), {question}")["P"] == pytest.approx(1 / 3 * 3 / 4, abs=1e-5)
    assert prolog.once(question)["P"] == pytest.approx(0.5)
    assert ask(prolog.learn(), question)["P"] == pytest.approx(0.25, abs=1e-5)


def test_a_state_that_is_spelt_like_a_gap_is_that_state(tmp_path):
    (tmp_path / "net.bif").write_text("""variable Kids { type discrete [3] { None, 1, 2 }; }
    probability (Kids) { table 0.2, 0.4, 0.4; }""")
    (tmp_path / "rows.csv").write_text("Kids\nNone\n1\nNA\n2\nNone\n")
    prolog = Prolog()
    prolog.load(tmp_path / "net.bif")
    prolog.load(tmp_path / "rows.csv")
    assert prolog.once("learn, prob(node('Kids', 'None'), P)")["P"] == pytest.approx(0.5)


@pytest.mark.parametrize("examples", [[1], "heads", {"heads": [True]}])
def test_examples_of_another_shape_are_refused_with_the_right_one(examples):
    with pytest.raises(TypeError, match="a list of dicts"):
        Prolog("t(_)::heads.").learn(examples)


def test_a_new_cell_repeats_nothing_that_a_background_cell_holds():
    cells = [
        Cell("p1", "program", "0.3::cold.", background=True),
        Cell("p2", "program", "evidence(ice).\n---\nevidence(cold).", background=True),
        Cell("p3", "program", "t(_)::ice :- cold.\nslip :- ice."),
        Cell("q1", "query", "learn"),
    ]
    items = []
    Session().run(cells, "q1", Display(items.append), seed=1)
    [report] = items[-1]["reports"]
    assert report["text"] == "0.3::cold.\n1.0::ice :- cold.\nslip :- ice."
    assert report["cellText"] == "1.0::ice :- cold.\nslip :- ice."


@pytest.mark.parametrize(
    ("program", "row", "words"),
    [
        ("t(_)::smokes.", {"smokes": "often"}, "Example 1 has often for smokes, which is neither"),
        ("t(_)::smokes(_).", {"smokes": True}, "leaves open"),
        ("t(_)::smokes.", {"smoke": True}, "no atom named smoke"),
    ],
)
def test_a_column_that_does_not_fit_the_program_is_named(program, row, words):
    with pytest.raises(HornbookError, match=words):
        Prolog(program).learn([row])


def scene(source):
    things = [f"o{n}" for n in range(source.randint(1, 3))]
    facts = [f"shape({thing}, {source.choice(['round', 'flat'])})" for thing in things]
    facts += [
        f"near({a}, {b})" for a, b in itertools.permutations(things, 2) if source.random() < 0.4
    ]
    return [*facts, source.choice(["pos", "neg(pos)"]), f"prob({source.randint(1, 3)})"]


SCENES = """
:- use_module(library(slipcover)).
:- sc.
output(pos/0). input_cw(near/2).
:- begin_in.
pos:0.5 :- shape(A, round), near(A, _), shape(_, flat).
pos:t(_, S) :- shape(A, S), \\+ near(_, A).
pos:p(0.1).
:- end_in.
""" + models(scene, 40)


@pytest.mark.parametrize("single_var", ["true", "false"])
def test_counting_groundings_gives_what_the_circuit_gives(single_var, monkeypatch):
    goal = f"set_sc(single_var, {single_var}), induce_par([train], P)"
    goal += ", test_prob(P, [test], _, _, LL, _)"
    counted = ask(SCENES, goal)
    monkeypatch.setattr(Program, "is_liftable", False)
    compiled = ask(SCENES, goal)
    assert "EM" in learnt(compiled)["summary"] and "EM" not in learnt(counted)["summary"]
    assert learnt(counted)["logLikelihood"] == pytest.approx(
        learnt(compiled)["logLikelihood"], abs=1e-5
    )
    assert counted["LL"] == pytest.approx(compiled["LL"], abs=0.01)
    assert clauses_of(counted)[-1] == clauses_of(compiled)[-1] == "pos:0.1."


def test_cplint_programs_may_have_hidden_atoms_and_several_heads():
    def visit(source):
        busy = source.random() < 0.3
        order = source.choices(["tea", "cake"], [0.2, 0.8] if busy else [0.9, 0.1])[0]
        return [f"order({order})"] + ["queue"] * busy

    program = """:- use_module(library(slipcover)). :- sc.
    output(order/1). output(queue/0). modeh(*, order(#item)).
    in([busy:0.5, (queue :- busy), (order(tea):0.5; order(cake):0.5 :- busy),
        (order(tea):p(0.9); order(cake):p(0.1) :- \\+ busy)]).
    """
    lines = clauses_of(ask(program + models(visit, 1200), "induce_par([train], _)"))
    busy, tea = (float(re.search(r":(0\.\d+)", lines[n])[1]) for n in (0, 2))
    assert busy == pytest.approx(0.3, abs=0.05) and tea == pytest.approx(0.2, abs=0.15)
    assert lines[1] == "queue :- busy."


def test_stop_keeps_the_fit_so_far(monkeypatch):
    improved = Climb._improved

    def stopping(climb, point):
        if climb.steps > 5:
            raise KeyboardInterrupt
        return improved(climb, point)

    monkeypatch.setattr(Climb, "_improved", stopping)
    goal, items = f"learn({as_list(alarm_rows(50, 0.2))})", []
    cells = [Cell("p1", "program", ALARM), Cell("q1", "query", goal)]
    assert Session().run(cells, "q1", Display(items.append), seed=1).status == "stopped"
    assert items[-1]["partial"] and len(numbers(items[-1]["text"])) == 6
