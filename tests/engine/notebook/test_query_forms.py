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


@pytest.mark.parametrize(
    ("written", "field", "value"),
    [
        ("integer + default(3) + name(count)", {"name": "count", "label": "count"}, "3"),
        ("between(1, inf) + default(3)", {"kind": "integer", "min": 1, "max": None}, "3"),
        ("between(-inf, 0.5) + default(0)", {"kind": "float", "min": None, "max": 0.5}, "0.0"),
        ("between(0, 1) + step(0.1)", {"kind": "float"}, "0.5"),
        ("default(0.25) + between(0, 1)", {"kind": "float"}, "0.25"),
        ("probability + default(1/4)", {"default": "0.25"}, "0.25"),
        ("between(0, 1r2)", {"max": 0.5}, "0.25"),
        ("list(integer) + default([1, 2])", {"kind": "text"}, "[1,2]"),
        ("type(callable) + default(f('A'))", {"kind": "text"}, "f('A')"),
    ],
)
def test_any_type_of_must_be_gives_a_field(written, field, value):
    reply = ask(f"parameters([X: {written}])")
    [found] = reply.of("parameters")[0]["fields"]
    assert {key: found.get(key) for key in field} == field
    assert reply.answers == [{"X": value}]


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("list(integer) + default([a])", "X must be of the type list(integer), not [a]"),
        ("integer + default(1/2)", "X must be a whole number"),
        ("integer + defualt(1)", "defualt(1) does not describe"),
        ("list(intger)", "list(intger) does not describe"),
        ("between(5, 1)", "between(5,1) does not describe"),
        ("3", "3 does not describe"),
    ],
)
def test_a_bad_field_is_named(written, words):
    assert words in ask(f"parameters([X: {written}])").items[-1]["message"].replace("5, 1", "5,1")


def test_an_emptied_box_gives_the_default_unless_it_takes_any_text():
    [answer] = ask(FORM, parameters={"N": "", "Name": "", "T": " "}).answers
    assert (answer["N"], answer["Name"], answer["T"]) == ("3", "''", "f(x)")
