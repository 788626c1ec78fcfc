"""Everyday slips get a message that says what to write, in the user's own names."""

import pytest
from fronts import Page, ask, background

MODEL = "q:0.5. e:0.5. c(_):0.5."


def messages(reply):
    reports = [report for answer in reply.of("answer") for report in answer["reports"]]
    return " ".join(item.get("message", "") for item in reply.items + reports)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0.5:a.", "Write a:0.5 or 0.5::a."),
        ("1/3:a(N) ; 2/3:b :- c(N).", "Write a(N):1/3 or 1/3::a(N)."),
        ("a::0.5.", "Write a:0.5 or 0.5::a."),
        ("a:0,5.", "decimal point: a:0.5."),
        (
            "h(H):gausian(H, 0, 1).",
            "a known distribution. Write gaussian(H,",
        ),
        ("h(H):gaussian(H, 0).", "it draws. Write gaussian(H, Mean, Variance)"),
        ("h ~ poison(3).", "Write poisson(Rate)"),
        (":- use_module(library(clpdf)).", "Did you mean library(clpfd)?"),
        (":- use_module(library(aggregate)). t(sum<N>, a) :- s(N).", "last argument"),
    ],
)
def test_a_slip_in_a_program_says_what_to_write(text, words):
    assert words in messages(Page(background("p1", text)).run("p1"))


def test_too_many_goals_are_told_to_go_in_brackets():
    assert "prob(q, (e1, e2), P)" in messages(ask("prob(q, e, e, e, P)", MODEL))


@pytest.mark.parametrize(
    "goal",
    ["mc_sample(q, 10, P, [foo(X)])", "mc_expectation(q, 10, f(X), P)", "assertion(X == Y)"],
)
def test_no_message_shows_a_generated_name(goal):
    said = messages(ask(goal, MODEL))
    assert said and "_G" not in said and "$" not in said


def test_a_plain_query_on_a_random_atom_says_that_it_is_one_world():
    for goal in ("q", "\\+ q", "findall(X, (member(X, [1, 2]), c(X)), L)"):
        assert "one random world" in messages(ask(goal, MODEL))
        assert "prob/2" in messages(ask(goal, MODEL))
    for goal in ("prob(q, P)", "mc_sample(q, 10, P)", "mc_mh_sample(q, e, 200, P)", "X = 1"):
        assert "one random world" not in messages(ask(goal, MODEL))


def test_an_estimate_shows_the_digits_that_its_interval_needs():
    reply = ask("mc_expectation(y(Y), 1000, Y, _)", "y(Y):gaussian(Y, 2020, 1).")
    low, high = reply.reports[0]["summary"].split(", ")[1].split()[2::2]
    assert 2019.8 < float(low) < float(high) < 2020.2
