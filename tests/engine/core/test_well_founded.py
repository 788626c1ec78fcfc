"""Tabled negation, held to the alternating fixpoint."""

import random

import pytest

from hornbook import HornbookError, Prolog
from hornbook.prolog.compiler import profile
from prolog_session import Session

ATOMS = range(7)


def least_model(rules, assumed):
    model = set()
    for _ in ATOMS:
        model |= {h for h, pos, neg in rules if set(pos) <= model and not set(neg) & assumed}
    return model


def well_founded_model(rules):
    true = set()
    for _ in range(len(ATOMS) + 1):
        possible = least_model(rules, true)
        true = least_model(rules, possible)
    return true, possible


@pytest.mark.parametrize("is_compiled", [False, True])
def test_random_programs_get_their_well_founded_model(monkeypatch, is_compiled):
    if is_compiled:
        monkeypatch.setattr(profile, "CALLS_BEFORE_COMPILING", 0)
    generator = random.Random(is_compiled)
    for _ in range(40):
        rules, text = [], ":- table p/1.\np(none) :- fail.\n"
        for _ in range(generator.randint(5, 11)):
            head = generator.choice(ATOMS)
            pos, neg = (generator.sample(ATOMS, generator.choice([0, 0, 1, 1, 2])) for _ in "pn")
            rules.append((head, pos, neg))
            goals = [generator.choice([f"p({a})", f"p(X{a}), X{a} == {a}"]) for a in pos]
            goals += [f"tnot(p({a}))" for a in neg]
            text += f"p({head}) :- {', '.join(generator.sample(goals, len(goals))) or 'true'}.\n"
        true, possible = well_founded_model(rules)
        prolog = Session(text)
        for first in ("", "between(0, 6, X), "):
            assert sorted(prolog.answers(f"{first}p(X)")) == sorted(map(str, possible)), text
            found = prolog.answers(f"{first}call_delays(p(X), true)")
            assert sorted(found) == sorted(map(str, true)), text
            prolog.machine.tables.abolish()


GAME = ":- table wins/1.\nwins(X) :- move(X, Y), tnot(wins(Y)).\n"


def test_an_undefined_answer_says_so():
    prolog = Prolog(GAME + "move(a, b). move(b, a). move(c, d).")
    found = {answer["X"]: answer.residuals for answer in prolog.query("wins(X)")}
    assert found == {"a": ["undefined"], "b": ["undefined"], "c": []}
    assert str(prolog.once("call_delays(wins(a), C)")["C"]) == "tnot(wins(b))"


def test_a_long_cycle_with_one_way_out_is_decided():
    moves = "move(X, Y) :- integer(X), Y is (X + 1) mod 3000.\nmove(0, out)."
    prolog = Prolog(GAME + moves)
    assert prolog.once("wins(0), \\+ wins(1), wins(2)").residuals == []


@pytest.mark.parametrize("ask", ["prob(q, P)", "mc_sample(q, 10, P)"])
def test_an_undefined_goal_has_no_probability(ask):
    program = GAME + "move(a, a).\nheads:0.5.\nq :- heads, wins(a)."
    with pytest.raises(HornbookError, match=r"undefined|neither true nor false"):
        Prolog(program, seed=1).once(ask)
