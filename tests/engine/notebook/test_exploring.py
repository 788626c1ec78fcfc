"""What-if tables, tornado charts and drawings of a model's predicates."""

import random

import pytest
from fronts import ask

from hornbook import Prolog
from hornbook.notebook.exploring import sweep

MODEL = """
rain:0.2.
sprinkler:0.5.
wet:0.9 :- rain.
wet:0.8 :- sprinkler.
sky(blue):0.5 ; sky(grey):0.3 ; sky(black):0.1.
hit(Skill):P :- P is Skill / 10.
size(X):gaussian(X, 0, 1) :- \\+ rain.
many(N) :- findall(S, sky(S), Skies), length(Skies, N).
"""


def wet(rain=0.2, sprinkler=0.5, by_rain=0.9):
    return 1 - (1 - by_rain * rain) * (1 - 0.8 * sprinkler)


def table(goal):
    reply = ask(goal, MODEL)
    assert reply.status == "true", reply.items
    return reply.of("table")[0]


def assert_rows(found, expected):
    assert [list(row) for row in found] == [pytest.approx(row) for row in expected]


def test_a_sweep_varies_a_probability_and_leaves_the_model_as_it_was():
    reply = ask("sweep(wet, rain = between(0, 1), _), prob(wet, P)", MODEL)
    [rows], [chart] = reply.of("table"), reply.of("chart")
    assert rows["columns"] == ["rain", "Probability"]
    assert_rows(rows["rows"], [[n / 10, wet(rain=n / 10)] for n in range(11)])
    assert chart["series"][0]["y"] == pytest.approx([row[1] for row in rows["rows"]])
    assert float(reply.answers[0]["P"]) == pytest.approx(wet())


def test_two_parameters_give_every_pair_and_a_line_for_each_value_of_the_second():
    reply = ask("sweep(wet, [rain = [0.1, 0.3, 1], (wet :- rain) = [0.5, 1]], _)", MODEL)
    lines = [line["y"] for line in reply.of("chart")[0]["series"]]
    assert_rows(lines, [[wet(r, by_rain=b) for r in (0.1, 0.3, 1)] for b in (0.5, 1)])


def test_the_other_heads_of_a_clause_share_what_is_left():
    assert_rows(
        table("sweep(sky(grey), sky(blue) = [0, 0.75], _)")["rows"], [[0, 0.6], [0.75, 0.15]]
    )


def test_a_variable_is_swept_and_the_goals_other_variables_are_the_outcome():
    found = table("sweep((prob(hit(S), P), S < 6), S = range(2, 6, 2), _)")
    assert found["columns"] == ["S", "P"]
    assert found["rows"] == [[2, 0.2], [4, 0.4], [6, "failure"]]


def test_a_sampled_sweep_carries_its_intervals():
    found = table("sweep(mc_expectation((rain, X = 1), 2000, X, E), rain = [0.1, 0.9], _)")
    assert found["columns"] == ["rain", "E", "95% from", "95% to"]
    for truth, mean, low, high in found["rows"]:
        assert low < mean < high and abs(mean - truth) < high - low


def random_model(seed):
    chance = random.Random(seed)
    lines = ["c(N, a):0.2 ; c(N, b):0.3 :- member(N, [1, 2]).", "x0:0.4.", "x1:0.0 ; x2:1.0."]
    atoms = ["x0", "x1", "x2", "c(1, a)", "c(2, a)", "c(1, b)"]
    for number in range(3, 7):
        for _ in range(2):
            body = ", ".join(chance.choice(["", "\\+ "]) + atom for atom in chance.sample(atoms, 2))
            lines.append(f"x{number}:{chance.randint(1, 9) / 10} :- {body}.")
        atoms.append(f"x{number}")
    return "\n".join([*lines, f"seen:0.5. seen :- {chance.choice(atoms)}."]), chance


@pytest.mark.parametrize("seed", range(12))
def test_one_circuit_gives_what_asking_each_time_gives(seed, monkeypatch):
    text, chance = random_model(seed)
    first, second = chance.sample(["x0", "x1", "x2", "c(_, a)", "c(_, b)"], 2)
    text += chance.choice(["", " evidence(seen)."])
    goal = chance.choice(["x6", "(x5 | seen)", "prob(x6, (seen, do(x3)), P)"])
    goal = f"sweep({goal}, [{first} = [0, 0.3], {second} = [0, 0.1, 0.7]], _)"
    with monkeypatch.context() as patch:
        patch.delattr(sweep._Experiment, "_one_by_one")
        quick = ask(goal, text).of("table")[0]["rows"]
    monkeypatch.setattr(sweep, "probabilities", lambda *_: None)
    assert_rows(quick, ask(goal, text).of("table")[0]["rows"])


def test_a_model_that_asks_a_query_of_its_own_is_asked_each_time():
    reply = ask("sweep(sure, a = [0.1, 0.9, 0.2], _)", "a:0.5. sure :- prob(a, P), P > 0.5.")
    assert [row[1] for row in reply.of("table")[0]["rows"]] == [0, 1, 0]


