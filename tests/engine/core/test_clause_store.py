import random
import sys

import pytest


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("p(X), assertz(p(4))", "1 2 3"),
        ("p(X), ignore(retract(p(2)))", "1 2 3"),
        ("p(X), retractall(p(_))", "1 2 3"),
        ("retract(p(2)), asserta(p(0)), p(X)", "0 1 3"),
        ("assertz(p(1.0)), p(1), X = once", "once"),
        ("asserta((p(Y) :- Y = 7, !)), p(X)", "7"),
        ("asserta((p(Y) :- member(Y, [5,6]), (Y > 5 -> ! ; true))), p(X)", "5 6"),
        ("assertz(q(f(1), a)), assertz(q(_, b)), assertz(q(f(2), c)), q(f(2), X)", "b c"),
    ],
)
def test_a_call_sees_the_clauses_as_they_were_when_it_began(session, goal, expected):
    assert session(":- dynamic p/1. p(1). p(2). p(3).").answers(goal) == expected.split()


def test_indexes_follow_random_changes(session):
    prolog, generator, rows = session(":- dynamic r/3."), random.Random(5), []
    values = ["a", "b", "1", "1.0", "f(a)", "f(b)", '"a"']
    for serial in range(500):
        x, y = generator.choice([*values, "_"]), generator.choice(values)
        action = generator.random()
        if action < 0.55:
            front = action < 0.2
            prolog.answers(f"{'asserta' if front else 'assertz'}(r({x}, {y}, {serial}))")
            rows.insert(0 if front else len(rows), (x, y, str(serial)))
        elif rows:
            gone = rows.pop(generator.randrange(len(rows)))
            assert prolog.answers(f"retract(r(_, _, {gone[2]}))") == ["yes"]
        y = generator.choice([y, "_"])
        expected = [n for a, b, n in rows if (a == x or "_" in (a, x)) and y in (b, "_")]
        assert prolog.answers(f"r({x}, {y}, X)") == expected


def test_an_asserted_rule_answers_alike_before_and_after_it_is_compiled(session):
    goal = "assertz((r(A, B) :- A > 0, !, member(B, [A, x]))), assertz(r(_, none))"
    answers = session().answers(f"{goal}, between(1, 30, _), member(N, [0, 1]), r(N, X)")
    assert answers == ["none", "1", "x"] * 30


def test_rollback_restores_the_program(session):
    prolog = session(":- dynamic p/1. p(1). p(2). q(X) :- catch(made(X), _, X = unknown).")
    checkpoint = prolog.machine.checkpoint()
    for _ in range(2):
        assert prolog.answers("retract(p(1)), assertz(made(1)), q(X)") == ["1"]
        prolog.machine.rollback(checkpoint)
        assert prolog.answers("p(X)") == ["1", "2"]
        assert prolog.answers("q(X)") == ["unknown"]


def test_a_join_with_comparisons_keeps_its_answers_once_the_rows_are_listed(session):
    rows = [(n, [n % 7, n % 5 + 0.5, f"{n % 4}+1"][n % 3]) for n in range(30)]
    prolog = session(
        " ".join(f"r({n}, {v})." for n, v in rows)
        + " near(A-B) :- r(A, U), r(B, V), V > U, B < 20, V =< 5, V =\\= 2."
    )
    value = {n: eval(str(v)) for n, v in rows}
    expected = [
        f"{a}-{b}"
        for a in value
        for b in value
        if value[a] < value[b] <= 5 and b < 20 and value[b] != 2
    ]
    assert prolog.answers("near(X)") == expected


def test_a_savepoint_takes_back_what_a_program_stored_and_keeps_compiled_code(session):
    prolog = session(":- dynamic p/1, q/1. p(1). p(2). q(1).")
    machine = prolog.machine
    savepoint, generation = machine.savepoint(), machine.generation
    for last in (False, True):
        changes = "assertz(p(3)), asserta(q(0)), retract(p(1)), assertz(p(4)), nb_setval(k, 1)"
        assert prolog.answers(f"{changes}, (p(X) ; q(X))") == ["2", "3", "4", "0", "1"]
        machine.restore(savepoint, release=last)
        assert prolog.answers("p(X) ; q(X) ; nb_current(k, X)") == ["1", "2", "1"]
    assert machine.generation == generation


def test_one_of_a_great_many_facts_keeps_its_place_and_little_else(session):
    prolog = session("".join(f"  p({n}).\n" for n in range(600)))
    last = prolog.machine.predicates["p", 1].clauses[-1]
    assert last.origin.place == ("program", 600, 3)
    assert sys.getsizeof(last) <= 80
    assert prolog.answers("p(X), X > 597") == ["598", "599"]
