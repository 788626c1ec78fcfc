"""SWISH's parameters/1 and projection/1."""

import pytest
from fronts import ask, hornbook

from hornbook import Prolog

FORM = """parameters([N: between(1, 9) + default(3) + label('Tosses'), P: probability,
    Side: oneof([heads, 'Tails']), Fair: boolean,
    Name: atom + default('A b'), T: term + default(f(x))])"""


def test_a_form_lists_its_fields_and_starts_from_the_defaults():
    reply = ask(FORM)
    fields = reply.of("parameters")[0]["fields"]
    assert fields[0] == {
        "name": "N",
        "label": "Tosses",
        "kind": "integer",
        "value": "3",
        "default": "3",
        "min": 1,
        "max": 9,
    }
    assert [field["kind"] for field in fields[1:]] == ["float", "choice", "boolean", "text", "text"]
    assert list(reply.answers[0].values()) == ["3", "0.5", "heads", "false", "'A b'", "f(x)"]


def test_the_typed_values_replace_the_defaults_and_text_stays_text():
    typed = {"N": "7", "P": "1", "Side": "Tails", "Fair": "true", "Name": "x), halt, (", "Z": "1"}
    values = list(ask(FORM, parameters=typed).answers[0].values())
    assert values == ["7", "1.0", "'Tails'", "true", "'x), halt, ('", "f(x)"]


@pytest.mark.parametrize(
    ("typed", "words"),
    [({"N": "10"}, "at most 9"), ({"N": "2.5"}, "whole number"), ({"Side": "edge"}, "one of")],
)
def test_a_bad_value_is_refused_below_its_form(typed, words):
    form, error = ask(FORM, parameters=typed).items
    assert form["type"] == "parameters"
    assert words in error["message"]


def test_the_command_line_uses_the_defaults_and_python_can_give_values(tmp_path):
    (file := tmp_path / "a.pl").write_text("")
    assert hornbook(file, "-g", "parameters([N: integer + default(4)])").out == "N = 4\n"
    assert "default(Value)" in hornbook(file, "-g", "parameters([N: integer])").err
    assert Prolog().once("parameters([N: integer]), M is N + 1", N=2) == {"M": 3}


@pytest.mark.parametrize(
    ("shown", "answers"),
    [
        ("[Y]", [{"Y": "b"}, {"Y": "a"}, {"Y": "b"}]),
        ("[Y, -X]", [{"Y": "b", "X": "3"}, {"Y": "b", "X": "2"}, {"Y": "a", "X": "1"}]),
        ("[Y:asc+distinct]", [{"Y": "a"}, {"Y": "b"}]),
    ],
)
def test_a_projection_chooses_and_orders_what_is_shown(shown, answers):
    found = ask(f"projection({shown}), member(X-Y, [2-b, 1-a, 3-b])", limit=9).answers
    assert [list(answer.items()) for answer in found] == [list(a.items()) for a in answers]
