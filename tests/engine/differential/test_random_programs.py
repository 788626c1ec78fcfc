"""Set HORNBOOK_PROGRAMS to try more programs than a usual run has time for."""

import os
from collections import Counter

import pytest

from differential.programs import Program
from differential.reference import Interpreter, Unsuitable
from hornbook.prolog import watchdog
from hornbook.prolog.compiler import profile
from hornbook.terms.errors import PrologError
from hornbook.terms.reader import read_term
from hornbook.terms.walk import variant_key
from prolog_session import Session

COUNT = int(os.environ.get("HORNBOOK_PROGRAMS", "40"))
FIRST = int(os.environ.get("HORNBOOK_FIRST_PROGRAM", "0"))

THROUGH_CLAUSE = """
prove(true) :- !.
prove((A, B)) :- !, prove(A), prove(B).
prove((A ; B)) :- !, ( prove(A) ; prove(B) ).
prove(A = B) :- !, A = B.
prove(member(X, List)) :- !, member(X, List).
prove(Goal) :- clause(Goal, Body), prove(Body).
"""


def optimise_soon(monkeypatch, seed):
    """Code is optimised on next to no evidence, so that its guards often miss.

    With no calls interpreted at all, a miss that teaches the compiler nothing recurs without end.
    """
    monkeypatch.setattr(watchdog, "MAX_FRAMES", 3000)
    monkeypatch.setattr(profile, "CALLS_BEFORE_COMPILING", seed % 4)


def expected_answers(program):
    interpreter = Interpreter(program.text)
    for query in program.queries:
        try:
            yield query, [variant_key(answer) for answer in interpreter.answers(query)]
        except Unsuitable:
            continue


def engine_answers(session, text, wrapper=None):
    goal = read_term(text).term
    query = session.machine.query((wrapper, goal) if wrapper else goal)
    found = []
    try:
        while query.next():
            found.append(variant_key(goal))
    except PrologError as error:
        found.append(variant_key(error.term))
    return found


def test_pure_programs_give_the_same_answers_compiled_through_clause_and_tabled(monkeypatch):
    answered = 0
    for seed in range(FIRST, FIRST + COUNT):
        optimise_soon(monkeypatch, seed)
        program = Program(seed, control=False)
        plain = Session(program.text + THROUGH_CLAUSE)
        tabled = Session(f":- table {program.indicators}.\n{program.text}")
        for query, expected in expected_answers(program):
            where = f"seed {seed}\n{program.text}\n?- {query}."
            assert engine_answers(plain, query) == expected, where
            assert engine_answers(plain, query, "prove") == expected, where
            assert Counter(engine_answers(tabled, query)) == Counter(set(expected)), where
            answered += bool(expected)
    assert answered > 3 * COUNT


@pytest.mark.parametrize("kind", ["static", "dynamic", "constrained"])
def test_cut_conditions_and_exceptions_compile_to_what_the_reference_interpreter_does(
    kind, monkeypatch
):
    answered = 0
    for seed in range(FIRST, FIRST + COUNT):
        optimise_soon(monkeypatch, seed)
        program = Program(f"{kind}{seed}", control=True, constraints=kind == "constrained")
        declaration = f":- dynamic {program.indicators}." if kind == "dynamic" else ""
        session = Session(f"{declaration}\n{program.text}")
        for query, expected in list(expected_answers(program)) * 3:
            assert engine_answers(session, query) == expected, f"{program.text}\n?- {query}."
            answered += bool(expected)
    assert answered > 3 * COUNT
