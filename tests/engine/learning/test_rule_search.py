"""The search finds rules that were planted, and keeps within the language that it is given."""

import itertools
import math
import re

import pytest
from learners import PARCEL_LANGUAGE, ask, clauses_of, learnt, models, parcel

from hornbook import HornbookError, Prolog
from hornbook.learning import results
from hornbook.learning.rules.search import Search
from hornbook.notebook.cells import Cell
from hornbook.notebook.display.stream import Display
from hornbook.notebook.session import Session

SLIPCOVER = ":- use_module(library(slipcover)).\n:- sc.\n"
PARCELS = SLIPCOVER + PARCEL_LANGUAGE + models(parcel, 800)
FEW_PARCELS = SLIPCOVER + PARCEL_LANGUAGE + models(parcel, 160)


def rules(answer):
    """Each rule's probability, by its head and its goals in alphabetical order."""
    found = {}
    for text in clauses_of(answer):
        head, chance, body = re.fullmatch(r"(.*?):([\d.e-]+)(?: :- (.*))?\.", text).groups()
        found[(head, *sorted(body.split(", ") if body else []))] = float(chance)
    return found


def test_planted_rules_are_recovered_from_noisy_examples():
    answer = ask(PARCELS, "induce([train], P), test(P, [test], _, Area, _, _, _)")
    planted = {
        ("damaged", "heavy(A)", "item(A)", "material(B,glass)", "on(A,B)"): 0.9,
        ("damaged", "route(sea)"): 0.6,
        ("damaged",): 0.02,
    }
    found = rules(answer)
    assert found.keys() == planted.keys()
    for rule, clause in zip(found, learnt(answer)["clauses"], strict=True):
        assert abs(found[rule] - planted[rule]) < 3.5 * clause["errors"][0] < 0.2
    assert answer["Area"] > 0.9


def test_noise_alone_gives_no_rule():
    def noise(source):
        return [fact for fact in parcel(source) if fact != "damaged"] + ["damaged"] * (
            source.random() < 0.4
        )

    answer = ask(SLIPCOVER + PARCEL_LANGUAGE + models(noise, 400), "induce([train], _)")
    assert list(rules(answer)) == [("damaged",)]


@pytest.mark.parametrize(
    ("setting", "holds"),
    [
        ("max_body_length, 2", lambda found: max(map(len, found)) <= 3),
        ("max_iter, 1", lambda found: max(map(len, found)) <= 2),
        ("max_var, 1", lambda found: not any("on(" in goal for r in found for goal in r)),
        ("maxdepth_var, 1", lambda found: not any("on(" in goal for r in found for goal in r)),
        ("max_clauses, 1", lambda found: len(found) == 1),
    ],
)
def test_settings_bound_the_language(setting, holds):
    assert holds(rules(ask(FEW_PARCELS, f"set_sc({setting}), induce([train], _)")))


def test_determinations_limit_bodies_and_unused_settings_are_named():
    program = FEW_PARCELS + "\ndetermination(damaged/0, route/1).\n:- set_sc(mcts_iter, 5)."
    answer = ask(program, "induce_lm([train], _)")
    assert rules(answer).keys() == {("damaged", "route(sea)"), ("damaged",)}
    assert re.search("mcts_iter.*heavy/1", " ".join(learnt(answer)["notes"]))
    with pytest.raises(HornbookError, match="no setting max_vars"):
        ask(program, "set_sc(max_vars, 3)")


def test_a_threshold_is_found_through_a_compulsory_lookahead():
    def reading(source):
        heat = round(source.uniform(0, 100), 1)
        return [f"heat({heat})", "alarm" if heat >= 70 else "neg(alarm)"]

    language = """
    output(alarm/0). modeh(1, alarm). modeb(1, heat(-degrees)). modeb(1, +degrees >= #degrees).
    determination(alarm/0, heat/1).
    lookahead_cons(heat(T), [T >= _]).
    """
    found = rules(ask(SLIPCOVER + language + models(reading, 200), "induce([train], _)"))
    best = max(found, key=found.get)
    assert best[2] == "heat(A)" and abs(float(best[1].removeprefix("A>=")) - 70) < 4


FAMILY = "\n".join(
    f"parent(m, p{child // 2}, p{child}). person(m, p{child})." for child in range(2, 40)
)