def test_a_tornado_ranks_parameters_by_their_swing():
    reply = ask("tornado(wet, [rain = [0.1, 0.3], sprinkler = [0, 1]], _)", MODEL)
    expected = [["sprinkler", wet(sprinkler=0), wet(sprinkler=1)], ["rain", wet(0.1), wet(0.3)]]
    assert_rows(reply.of("table")[0]["rows"], expected)
    assert reply.of("chart")[0]["series"][0]["x"] == ["sprinkler", "rain"]


@pytest.mark.parametrize(
    ("ranges", "words"),
    [
        ("wet = [0.5]", "as in (wet:-rain)"),
        ("snow = [0.5]", "No clause gives snow"),
        ("rain = [2]", "from 0 to 1"),
        ("rain = range(0, 1, 0)", "must rise"),
        ("[rain = [0.1], rain = [0.2]]", "rain has two ranges"),
        ("X = [1]", "does not use X"),
        ("[]", "A range is written"),
        ("[rain = range(0, 1, 0.001), sprinkler = range(0, 1, 0.001)]", "limit is 10,000"),
    ],
)
def test_a_bad_range_is_refused(ranges, words):
    assert words in ask(f"sweep(wet, {ranges}, _)", MODEL).items[0]["message"]


def test_a_model_is_drawn_as_its_predicates():
    source = ask("draw_model", MODEL).of("graphviz")[0]["source"]
    for part in (
        '"rain" -> "wet" []',
        '"rain" -> "size/1" ["style"="dashed"]',
        '"sky/1" -> "many/1"',
        '"many/1" ["shape"="box"',
        '["shape"="ellipse", "label"="size/1 ~ gaussian"]',
    ):
        assert part in source
    assert "$" not in source
    assert "sky" not in ask("draw_model(wet)", MODEL).of("graphviz")[0]["source"]


def test_the_entries_of_a_networks_tables_are_varied_and_put_back(tmp_path):
    (tmp_path / "n.bif").write_text("""
        variable rain { type discrete [2] { yes, no }; }
        variable wet { type discrete [3] { yes, damp, no }; }
        probability ( rain ) { table 0.2, 0.8; }
        probability ( wet | rain ) { (yes) 0.6, 0.3, 0.1; (no) 0, 0, 1; }""")
    prolog = Prolog()
    prolog.load(tmp_path / "n.bif")
    for ranges, expected in [
        ("node(rain, yes) = [0.5, 1]", [0.15, 0.3]),
        ("(node(wet, yes) :- node(rain, yes)) = [0.2]", [0.2 * 0.6]),
        ("(node(wet, no) :- node(rain, no)) = [0.5]", [0.06 + 0.8 * 0.25]),
    ]:
        damp = "node(wet, damp)"
        goal = f"prob({damp}, _), sweep({damp}, {ranges}, Rows), prob({damp}, After)"
        answer = prolog.once(goal)
        assert [row[1] for row in answer["Rows"]] == pytest.approx(expected)
        assert answer["After"] == pytest.approx(0.06)


def test_a_setting_at_which_the_evidence_cannot_hold_leaves_the_other_rows():
    reply = ask("sweep(prob(rain, wet, P), [rain = [0, 1/2], sprinkler = [0]], _)", MODEL)
    assert reply.of("table")[0]["rows"] == [[0, 0, "undefined"], [0.5, 0, 1]]
    assert "evidence has probability 0" in str(reply.items)
    never = ask("sweep(prob(wet, rain, P), rain = [0], _)", MODEL)
    assert never.status == "error" and "true in no world" in never.items[0]["message"]


def test_a_random_goal_with_only_unnamed_variables_stands_for_its_probability():
    found = table("sweep((sky(_), rain), rain = [0.5], _)")
    assert found["columns"] == ["rain", "Probability"]
    assert_rows(found["rows"], [[0.5, 0.45]])


def test_a_thinned_range_keeps_both_ends():
    rows = table("sweep(Y is X, X = between(1, 100), _)")["rows"]
    assert (rows[0], rows[-1], len(rows)) == ([1, 1], [100, 100], 51)


@pytest.mark.parametrize(
    "goal",
    [
        "mc_expectation((size(X), Y is X + M), 2000, Y, E)",
        "posterior_mean(size(X), true, X + M, E)",
    ],
)
def test_a_sampled_row_has_the_digits_that_its_interval_supports(goal):
    [[_, mean, low, high]] = table(f"sweep({goal}, M = [3], _)")["rows"]
    assert low < mean < high
    assert all(round(number, 4) == number for number in (mean, low, high))


def test_a_tornado_holds_a_variable_halfway_between_its_ends():
    found = table("tornado(Y is A * B, [A = [1, 3], B = [0.5, 1]], _)")
    assert found["rows"] == [["A", 0.75, 2.25], ["B", 1, 2]]
    assert "(A = 2, B = 0.75), Y is 1.5." in found["caption"]


def test_a_table_says_whether_it_is_exact():
    goals = {
        "sweep(wet, rain = [0.5], _)": True,
        "tornado(prob(hit(S), P), S = [1, 3], _)": True,
        "sweep((prob(rain, _), mc_sample(wet, 100, P)), rain = [0.5], _)": False,
    }
    assert {goal: table(goal)["exact"] for goal in goals} == goals


def test_a_drawing_names_a_distribution_as_the_manual_does():
    [drawing] = ask("draw_model", "urn ~ finite([0.25:small, 0.75:large]).").of("graphviz")
    assert "urn/1 ~ discrete" in drawing["source"]