def test_a_relation_is_learnt_from_keys_under_the_closed_world():
    program = f"""
    :- use_module(library(liftcover)).
    :- lift.
    fold(all, [m]). output(grandparent/2).
    modeh(*, grandparent(+person, +person)).
    modeb(*, parent(+person, -person)). modeb(*, parent(-person, +person)).
    grandparent(M, A, C) :- parent(M, A, B), parent(M, B, C).
    {FAMILY}"""
    goal = "induce_lift([all], P), test_prob_lift(P, [all], Pos, Neg, _, _)"
    answer = ask(program, goal + ", ranked_answers(grandparent(m, X, p21), X, P, [_-Who|_])")
    assert (answer["Pos"], answer["Pos"] + answer["Neg"], answer["Who"]) == (36, 39 * 39, "p5")
    assert next(iter(rules(answer))) == ("grandparent(A,B)", "parent(A,C)", "parent(C,B)")


def test_a_target_in_a_body_never_sees_the_example_itself():
    pairs = [(a, b) for a, b in itertools.combinations(range(12), 2) if (a * 7 + b * b) % 5 == 0]
    facts = " ".join(f"knows(m, {a}, {b}). knows(m, {b}, {a})." for a, b in pairs)
    program = f"""{SLIPCOVER} fold(all, [m]). output(knows/2).
    modeh(*, knows(+person, +person)). modeb(*, knows(+person, -person)). {facts}"""
    assert next(iter(rules(ask(program, "induce([all], _)")))) == ("knows(A,B)", "knows(B,A)")


def test_classes_background_rules_and_negation():
    def animal(source):
        legs, flies = source.choice([0, 2, 4]), source.random() < 0.5
        kind = "bird" if legs == 2 and flies else "walker" if legs and not flies else "other"
        return [f"legs({legs})", f"kind({kind})"] + ["flies"] * flies

    language = """
    :- set_sc(neg_literals, true).
    :- begin_bg.
    has_legs :- legs(N), N > 0.
    giveaway :- kind(bird).
    :- end_bg.
    output(kind/1). modeh(*, kind(#kind)).
    modeb(*, legs(#count)). modeb(*, has_legs). modeb(*, flies). modeb(*, giveaway).
    """
    answer = ask(SLIPCOVER + language + models(animal, 120), "induce([train], _)")
    assert {("kind(bird)", "flies", "legs(2)"), ("kind(walker)", "\\+flies", "has_legs")} < set(
        rules(answer)
    )
    case = ask(learnt(answer)["text"] + "\nlegs(4).", "prob(kind(walker), P)")
    assert case["P"] > 0.95


def test_a_contradictory_example_is_an_error_that_names_it():
    program = FEW_PARCELS + "\nbegin(model(odd)). damaged. neg(damaged). end(model(odd))."
    with pytest.raises(HornbookError, match="model odd, damaged is both"):
        ask(program + "\nfold(bad, [1, odd]).", "induce([bad], _)")
    with pytest.raises(HornbookError, match=r"no fold trian\. The folds are train, test"):
        ask(program, "induce([trian], _)")


def test_a_search_shows_its_best_so_far_and_stop_keeps_it(monkeypatch):
    choose = Search._choose_from

    def stopping(search, pool):
        choose(search, pool)
        raise KeyboardInterrupt

    monkeypatch.setattr(Search, "_choose_from", stopping)
    monkeypatch.setattr(results, "_SECONDS_BETWEEN_REPORTS", 0)
    items = []
    display = Display(items.append)
    display.progress = items.append
    cells = [Cell("p", "program", FEW_PARCELS), Cell("q", "query", "induce([train], P)")]
    assert Session().run(cells, "q", display, seed=1).status == "stopped"
    assert any(item["type"] == "progress" and item["best"]["clauses"] for item in items)
    assert items[-1]["partial"] and "route(sea)" in items[-1]["text"]


def test_cross_validation_agrees_with_learning_and_testing_by_hand():
    prolog = Prolog(FEW_PARCELS, seed=1)
    whole = prolog.once("cross_validate(induce, [train, test], LL, Area, _)")
    parts = [
        prolog.once(f"induce([{one}], P), test(P, [{other}], LL, Area, _, _, _)")
        for one, other in itertools.permutations(["train", "test"])
    ]
    assert math.isclose(whole["LL"], sum(part["LL"] for part in parts))
    assert math.isclose(whole["Area"], sum(part["Area"] for part in parts) / 2)
    assert prolog.once("cross_validate(induce, 3, _, Area, _)")["Area"] > 0.75
